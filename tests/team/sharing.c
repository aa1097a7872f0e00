/* How the team shares out indices, seats and threads. */
#include "jobs.h"

#include <pthread.h>
#include <stdatomic.h>

START_TEST(each_index_runs_once)
{
    static const size_t counts[] = {0, 1, 2, 3, 4, 5, 7, 64, 1001};
    static const int limits[] = {1, 2, 3, 4, 9, MOST_LANES};
    team_set_budget(_i);
    for (int round = 0; round < 20; round++)
        for (size_t c = 0; c < sizeof counts / sizeof counts[0]; c++)
            for (size_t l = 0; l < sizeof limits / sizeof limits[0]; l++)
                ck_assert_msg(job_is_sound(counts[c], limits[l]), "%zu indices on %d threads",
                              counts[c], limits[l]);
}
END_TEST

START_TEST(serial_work_starts_no_thread)
{
    team_set_budget(4);
    ck_assert(job_is_sound(1, 4));
    ck_assert(job_is_sound(100, 1));
    team_set_budget(1);
    ck_assert(job_is_sound(100, 4));
    ck_assert_int_eq(count_team_threads(), 0);
}
END_TEST

enum { CALLER_COUNT = 6 };

static void *call_repeatedly(void *argument)
{
    bool *sound = argument;
    *sound = true;
    for (int round = 0; round < 2000; round++)
        *sound &= job_is_sound(2 + (size_t)round % 11, 2 + round % 3);
    return NULL;
}

START_TEST(callers_run_at_once)
{
    team_set_budget(_i);
    pthread_t callers[CALLER_COUNT];
    bool sound[CALLER_COUNT];
    for (int i = 0; i < CALLER_COUNT; i++)
        ck_assert_int_eq(pthread_create(&callers[i], NULL, call_repeatedly, &sound[i]), 0);
    for (int i = 0; i < CALLER_COUNT; i++) {
        pthread_join(callers[i], NULL);
        ck_assert(sound[i]);
    }
}
END_TEST

static void note_thread(void *context, size_t index, int seat)
{
    (void)seat;
    ((pthread_t *)context)[index] = pthread_self();
}

START_TEST(an_index_keeps_its_thread)
{
    team_set_budget(6);
    pthread_t first[4], later[4];
    meet_on_threads(4, note_thread, first);
    ck_assert(pthread_equal(first[0], pthread_self()));
    for (int round = 0; round < 5; round++) {
        meet_on_threads(4, note_thread, later);
        for (int index = 0; index < 4; index++)
            ck_assert(pthread_equal(first[index], later[index]));
    }
}
END_TEST

static void note_lane_slowly(void *context, size_t index, int seat)
{
    (void)index;
    sleep_briefly();
    atomic_fetch_or((atomic_int *)context, 1 << seat);
}

static void start_second_job(void *context, size_t index, int seat)
{
    (void)seat;
    if (index == 0)
        team_run(note_lane_slowly, context, 16, 4);
}

/* A second call counts as a caller, which leaves room for one member of the two that are free. */
START_TEST(callers_and_members_keep_to_the_budget)
{
    team_set_budget(4);
    atomic_int lanes_seen = 0;
    while (lanes_seen <= 1)
        meet_on_threads(2, start_second_job, &lanes_seen);
    ck_assert_int_eq(lanes_seen, 3);
}
END_TEST

enum { LONG_JOB = 40 };

/* The member's first index outlasts all the others, or gives up if they were left to it. */
struct hold_up {
    atomic_int done;
    atomic_bool member_started, others_finished;
};

static void hold_up_task(void *context, size_t index, int seat)
{
    (void)index;
    struct hold_up *hold_up = context;
    if (seat == 1 && !atomic_exchange(&hold_up->member_started, true)) {
        for (int waits = 0; waits < 5000 && hold_up->done < LONG_JOB - 1; waits++)
            sleep_briefly();
        hold_up->others_finished = hold_up->done == LONG_JOB - 1;
    }
    sleep_briefly();
    hold_up->done++;
}

START_TEST(a_slow_members_indices_are_taken_over)
{
    team_set_budget(2);
    for (;;) {
        struct hold_up hold_up = {0};
        team_run(hold_up_task, &hold_up, LONG_JOB, 2);
        ck_assert_int_eq(hold_up.done, LONG_JOB);
        if (hold_up.member_started) {
            ck_assert(hold_up.others_finished);
            return;
        }
    }
}
END_TEST

START_TEST(idle_members_fall_asleep_and_wake_again)
{
    team_set_budget(4);
    for (int round = 0; round < 3; round++) {
        meet_on_threads(4, NULL, NULL);
        ck_assert_int_eq(count_team_threads(), 3);
        while (count_running_team_threads() > 0)
            sleep_briefly();
    }
}
END_TEST

/* These hold however few members there are. */
TCase *job_cases(void)
{
    TCase *cases = tcase_create("jobs");
    tcase_add_loop_test(cases, each_index_runs_once, 1, 6);
    tcase_add_test(cases, serial_work_starts_no_thread);
    tcase_add_loop_test(cases, callers_run_at_once, 7, 10);
    return cases;
}

TCase *member_cases(void)
{
    TCase *cases = tcase_create("members");
    tcase_add_test(cases, an_index_keeps_its_thread);
    tcase_add_test(cases, callers_and_members_keep_to_the_budget);
    tcase_add_test(cases, a_slow_members_indices_are_taken_over);
    tcase_add_test(cases, idle_members_fall_asleep_and_wake_again);
    return cases;
}
