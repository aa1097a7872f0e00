#include <limits.h>

#include "twin.h"

#define assert_refused(call) ck_assert_int_eq(call, BEAGLE_ERROR_OUT_OF_RANGE)

static void assert_intact(const twin *pair)
{
    double value;
    BeagleOperation root = twin_operation(pair, 0, pair->data.tree.root);
    assert_success(twin_log_likelihood(pair, &value));
    assert_near(value, twin_expected(pair));
    assert_success(beagleUpdatePartials(pair->instance, &root, 1, NONE));
    assert_success(twin_log_likelihood(pair, &value));
    assert_near(value, twin_expected(pair));
}

START_TEST(a_bad_last_entry_undoes_the_whole_call)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, root = twin_root(&pair, 0), used = pair.data.tree.left[root];
    double values[2 * CATEGORIES * STATES * STATES] = {0};
    BeagleOperation spoil = {root, NONE, NONE, 0, 0, 1, 1};
    BeagleOperation bad_scale = {root, TWIN_SCALES, NONE, 0, 0, 1, 1};

    assert_refused(beagleUpdatePartials(id, (BeagleOperation[]){spoil, bad_scale}, 2, NONE));
    assert_refused(beagleSetTransitionMatrices(id, INTS(used, -1), values, REALS(1, 1), 2));
    assert_refused(
        beagleUpdateTransitionMatrices(id, 0, INTS(used, 1), INTS(NONE, -2), NULL, REALS(9, 9), 2));
    assert_refused(beagleUpdateTransitionMatricesWithMultipleModels(
        id, INTS(0, 0), INTS(0, -1), INTS(used, 1), NULL, NULL, REALS(9, 9), 2));
    assert_refused(beagleAddTransitionMatrices(id, INTS(0, 0), INTS(1, 1), INTS(used, 1), 2));
    assert_refused(beagleSetRootPrePartials(id, INTS(root, 0), INTS(0, 0), 2));
    assert_refused(beagleSetRootPrePartials(id, INTS(root, root), INTS(0, PROBLEM_MODELS), 2));
    assert_intact(&pair);
    twin_free(&pair);
}

START_TEST(what_only_the_front_can_check)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, root = twin_root(&pair, 0);
    double value = 0, each[2];
    assert_refused(beagleUpdatePartials(id, NULL, 1, NONE));
    assert_refused(beagleUpdatePartials(id, NULL, -1, NONE));
    assert_refused(beagleWaitForPartials(id, INTS(INT_MAX), 1));
    assert_refused(beagleSetCPUThreadCount(id, 0));
    assert_refused(beagleAccumulateScaleFactors(id, INTS(TWIN_SCALES), 1, 0));
    assert_refused(beagleRemoveScaleFactors(id, INTS(0), 1, TWIN_SCALES));
    assert_refused(beagleCopyScaleFactors(id, 0, -2));
    assert_refused(beagleResetScaleFactorsByPartition(id, 0, 0));
    assert_refused(beagleUpdatePartialsByPartition(id, NULL, 0));
    assert_refused(beagleCalculateRootLogLikelihoodsByPartition(
        id, &root, INTS(0), INTS(0), INTS(0), INTS(0), 1, 1, each, &value));
    value = 0;
    assert_refused(beagleCalculateEdgeLogLikelihoods(id, &root, INTS(NONE), INTS(0), NULL, NULL,
                                                     INTS(0), INTS(0), INTS(0), 1, &value, NULL,
                                                     NULL));
    ck_assert_double_nan(value);
    assert_intact(&pair);
    twin_free(&pair);
}

START_TEST(each_kind_of_call_misses_an_array)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, root = twin_root(&pair, 0);
    const int *zero = INTS(0);
    double value, each[1];
    assert_success(beagleSetPatternPartitions(id, 1, (int[PATTERNS]){0}));
    assert_refused(beagleUpdateTransitionMatrices(id, 0, zero, NULL, NULL, NULL, 1));
    assert_refused(beagleConvolveTransitionMatrices(id, zero, zero, NULL, 1));
    assert_refused(beagleCalculateRootLogLikelihoods(id, &root, zero, zero, zero, 1, NULL));
    assert_refused(beagleCalculateRootLogLikelihoodsByPartition(id, &root, zero, zero, zero, NULL,
                                                                1, 1, each, &value));
    assert_refused(beagleCalculateEdgeLogLikelihoods(id, &root, NULL, zero, NULL, NULL, zero, zero,
                                                     zero, 1, &value, NULL, NULL));
    assert_refused(beagleCalculateEdgeDerivatives(id, zero, zero, NULL, zero, 1, NULL, each, NULL));
    assert_refused(
        beagleCalculateCrossProductDerivative(id, zero, zero, zero, zero, REALS(1), 1, NULL, NULL));
    assert_refused(beagleGetLogLikelihood(id, NULL));
    assert_refused(beagleGetScaleFactors(id, 0, NULL));
    assert_intact(&pair);
    twin_free(&pair);
}

