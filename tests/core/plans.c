/* When the queue runs, and what each plan holds. */
#include "fixture.h"

#include <stdlib.h>

START_TEST(an_evaluation_is_one_plan)
{
    split_patterns();
    record_tree();
    assert_root_is_right();
    ck_assert_int_eq(spy->plans, 1);
    ck_assert_uint_eq(spy->matrix_steps, 6);
    ck_assert_uint_eq(spy->partials_steps, 6);
    assert_ok(hmsx_flush(subject));
    ck_assert_int_eq(spy->plans, 1);
}

START_TEST(other_inputs_leave_the_queue_alone)
{
    record_tree();
    assert_ok(hmsx_set_eigen_system(subject, 1, halves, halves, 4, halves, NULL, 2));
    assert_ok(hmsx_set_category_rates(subject, 1, halves, CATEGORIES));
    assert_ok(hmsx_set_frequencies(subject, 0, REALS(0.9, 0.1), STATES));
    assert_ok(hmsx_set_category_weights(subject, 0, REALS(0.9, 0.1), CATEGORIES));
    assert_ok(hmsx_set_pattern_weights(subject, halves, PATTERNS));
    assert_ok(hmsx_set_matrix(subject, SPARE, halves, MATRIX_SIZE, 1));
    assert_ok(hmsx_set_partials(subject, SPARE, halves, PARTIALS_SIZE));
    ck_assert_int_eq(spy->plans, 0);
}

START_TEST(the_same_values_change_nothing)
{
    record_tree();
    assert_root_is_right();
    uint64_t version = spy->eigen_version;
    record_tree();
    load_inputs(subject, WITH_EIGEN);
    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, REALS(0, -2), REALS(0, 0), 2));
    assert_root_is_right();
    ck_assert_int_eq(spy->plans, 2);
    ck_assert_uint_eq(spy->eigen_version, version);

    assert_ok(hmsx_set_eigen_system(subject, 0, vectors, inverse, 4, REALS(0, -3), NULL, 2));
    assert_root_is_right();
    ck_assert_uint_ne(spy->eigen_version, version);
}

static hmsx_status overwrite_input(int which)
{
    switch (which) {
    case 0:
        return hmsx_set_eigen_system(subject, 0, halves, halves, 4, halves, NULL, 2);
    case 1:
        return hmsx_set_category_rates(subject, 0, REALS(1, NAN), CATEGORIES);
    case 2:
        return hmsx_set_matrix(subject, 1, halves, MATRIX_SIZE, 1);
    case 3:
        return hmsx_update_matrices(subject, ONE(hmsx_matrix_update, 1, 0, 0, 0, 9), 1);
    case 4:
        return hmsx_combine_matrices(subject, ONE(hmsx_matrix_combination, 0, 1, 2, 3), 1);
    case 5:
        return hmsx_set_tip_states(subject, 2, INTS(1, 1, 1, 1), PATTERNS);
    case 6:
        return hmsx_update_partials(subject, ONE(hmsx_operation, LEFT, 2, 2, 3, 3), 1);
    case 7:
        return hmsx_set_root_preorder(subject, RIGHT, 0);
    default:
        return hmsx_set_pattern_partitions(subject, 3, INTS(2, 0, 2, 0), PATTERNS);
    }
}

START_TEST(overwriting_an_input_runs_the_queue_first)
{
    record_tree();
    assert_ok(overwrite_input(_i));
    ck_assert_int_eq(spy->plans, 1);
    assert_root_is_right();
}

START_TEST(partitions_of_a_buffer_are_independent)
{
    split_patterns();
    record_matrices();
    const hmsx_operation twice[] = {{LEFT, 0, 0, 1, 1}, {LEFT, 0, 0, 1, 1}};
    assert_ok(hmsx_update_partials_by_partition(subject, twice, INTS(0, 1), 2));
    ck_assert_int_eq(spy->plans, 0);
    assert_ok(hmsx_update_partials_by_partition(subject, twice, INTS(1), 1));
    ck_assert_int_eq(spy->plans, 1);
}

START_TEST(a_long_queue_runs_in_pieces)
{
    enum { COUNT = 600000 };
    hmsx_config config = small_config();
    config.matrix_count = COUNT;
    assert_ok(hmsx_destroy(subject));
    assert_ok(hmsx_create(&config, &subject));
    load_inputs(subject, WITH_ALL);
    hmsx_matrix_update *updates = calloc(COUNT, sizeof *updates);
    ck_assert_ptr_nonnull(updates);
    for (int matrix = 0; matrix < COUNT; matrix++)
        updates[matrix] =
            (hmsx_matrix_update){.matrix = matrix, .length = matrix < NODES ? lengths[matrix] : 0};
    assert_ok(hmsx_update_matrices(subject, updates, COUNT));
    free(updates);
    ck_assert_int_eq(spy->plans, 1);
    size_t first_piece = spy->matrix_steps;
    record_partials();
    assert_root_is_right();
    ck_assert_uint_eq(first_piece + spy->matrix_steps, COUNT);
}

