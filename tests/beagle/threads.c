#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "twin.h"

enum { CALLERS = 3, ROUNDS = 20 };

typedef struct race {
    twin pair;
    double expected;
    atomic_int evaluations, faults;
} race;

static void *evaluate_until_finalized(void *argument)
{
    race *shared = argument;
    BeagleOperation root = twin_operation(&shared->pair, 0, shared->pair.data.tree.root);
    int code;
    do {
        double value = NAN;
        code = beagleUpdatePartials(shared->pair.instance, &root, 1, NONE);
        if (code == BEAGLE_SUCCESS)
            code = twin_log_likelihood(&shared->pair, &value);
        shared->faults += code == BEAGLE_SUCCESS && value != shared->expected;
        shared->evaluations++;
        sched_yield();
    } while (code == BEAGLE_SUCCESS);
    shared->faults += code != BEAGLE_ERROR_UNINITIALIZED_INSTANCE;
    return NULL;
}

START_TEST(finalizing_under_other_threads)
{
    capture_stderr();
    for (int round = 0; round < ROUNDS; round++) {
        race shared = {.pair = twin_create(small_problem, 0)};
        assert_success(twin_log_likelihood(&shared.pair, &shared.expected));
        pthread_t callers[CALLERS];
        for (int i = 0; i < CALLERS; i++)
            ck_assert_int_eq(pthread_create(&callers[i], NULL, evaluate_until_finalized, &shared),
                             0);
        while (shared.evaluations < CALLERS + round && shared.faults == 0)
            sched_yield();
        assert_success(beagleFinalizeInstance(shared.pair.instance));
        for (int i = 0; i < CALLERS; i++)
            pthread_join(callers[i], NULL);
        ck_assert_int_eq(shared.faults, 0);
        assert_ok(hmsx_destroy(shared.pair.oracle));
        problem_free(&shared.pair.data);
    }
    assert_contains(captured_text(), "was finalized");
}

TCase *thread_tests(void)
{
    TCase *tests = tcase_create("threads");
    tcase_add_test(tests, finalizing_under_other_threads);
    return tests;
}