START_TEST(indices_that_the_front_hands_on_or_keeps)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance;
    const int *zero = INTS(0);
    double value;
    assert_success(beagleSetPatternPartitions(id, 1, (int[PATTERNS]){0}));
    assert_refused(beagleSetPatternPartitions(id, 1, (int[PATTERNS]){1}));
    assert_refused(beagleCalculateRootLogLikelihoods(id, INTS(-1), zero, zero, zero, 1, &value));
    assert_success(beagleAccumulateScaleFactorsByPartition(id, zero, 1, 1, 0));
    assert_refused(beagleAccumulateScaleFactorsByPartition(id, zero, 1, 1, 1));
    assert_success(beagleRemoveScaleFactorsByPartition(id, zero, 1, 1, 0));
    assert_refused(beagleRemoveScaleFactorsByPartition(id, INTS(TWIN_SCALES), 1, 1, 0));
    assert_success(beagleResetScaleFactors(id, 0));
    assert_refused(beagleResetScaleFactors(id, TWIN_SCALES));
    assert_refused(create_with(INTS(0), -1, 0, 0, NULL));
    assert_intact(&pair);
    twin_free(&pair);

    capture_stderr();
    int only_tips = beagleCreateInstance(2, 0, 2, 4, 1, 1, 1, 1, 0, NULL, 0, 0, 0, NULL);
    assert_refused(beagleSetRootPrePartials(only_tips, zero, zero, 1));
    assert_contains(captured_text(), "the instance has none");
}

START_TEST(oddities_of_real_clients_are_accepted)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance;
    capture_stderr();
    assert_success(beagleUpdatePartials(id, NULL, 0, NONE));
    assert_success(beagleUpdateTransitionMatrices(id, 0, NULL, NULL, NULL, NULL, 0));
    assert_success(beagleAccumulateScaleFactors(id, INTS(twin_root(&pair, 1)), 1, NONE));
    assert_success(beagleAccumulateScaleFactors(id, INTS(1, 0, 0), 3, 1));
    assert_success(beagleSetCPUThreadCount(id, INT_MAX));
    assert_intact(&pair);
    twin_free(&pair);
    ck_assert_int_eq(beagleFinalizeInstance(id), BEAGLE_ERROR_UNINITIALIZED_INSTANCE);
    ck_assert_str_eq(captured_text(), "");
}

START_TEST(an_error_is_explained_once)
{
    int id = create_with(NULL, 0, 0, 0, NULL);
    capture_stderr();
    for (int i = 0; i < 3; i++)
        assert_refused(beagleWaitForPartials(id, INTS(11), 1));
    ck_assert_str_eq(
        captured_text(),
        "hmsx: beagleWaitForPartials: a buffer index is 11; it must be from 0 to 10\n");
}

START_TEST(an_unset_input_is_a_general_error)
{
    int id = create_with(NULL, 0, 0, 0, NULL);
    double value = 0, partials[2 * 10 * 4];
    ck_assert_int_eq(beagleGetLogLikelihood(id, &value), BEAGLE_ERROR_GENERAL);
    ck_assert_int_eq(beagleGetSiteLogLikelihoods(id, partials), BEAGLE_ERROR_GENERAL);
    capture_stderr();
    for (int root = 5; root < 7; root++)
        ck_assert_int_eq(
            beagleCalculateRootLogLikelihoods(id, &root, INTS(0), INTS(0), INTS(NONE), 1, &value),
            BEAGLE_ERROR_GENERAL);
    const char *text = captured_text();
    assert_contains(text, "never set");
    ck_assert_str_eq(strchr(text, '\n'), "\n");
    ck_assert_double_nan(value);
    ck_assert_int_eq(beagleGetPartials(id, 6, NONE, partials), BEAGLE_ERROR_GENERAL);
}

