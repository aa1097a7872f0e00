/* Work goes on when threads cannot be had. */
#include "jobs.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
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

#ifdef _OPENMP
    if (allowed >= 8) {
        meet_on_threads(3, NULL, NULL);
        pthread_t hosts_thread;
        ck_assert_int_eq(pthread_create(&hosts_thread, NULL, do_nothing, NULL), 0);
        pthread_join(hosts_thread, NULL);
    }
#else
    (void)do_nothing;
#endif
}
END_TEST

/* Each stack takes address space. */
START_TEST(under_a_limit_on_address_space)
{
    char text[64];
    FILE *statm = fopen("/proc/self/statm", "r");
    ck_assert_ptr_nonnull(statm);
    ck_assert_ptr_nonnull(fgets(text, sizeof text, statm));
    fclose(statm);
    rlim_t used = strtoull(text, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    rlim_t allowed = used + ((rlim_t)1 << (20 + _i));
    struct rlimit limit = {allowed, allowed};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);

    team_set_budget(64);
    check_jobs();
}
END_TEST

TCase *limit_cases(void)
{
    TCase *cases = tcase_create("limits");
    /* Sanitizers need threads and address space of their own: CK_EXCLUDE_TAGS=limits. */
    tcase_set_tags(cases, "limits");
    tcase_add_loop_test(cases, under_a_limit_on_threads, 1, 22);
    tcase_add_loop_test(cases, under_a_limit_on_address_space, 0, 13);
    return cases;
}
