/* A result that depends on an unset or non-finite input is NaN, and the error names that input. */
#include "fixture.h"

static const struct {
    unsigned missing;
    const char *message;
} unset_cases[] = {
    {WITH_TIPS, "tip 0 was never set"},
    {WITH_EIGEN, "eigen system 0 was never set"},
    {WITH_FREQUENCIES, "frequencies 0 were never set"},
    {WITH_WEIGHTS, "category weights 0 were never set"},
};

START_TEST(unset_inputs)
{
    assert_ok(hmsx_destroy(subject));
    subject = create_with(WITH_ALL & ~unset_cases[_i].missing);
    record_tree();
    assert_root_fails(HMSX_ERROR_UNSET, unset_cases[_i].message);
    load_inputs(subject, WITH_ALL);
    record_tree();
    assert_root_is_right();
}

START_TEST(unset_buffers_and_matrices)
{
    double values[PARTIALS_SIZE];
    assert_root_fails(HMSX_ERROR_UNSET, "buffer 6 was never set");
    record_partials();
    assert_root_fails(HMSX_ERROR_UNSET, "matrix 0 was never set");
    assert_fails(hmsx_get_matrix(subject, 3, values, MATRIX_SIZE), HMSX_ERROR_UNSET, "matrix 3");
    ck_assert_double_nan(values[MATRIX_SIZE - 1]);
    assert_fails(hmsx_get_partials(subject, SPARE, values, PARTIALS_SIZE, NULL, 0),
                 HMSX_ERROR_UNSET, "buffer 14");
    ck_assert_double_nan(values[PARTIALS_SIZE - 1]);
    assert_ok(hmsx_flush(subject));
    ck_assert_int_eq(spy->plans, 0);
}

static void assert_not_finite_until_reloaded(const char *message)
{
    record_tree();
    assert_root_fails(HMSX_ERROR_NOT_FINITE, message);
    load_inputs(subject, WITH_ALL);
    assert_ok(hmsx_set_pattern_weights(subject, REALS(1, 1, 1, 1), PATTERNS));
    record_tree();
    assert_root_is_right();
}

START_TEST(inputs_that_are_not_finite)
{
    const double *bad = REALS(0.5, REALS(NAN, INFINITY, -INFINITY)[_i], 0, 0, 0, 0, 0, 0);
    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, bad, 4, halves, NULL, 2));
    assert_not_finite_until_reloaded("eigen system 0 holds NaN or infinity");
    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, halves, REALS(0, bad[1]), 2));
    assert_not_finite_until_reloaded("eigen system 0");
    assert_ok(hmsx_set_frequencies(subject, 0, bad, STATES));
    assert_not_finite_until_reloaded("frequencies 0 hold");
    assert_ok(hmsx_set_category_weights(subject, 0, bad, CATEGORIES));
    assert_not_finite_until_reloaded("category weights 0 hold");
    assert_ok(hmsx_set_category_rates(subject, 0, bad, CATEGORIES));
    assert_not_finite_until_reloaded("category rates 0 hold");
    assert_ok(hmsx_set_category_rates(subject, 0, REALS(1, -1), CATEGORIES));
    assert_not_finite_until_reloaded("a negative number");
    assert_ok(hmsx_set_pattern_weights(subject, bad, PATTERNS));
    assert_not_finite_until_reloaded("the weight of pattern 1");
    assert_ok(hmsx_set_tip_partials(subject, 2, bad, PATTERNS * STATES));
    assert_not_finite_until_reloaded("the partials given for buffer 2");

    assert_ok(hmsx_set_matrix(subject, 1, bad, MATRIX_SIZE, 1));
    assert_ok(hmsx_combine_matrices(subject, ONE(hmsx_matrix_combination, 0, 0, 2, 1), 1));
    assert_ok(hmsx_set_matrix(subject, 1, halves, MATRIX_SIZE, 1));
    record_partials();
    assert_root_fails(HMSX_ERROR_NOT_FINITE, "the values given for matrix 1");
}

static void record_with_length(double length)
{
    record_matrices();
    assert_ok(hmsx_update_matrices(subject, ONE(hmsx_matrix_update, 3, 0, 0, 0, length), 1));
    record_partials();
}

START_TEST(branch_lengths)
{
    record_with_length(NAN);
    assert_root_fails(HMSX_ERROR_NOT_FINITE, "the length for matrix 3 is NaN");
    record_with_length(INFINITY);
    assert_root_fails(HMSX_ERROR_NOT_FINITE, "the length for matrix 3 is infinite");
    record_with_length(-2e-12);
    assert_root_fails(HMSX_ERROR_NOT_FINITE, "the length for matrix 3 is negative");

    double rounded, zero;
    record_with_length(-1e-12);
    assert_ok(hmsx_root_log_likelihood(subject, 0, ROOT, &rounded));
    record_with_length(0);
    assert_ok(hmsx_root_log_likelihood(subject, 0, ROOT, &zero));
    ck_assert_double_eq(rounded, zero);
}

START_TEST(unset_outranks_not_finite)
{
    assert_ok(hmsx_destroy(subject));
    subject = create_with(WITH_ALL & ~WITH_TIPS);
    record_with_length(NAN);
    assert_root_fails(HMSX_ERROR_UNSET, "tip 0");
}