START_TEST(a_bad_number_is_reported_at_the_likelihood_alone)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, root = twin_root(&pair, 0), edge = pair.data.tree.left[root];
    BeagleOperation operation = twin_operation(&pair, 0, root);
    double value = 0, values[CATEGORIES * PATTERNS * STATES];
    capture_stderr();
    assert_success(beagleUpdateTransitionMatrices(id, 0, &edge, NULL, NULL, REALS(NAN), 1));
    assert_success(beagleUpdatePartials(id, &operation, 1, NONE));
    ck_assert_int_eq(twin_log_likelihood(&pair, &value), BEAGLE_ERROR_FLOATING_POINT);
    ck_assert_double_nan(value);
    assert_success(beagleGetSiteLogLikelihoods(id, values));
    ck_assert_double_nan(values[0]);
    assert_success(beagleGetPartials(id, root, NONE, values));
    ck_assert_double_nan(values[1]);
    values[0] = value = 0;
    assert_success(beagleGetTransitionMatrix(id, edge, values));
    ck_assert_double_nan(values[0]);
    assert_success(
        beagleCalculateEdgeDerivatives(id, &root, &root, INTS(0), INTS(0), 1, NULL, &value, NULL));
    ck_assert_double_nan(value);
    ck_assert_str_eq(captured_text(), "");
    twin_free(&pair);
}

START_TEST(a_likelihood_of_zero_is_no_error)
{
    twin pair = twin_create(small_problem, 0);
    double value;
    assert_success(beagleSetStateFrequencies(pair.instance, 0, (double[STATES]){0}));
    assert_success(twin_log_likelihood(&pair, &value));
    ck_assert(value == -INFINITY);
    twin_free(&pair);
}

START_TEST(sizes_are_checked)
{
    assert_refused(beagleCreateInstance(4, 7, 5, 4, 10, 1, 7, 2, 0, NULL, 0, 0, 0, NULL));
    assert_refused(beagleCreateInstance(4, 1, 2, 4, 10, 1, 7, 2, 0, NULL, 0, 0, 0, NULL));
    assert_refused(beagleCreateInstance(4, INT_MAX, 2, 4, 10, 1, 7, 2, 0, NULL, 0, 0, 0, NULL));
    assert_refused(beagleCreateInstance(4, 7, 4, 1, 10, 1, 7, 2, 0, NULL, 0, 0, 0, NULL));
    assert_refused(beagleCreateInstance(4, 7, 4, 4, 10, 1, 7, 0, 0, NULL, 0, 0, 0, NULL));
    capture_stderr();
    ck_assert_int_eq(beagleCreateInstance(4, 7, 4, 512, 10, 1, 1 << 30, 4, 0, NULL, 0, 0, 0, NULL),
                     BEAGLE_ERROR_OUT_OF_MEMORY);
    assert_contains(captured_text(), "bytes");
}

START_TEST(numbers_are_never_reused)
{
    int first = create_with(NULL, 0, 0, 0, NULL);
    assert_success(beagleFinalizeInstance(first));
    int second = create_with(NULL, 0, 0, 0, NULL);
    ck_assert_int_eq(second, first + 1);
    static const int offsets[] = {-2, 0, 2, 1 + (1 << 16)};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        ck_assert_int_eq(beagleResetScaleFactors(first + offsets[i], NONE),
                         BEAGLE_ERROR_UNINITIALIZED_INSTANCE);
    assert_success(beagleFinalize());
    ck_assert_int_eq(beagleResetScaleFactors(second, NONE), BEAGLE_ERROR_UNINITIALIZED_INSTANCE);
    ck_assert_int_eq(create_with(NULL, 0, 0, 0, NULL), second + 1);
}

START_TEST(the_retired_function_says_so)
{
    ck_assert_int_eq(beagleCalculateEdgeDerivative(create_with(NULL, 0, 0, 0, NULL), NULL, NULL, 0,
                                                   NULL, NULL, 0, 0, 0, NULL, 0, NULL, NULL),
                     BEAGLE_ERROR_NO_IMPLEMENTATION);
}

TCase *error_tests(void)
{
    TCase *tests = tcase_create("errors");
    tcase_add_test(tests, a_bad_last_entry_undoes_the_whole_call);
    tcase_add_test(tests, what_only_the_front_can_check);
    tcase_add_test(tests, each_kind_of_call_misses_an_array);
    tcase_add_test(tests, indices_that_the_front_hands_on_or_keeps);
    tcase_add_test(tests, oddities_of_real_clients_are_accepted);
    tcase_add_test(tests, an_error_is_explained_once);
    tcase_add_test(tests, an_unset_input_is_a_general_error);
    tcase_add_test(tests, a_bad_number_is_reported_at_the_likelihood_alone);
    tcase_add_test(tests, a_likelihood_of_zero_is_no_error);
    tcase_add_test(tests, sizes_are_checked);
    tcase_add_test(tests, numbers_are_never_reused);
    tcase_add_test(tests, the_retired_function_says_so);
    return tests;
}
