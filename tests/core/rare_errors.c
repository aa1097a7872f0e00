/* Errors that finite inputs cause by overflow, and failures in the less travelled calls. */
#include "fixture.h"

#include <float.h>

static const double huge[PARTIALS_SIZE] = {[0 ... PARTIALS_SIZE - 1] = DBL_MAX};
static const double zeros[PARTIALS_SIZE];

START_TEST(a_row_sum_overflows)
{
    double values[MATRIX_SIZE];
    assert_ok(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, DBL_MAX));
    assert_ok(
        hmsx_combine_matrices(subject, ONE(hmsx_matrix_combination, HMSX_MATRIX_SUM, 1, 0, 0), 1));
    assert_fails(hmsx_get_matrix(subject, 1, values, MATRIX_SIZE), HMSX_ERROR_NOT_FINITE,
                 "matrix 1");
}

START_TEST(partials_come_from_a_matrix_that_overflowed)
{
    double values[PARTIALS_SIZE];
    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, REALS(0, 1e9), NULL, 2));
    record_tree();
    assert_fails(hmsx_get_partials(subject, LEFT, values, PARTIALS_SIZE, NULL, 0),
                 HMSX_ERROR_NOT_FINITE, "buffer 4");
    ck_assert_double_nan(values[0]);
}

/* Each partition's first derivative is three quarters of the largest double. */
START_TEST(the_sum_over_partitions_overflows)
{
    const double slope[MATRIX_SIZE] = {[0 ... MATRIX_SIZE - 1] = 0.5 * 0.375 * DBL_MAX};
    hmsx_component edge = {LEFT, RIGHT, 0, 1, HMSX_NONE, 0, 0};
    hmsx_result result;
    split_patterns();
    assert_ok(hmsx_set_partials(subject, LEFT, halves, PARTIALS_SIZE));
    assert_ok(hmsx_set_partials(subject, RIGHT, halves, PARTIALS_SIZE));
    assert_ok(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, 1));
    assert_ok(hmsx_set_matrix(subject, 1, slope, MATRIX_SIZE, 0));
    assert_fails(hmsx_evaluate(subject, &edge, 1, &result), HMSX_ERROR_NOT_FINITE,
                 "the sum over the partitions overflowed");
    ck_assert_double_nan(result.log_likelihood);
}

START_TEST(impossible_sites_have_no_derivatives)
{
    const hmsx_derivative_edge edge = {LEFT, RIGHT, 0};
    double each[PATTERNS], table[STATES * STATES];
    assert_ok(hmsx_set_partials(subject, LEFT, zeros, PARTIALS_SIZE));
    assert_ok(hmsx_set_partials(subject, RIGHT, huge, PARTIALS_SIZE));
    assert_ok(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, 0));
    ck_assert_int_eq(hmsx_edge_derivatives(subject, 0, &edge, 1, NULL, NULL, each, PATTERNS),
                     HMSX_ERROR_NOT_FINITE);
    assert_fails(hmsx_cross_products(subject, 0, 0, ONE(hmsx_cross_product_edge, LEFT, RIGHT, 1), 1,
                                     table, sizeof table / sizeof *table),
                 HMSX_ERROR_NOT_FINITE, "a site's likelihood is 0");

    assert_ok(hmsx_set_pattern_weights(subject, zeros, PATTERNS));
    assert_ok(hmsx_edge_derivatives(subject, 0, &edge, 1, NULL, NULL, each, PATTERNS));
}

START_TEST(a_failed_plan_taints_its_combinations)
{
    double values[MATRIX_SIZE];
    assert_ok(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, 1));
    assert_ok(
        hmsx_combine_matrices(subject, ONE(hmsx_matrix_combination, HMSX_MATRIX_SUM, 1, 0, 0), 1));
    spy->next_run = HMSX_ERROR_MEMORY;
    assert_fails(hmsx_flush(subject), HMSX_ERROR_MEMORY, "a planted fault");
    assert_fails(hmsx_get_matrix(subject, 1, values, MATRIX_SIZE), HMSX_ERROR_MEMORY, "planted");
}

START_TEST(a_bad_length_comes_with_eigen_systems_by_category)
{
    double values[MATRIX_SIZE];
    /* One comes before the list of eigen systems is queued, and one after. */
    const hmsx_matrix_update updates[] = {{1, 0, 0, 0, NAN}, {2, 0, 0, 0, 0.1}, {3, 0, 0, 0, NAN}};
    assert_ok(hmsx_update_matrices_by_category(subject, INTS(0, 0), CATEGORIES, updates, 3));
    assert_fails(hmsx_get_matrix(subject, 1, values, MATRIX_SIZE), HMSX_ERROR_NOT_FINITE,
                 "the length for matrix 1 is NaN");
    assert_ok(hmsx_get_matrix(subject, 2, values, MATRIX_SIZE));
    assert_fails(hmsx_get_matrix(subject, 3, values, MATRIX_SIZE), HMSX_ERROR_NOT_FINITE,
                 "the length for matrix 3 is NaN");
    record_tree();
    assert_root_is_right();
}

START_TEST(a_trial_fails)
{
    double seconds;
    hmsx_config config = small_config();
    config.device = "spy:0";
    spy->next_create = HMSX_ERROR_MEMORY;
    assert_fails(hmsx_measure(&config, &seconds), HMSX_ERROR_MEMORY, "a planted fault");

    /* Device 0 is timed first, so the other must serve. */
    hmsx_instance instance;
    hmsx_details details = {.size = sizeof details};
    config.device = "auto";
    spy->next_create = HMSX_ERROR_MEMORY;
    assert_ok(hmsx_create(&config, &instance));
    assert_ok(hmsx_get_details(instance, &details));
    ck_assert_str_eq(details.device, "spy:2");
    assert_ok(hmsx_destroy(instance));
}

START_TEST(an_instance_without_tips_has_none_to_set)
{
    hmsx_instance instance;
    hmsx_config config = small_config();
    config.tip_count = 0;
    assert_ok(hmsx_create(&config, &instance));
    assert_refused(hmsx_set_tip_states(instance, 0, INTS(0, 0, 0, 0), PATTERNS), "there are none");
    assert_ok(hmsx_destroy(instance));
}

TCase *rare_error_tests(void)
{
    TCase *tests = case_with_subject("rare errors");
    tcase_add_test(tests, a_row_sum_overflows);
    tcase_add_test(tests, partials_come_from_a_matrix_that_overflowed);
    tcase_add_test(tests, the_sum_over_partitions_overflows);
    tcase_add_test(tests, impossible_sites_have_no_derivatives);
    tcase_add_test(tests, a_failed_plan_taints_its_combinations);
    tcase_add_test(tests, a_bad_length_comes_with_eigen_systems_by_category);
    tcase_add_test(tests, a_trial_fails);
    tcase_add_test(tests, an_instance_without_tips_has_none_to_set);
    return tests;
}