START_TEST(only_the_partition_at_fault_is_spoiled)
{
    const hmsx_component roots[] = {{ROOT, .child = HMSX_NONE}, {ROOT, .child = HMSX_NONE}};
    hmsx_result results[2];
    double values[PARTIALS_SIZE];
    split_patterns();
    assert_ok(hmsx_set_tip_partials(subject, 3, REALS(1, 0, 0, 1, 1, 0, NAN, 1), 8));
    record_tree();
    assert_fails(hmsx_evaluate_by_partition(subject, INTS(1, 0), 2, roots, 2, results),
                 HMSX_ERROR_NOT_FINITE, "buffer 3");
    ck_assert_double_nan(results[0].log_likelihood);
    ck_assert_double_eq_tol(results[1].log_likelihood, true_site(0) + true_site(1), 1e-12);
    assert_fails(hmsx_get_site_values(subject, 0, values, 4), HMSX_ERROR_NOT_FINITE, "buffer 3");
    ck_assert_double_eq_tol(values[1], true_site(1), 1e-12);
    ck_assert_double_nan(values[2]);
    assert_fails(hmsx_get_partials(subject, 3, values, PARTIALS_SIZE, NULL, 0),
                 HMSX_ERROR_NOT_FINITE, "buffer 3");
    ck_assert_double_eq(values[3], 1);
    ck_assert_double_nan(values[4]);

    /* Pattern 1 is now alone; pattern 0 joins a spoiled one. */
    assert_ok(hmsx_set_pattern_partitions(subject, 3, INTS(0, 2, 0, 1), PATTERNS));
    assert_fails(hmsx_get_site_values(subject, 0, values, 4), HMSX_ERROR_UNSET, "no evaluation");
    assert_fails(hmsx_evaluate_by_partition(subject, INTS(0, 2), 2, roots, 2, results),
                 HMSX_ERROR_NOT_FINITE, "buffer 3");
    ck_assert_double_nan(results[0].log_likelihood);
    ck_assert_double_eq_tol(results[1].log_likelihood, true_site(1), 1e-12);
}

START_TEST(an_empty_partition_spoils_nothing)
{
    const hmsx_operation operations[] = {
        {LEFT, 0, 0, 1, 1}, {RIGHT, 2, 2, 3, 3}, {ROOT, LEFT, LEFT, RIGHT, RIGHT}};
    double sites[PATTERNS];
    assert_ok(hmsx_set_pattern_partitions(subject, 2, INTS(1, 1, 1, 1), PATTERNS));
    record_matrices();
    assert_ok(hmsx_update_partials_by_partition(subject, operations, INTS(1, 1, 1), 3));
    assert_root_is_right();
    assert_ok(hmsx_get_site_values(subject, 0, sites, PATTERNS));
    assert_fails(hmsx_get_site_values(subject, 1, sites, 4), HMSX_ERROR_UNSET, "partition 1");
}

START_TEST(only_the_edges_at_fault_are_spoiled)
{
    double value, gradient[NODES], sums[4], squares[4], by_pattern[4 * PATTERNS], table[4];
    assert_ok(hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient));
    const hmsx_derivative_edge edges[] = {
        {0, NODES, ROOT}, {1, SPARE, ROOT}, {2, NODES + 2, ROOT}, {3, NODES + 3, SPARE}};
    assert_fails(hmsx_edge_derivatives(subject, 0, edges, 4, sums, squares, by_pattern, 16),
                 HMSX_ERROR_UNSET, "matrix 14");
    for (size_t edge = 0; edge < 4; edge += 2) {
        const double *sites = &by_pattern[edge * PATTERNS];
        ck_assert_double_eq(sums[edge], gradient[edge]);
        ck_assert_double_eq_tol(sites[0] + sites[1] + sites[2] + sites[3], sums[edge], 1e-12);
        ck_assert(isnan(sums[edge + 1]) && isnan(squares[edge + 1]) && isnan(sites[PATTERNS]));
    }
    assert_fails(
        hmsx_cross_products(subject, 0, 0, ONE(hmsx_cross_product_edge, 0, NODES, -1), 1, table, 4),
        HMSX_ERROR_NOT_FINITE, "the length of edge 0");
    ck_assert_double_nan(table[3]);
}

START_TEST(results_that_are_not_finite)
{
    double value, gradient[NODES], values[MATRIX_SIZE];
    record_tree();
    assert_ok(hmsx_set_frequencies(subject, 0, REALS(-1, -1), STATES));
    assert_root_fails(HMSX_ERROR_NOT_FINITE, "is negative");
    assert_fails(hmsx_get_site_values(subject, 0, values, 4), HMSX_ERROR_NOT_FINITE, "is negative");

    assert_ok(hmsx_set_frequencies(subject, 0, REALS(0, 0), STATES));
    assert_ok(hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient));
    ck_assert(value == -INFINITY);
    ck_assert_double_nan(gradient[0]);
    assert_fails(hmsx_edge_derivatives(subject, 0, ONE(hmsx_derivative_edge, 0, NODES, ROOT), 1,
                                       &value, NULL, NULL, 0),
                 HMSX_ERROR_NOT_FINITE, "likelihood is 0");

    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, REALS(0, 1e9), NULL, 2));
    record_matrices();
    assert_fails(hmsx_get_matrix(subject, 1, values, MATRIX_SIZE), HMSX_ERROR_NOT_FINITE,
                 "matrix 1 overflowed");
}

TCase *taint_tests(void)
{
    TCase *tests = case_with_subject("taint");
    tcase_add_loop_test(tests, unset_inputs, 0, sizeof unset_cases / sizeof unset_cases[0]);
    tcase_add_test(tests, unset_buffers_and_matrices);
    tcase_add_loop_test(tests, inputs_that_are_not_finite, 0, 3);
    tcase_add_test(tests, branch_lengths);
    tcase_add_test(tests, unset_outranks_not_finite);
    tcase_add_test(tests, only_the_partition_at_fault_is_spoiled);
    tcase_add_test(tests, an_empty_partition_spoils_nothing);
    tcase_add_test(tests, only_the_edges_at_fault_are_spoiled);
    tcase_add_test(tests, results_that_are_not_finite);
    return tests;
}
