/* After a plugin fails, even a caller that ignores statuses gets no stale number. */
#include "fixture.h"

START_TEST(a_failed_plan_taints_its_outputs)
{
    double values[MATRIX_SIZE];
    record_tree();
    assert_root_is_right();
    record_tree();
    spy->next_run = HMSX_ERROR_MEMORY;
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");
    assert_fails(hmsx_get_site_values(subject, 0, values, 4), HMSX_ERROR_MEMORY, "a planted fault");
    assert_fails(hmsx_get_matrix(subject, 0, values, 8), HMSX_ERROR_MEMORY, "a planted fault");
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");
    record_partials();
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");
    record_tree();
    assert_root_is_right();
}

START_TEST(a_setter_outlives_the_plan_that_it_ran)
{
    assert_ok(hmsx_set_category_rates(subject, 0, halves, CATEGORIES));
    record_tree();
    spy->next_run = HMSX_ERROR_MEMORY;
    load_inputs(subject, 0);
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");
    record_tree();
    assert_root_is_right();
}

START_TEST(a_failed_setter_taints_its_target)
{
    spy->next_access = HMSX_ERROR_MEMORY;
    ck_assert_int_eq(hmsx_set_tip_states(subject, 0, INTS(1, 1, 1, 1), 4), HMSX_ERROR_MEMORY);
    record_tree();
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");

    load_inputs(subject, WITH_TIPS);
    record_matrices();
    spy->next_access = HMSX_ERROR_MEMORY;
    ck_assert_int_eq(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, 1), HMSX_ERROR_MEMORY);
    record_partials();
    assert_root_fails(HMSX_ERROR_MEMORY, "a planted fault");
}

START_TEST(failed_reads_and_partitioning_change_nothing)
{
    double values[PARTIALS_SIZE] = {0};
    record_tree();
    spy->next_access = HMSX_ERROR_MEMORY;
    ck_assert_int_eq(hmsx_set_pattern_partitions(subject, 2, INTS(0, 0, 1, 1), PATTERNS),
                     HMSX_ERROR_MEMORY);
    spy->next_access = HMSX_ERROR_MEMORY;
    ck_assert_int_eq(hmsx_get_partials(subject, ROOT, values, PARTIALS_SIZE, NULL, 0),
                     HMSX_ERROR_MEMORY);
    ck_assert_double_nan(values[0]);
    assert_root_is_right();
}

START_TEST(a_failed_gradient_is_nan)
{
    double value, gradient[NODES], sum = 0, table[4] = {0};
    assert_ok(hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient));
    spy->next_run = HMSX_ERROR_MEMORY;
    assert_fails(hmsx_edge_derivatives(subject, 0, ONE(hmsx_derivative_edge, 0, NODES, ROOT), 1,
                                       &sum, NULL, NULL, 0),
                 HMSX_ERROR_MEMORY, "a planted fault");
    spy->next_run = HMSX_ERROR_MEMORY;
    assert_fails(
        hmsx_cross_products(subject, 0, 0, ONE(hmsx_cross_product_edge, 0, NODES, 1), 1, table, 4),
        HMSX_ERROR_MEMORY, "a planted fault");
    spy->next_run = HMSX_ERROR_MEMORY;
    assert_fails(hmsx_tree_gradient(subject, 0, parents, lengths, NODES, &value, gradient),
                 HMSX_ERROR_MEMORY, "a planted fault");
    ck_assert(isnan(sum) && isnan(table[0]) && isnan(value) && isnan(gradient[0]));
}

START_TEST(a_device_failure_is_final)
{
    double values[PARTIALS_SIZE];
    record_tree();
    *(_i == 0 ? &spy->next_run : &spy->next_access) = HMSX_ERROR_DEVICE;
    assert_fails(hmsx_get_partials(subject, ROOT, values, PARTIALS_SIZE, NULL, 0),
                 HMSX_ERROR_DEVICE, "spy:0 failed");
    assert_fails(hmsx_set_frequencies(subject, 0, halves, STATES), HMSX_ERROR_DEVICE,
                 "can only be destroyed: a planted fault");
    assert_fails(hmsx_root_log_likelihood(subject, 0, ROOT, values), HMSX_ERROR_DEVICE, "planted");
    ck_assert_int_eq(spy->plans, 1);
}

TCase *failure_tests(void)
{
    TCase *tests = case_with_subject("failures");
    tcase_add_test(tests, a_failed_plan_taints_its_outputs);
    tcase_add_test(tests, a_setter_outlives_the_plan_that_it_ran);
    tcase_add_test(tests, a_failed_setter_taints_its_target);
    tcase_add_test(tests, failed_reads_and_partitioning_change_nothing);
    tcase_add_test(tests, a_failed_gradient_is_nan);
    tcase_add_loop_test(tests, a_device_failure_is_final, 0, 2);
    return tests;
}
