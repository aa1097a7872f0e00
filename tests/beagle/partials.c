#include "twin.h"

enum { ROWS = CATEGORIES * PATTERNS, SIZE = ROWS * STATES };

START_TEST(every_buffer_reads_as_true_values)
{
    twin pair = twin_create(small_problem, 0);
    double found[SIZE], expected[SIZE];
    for (int buffer = 0; buffer <= pair.data.tree.root; buffer++) {
        assert_ok(hmsx_get_partials(pair.oracle, buffer, expected, SIZE, NULL, 0));
        for (int scale = NONE; scale <= 0; scale++) {
            assert_success(beagleGetPartials(pair.instance, buffer, scale, found));
            assert_all_near(found, expected, SIZE);
        }
    }
    assert_success(beagleGetScaleFactors(pair.instance, 0, found));
    assert_all_near(found, (double[PATTERNS]){0}, PATTERNS);
    twin_free(&pair);
}

START_TEST(only_tiny_patterns_are_raised)
{
    /* Two categories of four patterns: at the limit, below it, beside a row of zeros, and zero. */
    const double given[] = {0x1p-300, 0, 0x1p-301, 0,        0,        0,        0, 0,
                            0x1p-900, 0, 0x1p-400, 0x1p-401, 0x1p-700, 0x1p-702, 0, 0};
    const double expected[] = {0x1p-300, 0, 0.5,      0,        0,   0,     0, 0,
                               0x1p-900, 0, 0x1p-100, 0x1p-101, 0.5, 0.125, 0, 0};
    double found[COUNT_OF(given)];
    int id = beagleCreateInstance(0, 1, 0, 2, 4, 1, 1, 2, 1, NULL, 0, 0, 0, NULL);
    assert_success(beagleSetPartials(id, 0, given));
    assert_success(beagleGetPartials(id, 0, NONE, found));
    ck_assert_mem_eq(found, expected, sizeof found);
    assert_success(beagleGetPartials(id, 0, 0, found));
    ck_assert_mem_eq(found, given, sizeof found);
}

START_TEST(ratios_survive_on_a_tree_of_2000_tips)
{
    problem_spec spec = small_problem;
    spec.tips = 2000;
    spec.shape = TREE_RANDOM;
    spec.data = DATA_RANDOM;
    spec.form = TIPS_AS_STATES;
    twin pair = twin_create(spec, 0);
    int root = twin_root(&pair, 0);
    double found[SIZE], mantissas[SIZE], value;
    int32_t exponents[ROWS];
    assert_success(twin_log_likelihood(&pair, &value));
    assert_near(value, twin_expected(&pair));

    assert_success(beagleGetPartials(pair.instance, root, 0, found));
    ck_assert_mem_eq(found, (double[SIZE]){0}, sizeof found);

    assert_success(beagleGetPartials(pair.instance, root, NONE, found));
    assert_ok(hmsx_get_partials(pair.oracle, root, mantissas, SIZE, exponents, ROWS));
    for (int p = 0; p < PATTERNS; p++) {
        int32_t largest = INT32_MIN;
        for (int row = p; row < ROWS; row += PATTERNS)
            largest = exponents[row] > largest ? exponents[row] : largest;
        for (int row = p; row < ROWS; row += PATTERNS) {
            for (int i = row * STATES; i < (row + 1) * STATES; i++) {
                double expected = ldexp(mantissas[i], exponents[row] - largest);
                ck_assert_double_eq_tol(found[i], expected, 1e-9 * expected + 1e-300);
            }
        }
    }
    twin_free(&pair);
}

TCase *partials_tests(void)
{
    TCase *tests = tcase_create("partials");
    tcase_add_test(tests, every_buffer_reads_as_true_values);
    tcase_add_test(tests, only_tiny_patterns_are_raised);
    tcase_add_test(tests, ratios_survive_on_a_tree_of_2000_tips);
    return tests;
}
