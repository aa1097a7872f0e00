/* The members as one OpenMP team, on Linux. Only this file knows OpenMP. */
#include "start.h"

#include "common/sizes.h"
#include "member.h"

#include <ctype.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    KIB = 1024,
    RUNTIME_HEAP_BYTES = 2048 * KIB,
    SMALLEST_STACK_BYTES = 128 * KIB,
    SPARE_THREADS = 4 /* Room for what the host starts while the team opens. */
};

/* ---- The OpenMP runtime ends the process if it cannot create a thread, so try first ---- */

/*
 * OpenMP has no call to choose a team's stacks, and changing the process's default would shrink
 * those of the host's threads too. So members get what the runtime gives; they touch little of it.
 */
#ifdef KMP_VERSION_MAJOR /* LLVM's runtime */

static size_t runtime_stack_bytes(const pthread_attr_t *defaults)
{
    (void)defaults;
    return kmp_get_stacksize_s();
}

/* Its threads allocate while others are still being created, and each may map a malloc arena. */
static size_t runtime_extra_bytes(void)
{
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? (size_t)128 * KIB * KIB : 0;
}

#else

/* Reads a size in the format of OMP_STACKSIZE. Returns 0 if there is none. */
static size_t stack_setting(const char *variable)
{
    static const char units[] = "bkmg";
    const char *text = getenv(variable);
    if (text == NULL)
        return 0;
    char *end;
    size_t size = strtoul(text, &end, 10);
    end += strspn(end, " \t");
    const char *unit = strchr(units, *end == '\0' ? 'k' : tolower((unsigned char)*end));
    if (unit == NULL)
        return 0;
    int shift = 10 * (int)(unit - units);
    return size > SIZE_MAX >> shift ? SIZE_MAX : size << shift;
}

static size_t runtime_stack_bytes(const pthread_attr_t *defaults)
{
    size_t bytes = stack_setting("OMP_STACKSIZE");
    if (bytes == 0)
        bytes = stack_setting("GOMP_STACKSIZE");
    if (bytes == 0)
        pthread_attr_getstacksize(defaults, &bytes);
    return bytes;
}

static size_t runtime_extra_bytes(void)
{
    return 0;
}

#endif

struct probe {
    pthread_t thread;
    pid_t id;
};

static pthread_mutex_t probe_gate = PTHREAD_MUTEX_INITIALIZER;

static void *wait_at_gate(void *argument)
{
    struct probe *probe = argument;
    probe->id = (pid_t)syscall(SYS_gettid);
    pthread_mutex_lock(&probe_gate);
    pthread_mutex_unlock(&probe_gate);
    return NULL;
}

/* A joined thread counts against the process's limits until the kernel has released it. */
static void join_fully(struct probe *probe)
{
    pthread_join(probe->thread, NULL);
    nanoseconds deadline = clock_now() + 100 * MILLISECOND;
    while (syscall(SYS_tgkill, getpid(), probe->id, 0) == 0 && clock_now() < deadline)
        sched_yield();
}

/* Counts how many threads, up to `count`, can exist at once. */
static int probe_threads(const pthread_attr_t *attributes, int count)
{
    struct probe probes[TEAM_MAX_MEMBERS + SPARE_THREADS];
    int created = 0;
    pthread_mutex_lock(&probe_gate);
    while (created < count &&
           pthread_create(&probes[created].thread, attributes, wait_at_gate, &probes[created]) == 0)
        created++;
    pthread_mutex_unlock(&probe_gate);
    for (int i = 0; i < created; i++)
        join_fully(&probes[i]);
    return created;
}

/* How many threads, up to `wanted`, the runtime can safely be asked to create. */
static int safe_thread_count(int wanted)
{
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0)
        return 0;
    int possible = 0;
    size_t stack_bytes = runtime_stack_bytes(&attributes);
    if (stack_bytes >= SMALLEST_STACK_BYTES &&
        pthread_attr_setstacksize(&attributes, stack_bytes + runtime_extra_bytes()) == 0)
        possible = probe_threads(&attributes, wanted + SPARE_THREADS);
    pthread_attr_destroy(&attributes);

    /* Near a limit, leave half of what remains to the host. */
    return possible == wanted + SPARE_THREADS ? wanted : (int)smaller(wanted, possible / 2);
}

void start_team(int wanted, member_body *serve)
{
    /* It also ends the process if one of its small allocations fails. */
    int others = 0;
    if (system_has_room(RUNTIME_HEAP_BYTES))
        others = safe_thread_count((int)smaller(wanted, omp_get_thread_limit()) - 1);
    /* The C library keeps the probes' stacks, which may have taken that room. */
    if (others == 0 || !system_has_room(RUNTIME_HEAP_BYTES))
        serve(0, 1);

    /* These two settings hold for this thread only. */
    omp_set_dynamic(0);
    omp_set_num_threads(1 + others);
#pragma omp parallel
    serve(omp_get_thread_num(), omp_get_num_threads());
}
