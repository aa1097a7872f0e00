/* Hosts with threads of their own. */
#include "hosts.h"
#include "process.h"

#include <libhmsbeagle/beagle.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { WORKERS = 3, ROUNDS = 15, SMALL_STACK = 256 * 1024 };

static exercise task;
static atomic_int faults;

static void run_workers(void *(*work)(void *))
{
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start_thread(work, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
}

/* Without this, the other cases might pass on one thread. */
START_TEST(the_problem_is_large_enough_for_threads)
{
    problem data = problem_create(threaded_problem, 1);
    client probe;
    hmsx_details details = {.size = sizeof details};
    ck_assert(client_open(&probe, NATIVE, &data));
    assert_ok(hmsx_get_details(probe.handle, &details));
    ck_assert(client_close(&probe));
    problem_free(&data);
    if (details.thread_count < 2)
        skip_test("hmsx has one thread here");

    long before = process_threads();
    task = exercise_create(_i, threaded_problem);
    ck_assert_int_gt(process_threads(), before);
}

static void *solve_first(void *unused)
{
    answer found = answer_create(&task.data);
    faults += !solve(task.kind, &task.data, &found) || !agrees_with_oracle(&task.data, &found);
    answer_free(&found);
    return unused;
}

/* They race to find the plugins, load them and open the team. */
START_TEST(all_threads_come_first_at_once)
{
    task = (exercise){.kind = _i, .data = problem_create(threaded_problem, 2)};
    run_workers(solve_first);
    ck_assert_int_eq(faults, 0);
}

static void *keep_one_and_replace_others(void *unused)
{
    client kept;
    faults += !client_open(&kept, task.kind, &task.data);
    for (int round = 0; round < ROUNDS; round++)
        faults += !client_repeats(&kept, &task.expected) || !exercise_repeats(&task);
    faults += !client_close(&kept);
    return unused;
}

START_TEST(instances_come_and_go_while_others_run)
{
    task = exercise_create(_i, threaded_problem);
    run_workers(keep_one_and_replace_others);
    ck_assert_int_eq(faults, 0);
}

static bool ask_for_threads(const client *asker, int count)
{
    return asker->kind == FRONT ? beagleSetCPUThreadCount(asker->number, count) == BEAGLE_SUCCESS
                                : hmsx_set_thread_limit(asker->handle, count) == HMSX_OK;
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* As BEAST uses one for each partition. Every other one asks for far more threads than exist. */
START_TEST(many_instances_share_the_processors)
{
    enum { INSTANCES = 150, TOO_MANY_THREADS = 100000 };
    run_workers(do_nothing); /* ThreadSanitizer starts a thread of its own with the first. */
    long hosts_threads = process_threads();
    task = (exercise){.kind = _i, .data = problem_create(threaded_problem, 5)};
    task.expected = answer_create(&task.data);
    client alone, all[INSTANCES];
    ck_assert(client_open(&alone, _i, &task.data) && ask_for_threads(&alone, 1));
    ck_assert(client_evaluate(&alone, &task.expected) && client_close(&alone));
    ck_assert(agrees_with_oracle(&task.data, &task.expected));

    for (int i = 0; i < INSTANCES; i++) {
        ck_assert(client_open(&all[i], _i, &task.data));
        ck_assert(i % 2 == 0 || ask_for_threads(&all[i], TOO_MANY_THREADS));
    }
    long most_threads = hosts_threads + process_processors() - 1;
    for (int turn = 0; turn < 2 * INSTANCES; turn++) {
        ck_assert(client_repeats(&all[turn % INSTANCES], &task.expected));
        ck_assert_int_le(process_threads(), most_threads);
    }
    for (int i = 0; i < INSTANCES; i++)
        ck_assert(client_close(&all[i]));
}

/* A thread that spun would use all of the sleep, or on a busy machine its share. */
START_TEST(an_idle_process_uses_no_processor_time)
{
    enum { SETTLING_MICROSECONDS = 100000, SLEEP_MICROSECONDS = 500000 };
    task = exercise_create(_i, threaded_problem);
    client kept;
    ck_assert(client_open(&kept, task.kind, &task.data) && client_repeats(&kept, &task.expected));

    usleep(SETTLING_MICROSECONDS);
    long before = process_used_microseconds();
    usleep(SLEEP_MICROSECONDS);
    ck_assert_int_lt(process_used_microseconds() - before, SLEEP_MICROSECONDS / 100);
    ck_assert(client_repeats(&kept, &task.expected) && client_close(&kept));
}

static int garbage[2]; /* A pipe of clients. */

static void *use_and_drop(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        client used;
        faults += !client_open(&used, task.kind, &task.data) ||
                  !client_repeats(&used, &task.expected) ||
                  write(garbage[1], &used, sizeof used) != sizeof used;
    }
    return unused;
}

/* Java's collector also finalizes what was already closed, when its place may have a new owner. */
static void *finalize_garbage(void *closed_count)
{
    client dropped, previous = {0};
    while (read(garbage[0], &dropped, sizeof dropped) == sizeof dropped) {
        faults += previous.data && client_close(&previous);
        *(int *)closed_count += client_close(&dropped);
        previous = dropped;
    }
    return NULL;
}

START_TEST(a_finalizer_closes_what_other_threads_made)
{
    task = exercise_create(_i, threaded_problem);
    ck_assert_int_eq(pipe(garbage), 0);
    int closed_count = 0;
    pthread_t finalizer = start_thread(finalize_garbage, &closed_count);
    run_workers(use_and_drop);
    close(garbage[1]);
    pthread_join(finalizer, NULL);
    ck_assert_int_eq(faults, 0);
    ck_assert_int_eq(closed_count, (intmax_t)WORKERS * ROUNDS);
}

#ifdef _OPENMP
#include <omp.h>

/* The first use, and so the opening of hmsx's team, comes inside the host's region. */
START_TEST(inside_the_hosts_openmp_region)
{
    task = (exercise){.kind = _i, .data = problem_create(threaded_problem, 3)};
    omp_set_dynamic(0);
    omp_set_num_threads(WORKERS);
    int levels = omp_get_max_active_levels();
    for (int region = 0; region < 2; region++) {
        atomic_int members = 0;
#pragma omp parallel
        {
            solve_first(NULL);
            faults += omp_get_level() != 1 || omp_get_num_threads() != WORKERS;
            members++;
        }
        ck_assert_int_eq(members, WORKERS);
    }
    ck_assert_int_eq(faults, 0);
    ck_assert_int_eq(omp_get_max_threads(), WORKERS);
    ck_assert_int_eq(omp_get_max_active_levels(), levels);
}
#endif

START_TEST(a_deep_tree_on_a_small_stack)
{
    const problem_spec ladder = {
        .tips = 100000, .states = 4, .patterns = 2, .categories = 1, .shape = TREE_LADDER};
    task = (exercise){.kind = _i, .data = problem_create(ladder, 4)};
    setenv("OMP_STACKSIZE", "256K", 1);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, solve_first, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    ck_assert_int_eq(faults, 0);
}

TCase *thread_cases(void)
{
    TCase *cases = tcase_create("threads");
    tcase_add_loop_test(cases, the_problem_is_large_enough_for_threads, 0, INTERFACES);
    tcase_add_loop_test(cases, all_threads_come_first_at_once, 0, INTERFACES);
    tcase_add_loop_test(cases, instances_come_and_go_while_others_run, 0, INTERFACES);
    tcase_add_loop_test(cases, many_instances_share_the_processors, 0, INTERFACES);
    tcase_add_loop_test(cases, an_idle_process_uses_no_processor_time, 0, INTERFACES);
    tcase_add_loop_test(cases, a_finalizer_closes_what_other_threads_made, 0, INTERFACES);
#ifdef _OPENMP
    tcase_add_loop_test(cases, inside_the_hosts_openmp_region, 0, INTERFACES);
#endif
    tcase_add_loop_test(cases, a_deep_tree_on_a_small_stack, 0, INTERFACES);
    return cases;
}
