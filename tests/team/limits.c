/* Work goes on when threads cannot be had. */
#include "jobs.h"
#include "tests/hosts/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_jobs(void)
{
    for (int round = 0; round < 50; round++) {
        ck_assert(job_is_sound(16, 16));
        ck_assert(job_is_sound(200, 16));
    }
}

static void *do_nothing(void *argument)
{
    return argument;
}

/*
 * The limit counts all of a user's threads, and does not bind root. So root becomes a user who has
 * no others, and tries each size of limit; anyone else can rely only on a limit that allows none.
 */
START_TEST(under_a_limit_on_threads)
{
    bool is_alone = getuid() == 0;
    uid_t unused_user = 40000 + (uid_t)getpid() % 20000;
    if (is_alone && setuid(unused_user) != 0)
        skip_test("root cannot become another user here");
    rlim_t allowed = is_alone ? (rlim_t)_i : 1;
    struct rlimit limit = {allowed, allowed};
    ck_assert_int_eq(setrlimit(RLIMIT_NPROC, &limit), 0);

    team_set_budget(16);
    check_jobs();

    if (allowed >= 8) {
        meet_on_threads(3, NULL, NULL);
        pthread_t hosts_thread;
        ck_assert_int_eq(pthread_create(&hosts_thread, NULL, do_nothing, NULL), 0);
        pthread_join(hosts_thread, NULL);
    }
}
END_TEST

/* Each stack takes address space. */
START_TEST(under_a_limit_on_address_space)
{
    rlim_t used = (rlim_t)process_mapped_kib() * 1024;
    rlim_t allowed = used + ((rlim_t)1 << (20 + _i));
    struct rlimit limit = {allowed, allowed};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);

    team_set_budget(64);
    check_jobs();
}
END_TEST

static void count_task(void *done, size_t index, int seat)
{
    (void)index, (void)seat;
    ++*(atomic_int *)done;
}

static bool works_within(size_t room)
{
    enum { TASKS = 16 };
    atomic_int done = 0;
    team_set_budget(8);
    process_leave_room(room);
    team_run(count_task, &done, TASKS, TASKS);
    process_lift_limit();
    return done == TASKS;
}

/* The leader's stack and those of `_i` more threads fit, with next to nothing for the runtime. */
START_TEST(when_stacks_take_the_last_of_the_address_space)
{
    enum { LEADER_STACK_BYTES = 1 << 20, PAGES = 64 };
    size_t stack_bytes, page = (size_t)sysconf(_SC_PAGESIZE);
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack_bytes);
    pthread_attr_destroy(&defaults);
    for (size_t pages = 0; pages < PAGES; pages++) {
        pid_t child = fork();
        if (child == 0)
            _exit(!works_within(LEADER_STACK_BYTES + _i * stack_bytes + pages * page));
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_msg(status == 0, "with %zu pages to spare, the status is %#x", pages, status);
    }
}
END_TEST

TCase *limit_cases(void)
{
    TCase *cases = tcase_create("limits");
    /* Sanitizers need threads and address space of their own: CK_EXCLUDE_TAGS=limits. */
    tcase_set_tags(cases, "limits");
    tcase_add_loop_test(cases, under_a_limit_on_threads, 1, 22);
    tcase_add_loop_test(cases, under_a_limit_on_address_space, 0, 13);
    tcase_add_loop_test(cases, when_stacks_take_the_last_of_the_address_space, 0, 5);
    return cases;
}
