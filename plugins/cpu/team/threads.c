#include "threads.h"

#include "common/sizes.h"
#include "member.h"
#include "start.h"

#include <pthread.h>

#define START_PATIENCE (2 * SECOND)

static int wanted_members;
static atomic_int arrivals, member_count;
static processor_set allowed;

/* Members may run wherever the first caller or the main thread may. */
static void choose_processors(void)
{
    processor_set main_threads;
    system_get_processors(OF_THIS_THREAD, &allowed);
    system_get_processors(OF_THE_MAIN_THREAD, &main_threads);
    for (size_t word = 0; word < sizeof allowed.words / sizeof *allowed.words; word++)
        allowed.words[word] |= main_threads.words[word];
}

static void serve(int member, int count)
{
    /* Under OMP_PROC_BIND, the teams of all processes would be tied to the same cores. */
    system_set_processors(&allowed);
    system_name_thread("hmsx-team");
    /* The last to arrive opens the team: at exit, libomp frees what a starting thread needs. */
    if (atomic_fetch_add(&arrivals, 1) + 1 == count)
        atomic_store(&member_count, count);
    team_member_serve(member, count);
}

static void *lead_team(void *unused)
{
    choose_processors();
    start_team(wanted_members, serve);
    return unused;
}

static void forget_members(void)
{
    atomic_store(&member_count, 0);
}

void team_threads_start(int wanted)
{
    wanted_members = (int)smaller(wanted, TEAM_MAX_MEMBERS);
    if (pthread_atfork(NULL, NULL, forget_members) != 0 ||
        !system_start_thread(lead_team, NULL, MEMBER_STACK_BYTES))
        return;

    /*
     * Waiting keeps this thread from exiting or forking while the runtime sets itself up. The wait
     * is bounded, since the runtime may need a lock that the caller holds, such as the loader's.
     */
    const nanoseconds deadline = clock_now() + START_PATIENCE;
    while (team_threads_count() == 0 && clock_now() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = 50 * MICROSECOND}, NULL);
}

int team_threads_count(void)
{
    return atomic_load(&member_count);
}
