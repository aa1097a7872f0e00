/* A buffer that is squared again and again doubles its exponents, until they fit no integer. */
#include "robustness.h"

#include <math.h>

enum { PATTERNS = 3, SQUARINGS = 40, ALWAYS_IN_RANGE = 17, MOST_STATES = 5 };

typedef struct squaring {
    double value; /**< Of every state of the first pattern. The second holds 1, and the third 0. */
    int32_t states;
    bool preorder, repartition;
} squaring;

static const squaring cases[] = {
    {1e-300, 4, false, false}, {1e300, 4, false, false}, {1e-300, 5, false, true},
    {1e-300, 4, true, false},  {1e300, 5, true, true},   {0x1p-512, 4, false, true},
};

/* With the identity for its matrix, and frequencies that sum to 1. */
static hmsx_instance load(const backend *target, const squaring *task)
{
    size_t states = task->states;
    double rows[PATTERNS * MOST_STATES] = {0}, identity[MOST_STATES * MOST_STATES] = {0};
    double frequencies[MOST_STATES] = {0.5, 0.5};
    for (size_t s = 0; s < states; s++) {
        rows[s] = task->value;
        rows[states + s] = identity[s * states + s] = 1;
    }
    hmsx_config config = {.state_count = task->states, .pattern_count = PATTERNS};
    hmsx_instance instance;
    assert_ok(backend_create(target, config, &instance));
    assert_ok(hmsx_set_partials(instance, 0, rows, PATTERNS * states));
    assert_ok(hmsx_set_matrix(instance, 0, identity, states * states, 1));
    assert_ok(hmsx_set_frequencies(instance, 0, frequencies, states));
    assert_ok(hmsx_set_category_weights(instance, 0, (double[]){1}, 1));
    assert_ok(hmsx_set_pattern_weights(instance, (double[]){1, 1, 0}, PATTERNS));
    return instance;
}

static void judge(const backend *target, int done, hmsx_status status, double value, double right)
{
    bool refused = status == HMSX_ERROR_NOT_FINITE && isnan(value) && done > ALWAYS_IN_RANGE;
    ck_assert_msg(refused || (status == HMSX_OK && fabs(value / right - 1) < 1e-6),
                  "%s, %d squarings: %g with status %d, for %g", target->name, done, value, status,
                  right);
}

static void square_and_judge(const backend *target, const squaring *task)
{
    hmsx_instance instance = load(target, task);
    for (int done = 1; done <= SQUARINGS; done++) {
        int32_t to = done % 2, from = 1 - to;
        if (task->preorder)
            assert_ok(hmsx_update_preorder(instance,
                                           &(hmsx_preorder_operation){to, from, 0, from, 0}, 1));
        else
            assert_ok(hmsx_update_partials(instance, &(hmsx_operation){to, from, 0, from, 0}, 1));
        if (task->repartition)
            assert_ok(hmsx_set_pattern_partitions(instance, 2, (int32_t[]){to, from, 0}, PATTERNS));

        double right = ldexp(log(task->value), done), value;
        hmsx_status status = hmsx_root_log_likelihood(instance, 0, to, &value);
        judge(target, done, status, value, right);
        status = hmsx_edge_log_likelihood(instance, 0, to, to, 0, &value);
        judge(target, done, status, value, 2 * right);

        double rows[PATTERNS * MOST_STATES];
        int32_t exponents[PATTERNS];
        status =
            hmsx_get_partials(instance, to, rows, PATTERNS * task->states, exponents, PATTERNS);
        judge(target, done, status, log(rows[0]) + exponents[0] * M_LN2, right);
    }
    assert_ok(hmsx_destroy(instance));
}

START_TEST(exponents_never_wrap)
{
    for (const backend *each = backends_to_test(); each->device != NULL; each++)
        square_and_judge(each, &cases[_i]);
}
END_TEST

TCase *exponent_tests(void)
{
    TCase *tests = tcase_create("exponents");
    tcase_add_loop_test(tests, exponents_never_wrap, 0, COUNT_OF(cases));
    return tests;
}