/* More different lists than the queue holds at once, each changed after it is recorded. */
START_TEST(eigen_lists_are_copied)
{
    enum { SLOTS = 100 };
    hmsx_config config = small_config();
    config.model_count = config.matrix_count = SLOTS;
    assert_ok(hmsx_destroy(subject));
    assert_ok(hmsx_create(&config, &subject));
    for (int slot = 0; slot < SLOTS; slot++)
        assert_ok(
            hmsx_set_eigen_system(subject, slot, vectors, inverse, 4, REALS(0, -slot), NULL, 2));
    for (int slot = 0; slot < SLOTS; slot++)
        assert_ok(hmsx_update_matrices_by_category(
            subject, INTS(0, slot), 2, ONE(hmsx_matrix_update, slot, -9, HMSX_NONE, 0, 0.01), 1));
    assert_ok(hmsx_set_eigen_system(subject, SLOTS - 1, halves, halves, 4, halves, NULL, 2));
    for (int slot = 0; slot < SLOTS; slot++) {
        double values[MATRIX_SIZE];
        assert_ok(hmsx_get_matrix(subject, slot, values, MATRIX_SIZE));
        ck_assert_double_eq_tol(values[0], 1, 1e-15);
        ck_assert_double_eq_tol(values[4], 0.5 + 0.5 * exp(-0.01 * slot), 1e-15);
    }
}

START_TEST(the_second_of_a_pair_is_ignored)
{
    const double *identity = REALS(1, 0, 0, 1);
    double values[MATRIX_SIZE];
    assert_ok(
        hmsx_set_eigen_system(subject, 0, identity, identity, 4, REALS(-1, NAN), REALS(2, NAN), 2));
    assert_ok(hmsx_update_matrices(subject, ONE(hmsx_matrix_update, 0, 0, HMSX_NONE, 1, 0), 1));
    assert_ok(
        hmsx_set_eigen_system(subject, 0, identity, identity, 4, REALS(-1, 7), REALS(2, 7), 2));
    ck_assert_int_eq(spy->plans, 0);
    assert_ok(hmsx_get_matrix(subject, 0, values, MATRIX_SIZE));
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(values[i], REALS(-1, 2, -2, -1)[i], 1e-15);
}

/* Tip 0 is unknown at the last pattern, where it reads the row sum: (3 * 5 + 3), transposed. */
START_TEST(row_sums_follow_combinations)
{
    const hmsx_matrix_combination steps[] = {{HMSX_MATRIX_PRODUCT, 2, 0, 1},
                                             {HMSX_MATRIX_SUM, 3, 2, 0},
                                             {HMSX_MATRIX_TRANSPOSE, 4, 3, -7}};
    double partials[PARTIALS_SIZE];
    assert_ok(hmsx_set_matrix(subject, 0, halves, MATRIX_SIZE, 3));
    assert_ok(hmsx_set_matrix(subject, 1, halves, MATRIX_SIZE, 5));
    assert_ok(hmsx_combine_matrices(subject, steps, 3));
    assert_ok(hmsx_update_partials(subject, ONE(hmsx_operation, LEFT, 0, 4, 1, 0), 1));
    assert_ok(hmsx_get_partials(subject, LEFT, partials, PARTIALS_SIZE, NULL, 0));
    ck_assert_double_eq(partials[3 * STATES], 18 * 0.5);
}

START_TEST(partials_read_back_normalised)
{
    double given[PARTIALS_SIZE] = {3, -12, 0, 0, 0x1p-1074, 0, 0x1.8p1023, 0x1p1020};
    double read[PARTIALS_SIZE];
    int32_t exponents[CATEGORIES * PATTERNS];
    assert_ok(hmsx_set_partials(subject, SPARE, given, PARTIALS_SIZE));
    assert_ok(hmsx_get_partials(subject, SPARE, read, PARTIALS_SIZE, exponents, 8));
    for (int i = 0; i < 8; i++) {
        ck_assert_double_eq(read[i], REALS(0.1875, -0.75, 0, 0, 0.5, 0, 0.75, 0.0625)[i]);
        ck_assert_int_eq(exponents[i], INTS(4, 0, -1073, 1024, 0, 0, 0, 0)[i]);
    }
    assert_ok(hmsx_get_partials(subject, SPARE, read, PARTIALS_SIZE, NULL, 0));
    for (int i = 0; i < PARTIALS_SIZE; i++)
        ck_assert_double_eq(read[i], given[i]);
}

TCase *plan_tests(void)
{
    TCase *tests = case_with_subject("plans");
    tcase_add_test(tests, an_evaluation_is_one_plan);
    tcase_add_test(tests, other_inputs_leave_the_queue_alone);
    tcase_add_test(tests, the_same_values_change_nothing);
    tcase_add_loop_test(tests, overwriting_an_input_runs_the_queue_first, 0, 9);
    tcase_add_test(tests, partitions_of_a_buffer_are_independent);
    tcase_add_test(tests, a_long_queue_runs_in_pieces);
    tcase_add_test(tests, eigen_lists_are_copied);
    tcase_add_test(tests, the_second_of_a_pair_is_ignored);
    tcase_add_test(tests, row_sums_follow_combinations);
    tcase_add_test(tests, partials_read_back_normalised);
    return tests;
}
