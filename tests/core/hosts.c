/* Handles, threads, fork() and floating-point modes. */
#include "fixture.h"

#include <fenv.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4 };

static void run_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* HMSX_ERROR_NOT_FINITE stands for a wrong value. */
static hmsx_status evaluate(hmsx_instance instance)
{
    double value;
    hmsx_status status = hmsx_tree_log_likelihood(instance, 0, parents, lengths, NODES, &value);
    if (status == HMSX_OK && !(fabs(value - true_log_likelihood()) < 1e-12))
        return HMSX_ERROR_NOT_FINITE;
    return status;
}

START_TEST(stale_and_invented_handles)
{
    hmsx_instance old = create_with(WITH_ALL);
    assert_ok(hmsx_destroy(old));
    hmsx_instance successor = create_with(WITH_ALL);
    const hmsx_instance bad[] = {old, 0, 1, successor + 1, UINT64_MAX};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_fails(hmsx_flush(bad[i]), HMSX_ERROR_HANDLE, "was destroyed, or never existed");
        ck_assert_int_eq(hmsx_destroy(bad[i]), HMSX_ERROR_HANDLE);
    }
    assert_ok(evaluate(successor));
    assert_ok(hmsx_destroy(successor));
}

START_TEST(many_instances_at_once)
{
    enum { COUNT = 600 };
    hmsx_instance instances[COUNT];
    for (int i = 0; i < COUNT; i++)
        instances[i] = create_with(WITH_ALL);
    for (int i = 0; i < COUNT; i++) {
        assert_ok(evaluate(instances[i]));
        assert_ok(hmsx_destroy(instances[i]));
    }
}

static _Atomic hmsx_instance contested;

static void *use_and_replace(void *unused)
{
    for (int round = 0; round < 2000; round++) {
        assert_ok(evaluate(subject));
        hmsx_status status = evaluate(contested);
        if (status != HMSX_ERROR_HANDLE)
            assert_ok(status);
        if (round % 16 == 0)
            assert_ok(hmsx_destroy(atomic_exchange(&contested, create_with(WITH_ALL))));
    }
    return unused;
}

START_TEST(threads_take_turns_and_destroy_safely)
{
    contested = create_with(WITH_ALL);
    run_threads(use_and_replace);
    assert_ok(hmsx_destroy(contested));
}

static void *fail_alone(void *unused)
{
    ck_assert_str_eq(hmsx_last_error(), "");
    assert_fails(hmsx_flush(0), HMSX_ERROR_HANDLE, "instance 0");
    return unused;
}

START_TEST(each_thread_has_its_own_message)
{
    ck_assert_int_eq(hmsx_set_thread_limit(subject, -5), HMSX_ERROR_ARGUMENT);
    run_threads(fail_alone);
    assert_contains(hmsx_last_error(), "thread_limit is -5");
}

static sem_t inside, may_leave;

static void pause_in_plugin(void)
{
    sem_post(&inside);
    sem_wait(&may_leave);
}

static void *evaluate_subject(void *unused)
{
    assert_ok(evaluate(subject));
    return unused;
}

START_TEST(a_child_keeps_the_instances_that_were_idle)
{
    hmsx_instance idle = create_with(WITH_ALL);
    pthread_t thread;
    sem_init(&inside, 0, 0);
    sem_init(&may_leave, 0, 0);
    spy->during_run = pause_in_plugin;
    ck_assert_int_eq(pthread_create(&thread, NULL, evaluate_subject, NULL), 0);
    sem_wait(&inside);
    spy->during_run = NULL;

    pid_t child = fork();
    if (child == 0) {
        hmsx_config config = small_config();
        hmsx_instance fresh;
        bool well = evaluate(idle) == HMSX_OK && evaluate(subject) == HMSX_ERROR_DEVICE &&
                    hmsx_destroy(subject) == HMSX_OK && hmsx_create(&config, &fresh) == HMSX_OK;
        _exit(!well);
    }
    sem_post(&may_leave);
    pthread_join(thread, NULL);
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    assert_ok(hmsx_destroy(idle));
}

START_TEST(the_callers_floating_point_mode_is_kept)
{
    double value, zero;
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    fesetround(FE_UPWARD);
    feenableexcept(traps);
    int enabled = fegetexcept(); /* Some processors cannot trap. */
    hmsx_status status = hmsx_tree_log_likelihood(subject, 0, parents, lengths, NODES, &value);
    assert_ok(hmsx_set_frequencies(subject, 0, REALS(INFINITY, NAN), STATES));
    assert_ok(hmsx_set_frequencies(subject, 0, REALS(0, 0), STATES));
    assert_ok(hmsx_root_log_likelihood(subject, 0, ROOT, &zero));
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert_int_eq(fegetexcept(), enabled);
    fesetenv(FE_DFL_ENV);

    assert_ok(status);
    ck_assert_int_eq(spy->rounding, FE_TONEAREST);
    ck_assert_double_eq_tol(value, true_log_likelihood(), 1e-12);
    ck_assert(zero == -INFINITY);
}

START_TEST(a_caller_may_flush_denormals)
{
#ifdef __x86_64__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40, FLAGS = 0x3f };
    const double tiny[PARTIALS_SIZE] = {0x1p-1060};
    double read[PARTIALS_SIZE];
    unsigned usual = __builtin_ia32_stmxcsr(),
             flushing = usual | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO;
    __builtin_ia32_ldmxcsr(flushing);
    assert_ok(hmsx_set_partials(subject, SPARE, tiny, PARTIALS_SIZE));
    assert_ok(hmsx_get_partials(subject, SPARE, read, PARTIALS_SIZE, NULL, 0));
    ck_assert_uint_eq(__builtin_ia32_stmxcsr() | FLAGS, flushing | FLAGS);
    __builtin_ia32_ldmxcsr(usual);
    ck_assert_mem_eq(read, tiny, sizeof tiny);
#else
    skip_test("this test sets an x86-64 register");
#endif
}

TCase *host_tests(void)
{
    TCase *tests = case_with_subject("hosts");
    tcase_add_test(tests, stale_and_invented_handles);
    tcase_add_test(tests, many_instances_at_once);
    tcase_add_test(tests, threads_take_turns_and_destroy_safely);
    tcase_add_test(tests, each_thread_has_its_own_message);
    tcase_add_test(tests, a_child_keeps_the_instances_that_were_idle);
    tcase_add_test(tests, the_callers_floating_point_mode_is_kept);
    tcase_add_test(tests, a_caller_may_flush_denormals);
    return tests;
}
