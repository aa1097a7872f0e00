/* BASTA's densities and gradients against plain sums, and what its calls refuse. */
#include "libhmsx/beagle/libhmsbeagle/beagle.h"
#include "phylo/memory.h"
#include "tests/support/problems.h"
#include "tests/support/suite.h"
#include "tools/precision/basta/session.h"

#include <math.h>
#include <stdlib.h>

static session one;

static double session_log_density(session *self)
{
    double value;
    assert_ok(session_evaluate(self, &value));
    return value;
}

static problem draw_model(int demes, model_kind kind, uint64_t seed)
{
    return problem_create((problem_spec){2, demes, 1, 1, .kind = kind}, seed);
}

static void assert_near(const char *what, double value, long double expected, double tolerance)
{
    ck_assert_msg(fabsl(value - expected) <= tolerance * (1 + fabsl(expected)),
                  "%s is %.17g, not %.17Lg", what, value, expected);
}

/* Around the counts of vectors that have kernels of their own. */
static const int deme_counts[] = {2, 3, 4, 5, 9, 13, 20, 24, 25, 33};
static const char *const kernels[] = {NULL, "scalar"};

START_TEST(the_density_matches_plain_sums)
{
    rng random = {100 + _i};
    problem task = draw_model(deme_counts[_i], _i % (MODEL_COMPLEX + 1), 100 + _i);
    const genealogy dated = genealogy_draw(MOST_TIPS - _i % 4, task.models, &random);
    const long double expected = genealogy_log_density(&dated);
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        assert_ok(session_open(&one, &dated, task.models, kernels[k]));
        assert_near("the density", session_log_density(&one), expected, 1e-12);
        session_close(&one);
    }
    problem_free(&task);
}
END_TEST

static void assert_gradient_is_right(genealogy *dated, const model *migration)
{
    const int demes = dated->demes;
    double by_rates[MOST_DEMES * MOST_DEMES], by_inverse_sizes[MOST_DEMES];
    assert_ok(session_open(&one, dated, migration, NULL));
    const double before = session_log_density(&one);
    ck_assert_int_eq(basta_gradient(one.state, &one.pass, by_rates, by_inverse_sizes), 0);
    ck_assert_double_eq(session_log_density(&one), before);
    session_close(&one);

    const int stride = demes < 6 ? 1 : demes * demes / 5 + 1;
    for (int k = 0; k < demes * demes; k += stride)
        assert_near("a derivative by a rate", by_rates[k],
                    genealogy_slope(dated, &dated->rates[k], 1e-7L), 1e-7);
    for (int k = 0; k < demes; k += 1 + demes / 6)
        assert_near("a derivative by an inverse size", by_inverse_sizes[k],
                    genealogy_slope(dated, &dated->inverse_sizes[k], 1e-7L), 1e-7);
}

START_TEST(gradients_match_central_differences)
{
    rng random = {200 + _i};
    problem task = draw_model(deme_counts[_i], (_i + 1) % (MODEL_COMPLEX + 1), 200 + _i);
    genealogy dated = genealogy_draw(deme_counts[_i] < 10 ? 7 : 3, task.models, &random);
    assert_gradient_is_right(&dated, task.models);
    problem_free(&task);
}
END_TEST

/* ---- Demes in a row, with a rate of 1 between neighbours, or with none between any ---- */

static model stepping_stones(int demes, double rate)
{
    model self;
    struct phylo_error error;
    ck_assert(model_create(demes, 1, &self, &error));
    for (int i = 0; i < demes; i++) {
        self.real[i] = -2 * rate * (1 - cos(M_PI * i / demes));
        for (int j = 0; j < demes; j++) {
            const int neighbours = (i > 0) + (i < demes - 1);
            self.rate_matrix[i * demes + j] = rate * (i == j ? -neighbours : abs(i - j) == 1);
            self.vectors[i * demes + j] = self.inverse[j * demes + i] =
                sqrt((j == 0 ? 1.0 : 2.0) / demes) * cos(M_PI * j * (i + 0.5) / demes);
        }
    }
    return self;
}

/* Two tips at the ends of the row coalesce after so long. */
static genealogy from_both_ends(const model *migration, double length)
{
    genealogy dated = genealogy_draw(2, migration, &(rng){1});
    dated.tip_demes[0] = 0;
    dated.tip_demes[1] = migration->states - 1;
    dated.events[0].length = 0;
    dated.events[1].length = length;
    return dated;
}

static double density_from_both_ends(int demes, double rate, double length, long double *expected)
{
    model migration = stepping_stones(demes, rate);
    const genealogy dated = from_both_ends(&migration, length);
    *expected = genealogy_log_density(&dated);
    assert_ok(session_open(&one, &dated, &migration, NULL));
    const double value = session_log_density(&one);
    session_close(&one);
    model_free(&migration);
    return value;
}

START_TEST(a_tiny_chance_keeps_its_digits)
{
    long double expected;
    const double value = density_from_both_ends(12, 1, _i == 0 ? 1e-12 : 1e-26, &expected);
    ck_assert_double_lt(value, -300);
    assert_near("the density", value, expected, 1e-12);
}
END_TEST

START_TEST(a_chance_that_the_matrices_have_lost_is_nan)
{
    long double expected;
    ck_assert_double_nan(density_from_both_ends(MOST_DEMES, 1, 1e-12, &expected));
    ck_assert(isfinite(expected));
}
END_TEST

START_TEST(lineages_that_cannot_meet_have_no_density)
{
    long double expected;
    ck_assert_double_eq(density_from_both_ends(3, 0, 1, &expected), -INFINITY);
}
END_TEST

START_TEST(gradients_are_right_with_rates_of_zero)
{
    model migration = stepping_stones(5, 1);
    genealogy dated = genealogy_draw(5, &migration, &(rng){3});
    for (int k = 0; k < dated.event_count; k++)
        dated.events[k].length += 0.5;
    assert_gradient_is_right(&dated, &migration);
    model_free(&migration);
}
END_TEST

/* ---- Mistakes ---- */

static problem usual;
static genealogy usual_tree;

static void open_usual(void)
{
    usual = draw_model(3, MODEL_IRREVERSIBLE, 300);
    usual_tree = genealogy_draw(5, usual.models, &(rng){300});
    assert_ok(session_open(&one, &usual_tree, usual.models, NULL));
}

static void close_usual(void)
{
    session_close(&one);
    problem_free(&usual);
}

static void assert_pass_is_refused(const basta_pass *pass, int code)
{
    double values[9];
    ck_assert_int_eq(basta_update(one.state, pass), code);
    ck_assert_int_eq(basta_log_density(one.state, pass, values), code);
    ck_assert_int_eq(basta_gradient(one.state, pass, values, NULL), code);
}

static basta_operation *last_operation(void)
{
    return &one.operations[one.pass.operation_count - 1];
}

START_TEST(each_bad_index_is_refused_and_changes_nothing)
{
    enum { FIELDS = sizeof(basta_operation) / sizeof(int32_t) };
    const double expected = session_log_density(&one);
    const int32_t bad_indices[] = {INT32_MAX, MOST_ROWS, -1, INT32_MIN};
    for (size_t field = 0; field < FIELDS; field++) {
        int32_t *index = (int32_t *)last_operation() + field;
        const int32_t kept = *index;
        /* A negative second lineage means that there is none. */
        for (size_t k = 0; k < (index == &last_operation()->second ? 2 : 4); k++) {
            *index = bad_indices[k];
            assert_pass_is_refused(&one.pass, BEAGLE_ERROR_OUT_OF_RANGE);
        }
        *index = kept;
    }

    int *const numbers[] = {&one.pass.sizes,
                            &one.pass.list,
                            &one.starts[1],
                            &one.operations[0].first,
                            &one.operations[0].first_matrix,
                            &one.operations[0].interval};
    for (size_t k = 0; k < 2 * COUNT_OF(numbers); k++) {
        const int kept = *numbers[k / 2];
        *numbers[k / 2] = k % 2 ? -1 : MOST_ROWS;
        assert_pass_is_refused(&one.pass, BEAGLE_ERROR_OUT_OF_RANGE);
        *numbers[k / 2] = kept;
    }
    double value;
    ck_assert_int_eq(basta_log_density(one.state, &one.pass, &value), 0);
    ck_assert_double_eq(value, expected);
}
END_TEST

START_TEST(an_operation_may_not_overwrite_its_inputs)
{
    int32_t *const written[] = {&last_operation()->destination, &last_operation()->first_end,
                                &last_operation()->second_end};
    session_log_density(&one);
    *written[_i] = last_operation()->second;
    assert_pass_is_refused(&one.pass, BEAGLE_ERROR_OUT_OF_RANGE);
}
END_TEST

START_TEST(a_gradient_needs_every_row_kept)
{
    last_operation()->destination = one.operations[0].destination;
    ck_assert_int_eq(basta_update(one.state, &one.pass), 0);
    ck_assert_int_eq(basta_gradient(one.state, &one.pass, (double[9]){0}, NULL),
                     BEAGLE_ERROR_OUT_OF_RANGE);
}
END_TEST

START_TEST(what_was_never_set_is_an_error)
{
    double values[9];
    ck_assert_int_eq(basta_log_density(one.state, &one.pass, values), BEAGLE_ERROR_GENERAL);
    session_log_density(&one);
    basta_pass without_sizes = one.pass;
    without_sizes.sizes = 1;
    assert_pass_is_refused(&without_sizes, BEAGLE_ERROR_GENERAL);

    if (_i == 0)
        one.operations[0].first = MOST_ROWS - 1;
    else
        one.operations[0].first_matrix = MOST_INTERVALS - 1;
    ck_assert_int_eq(basta_update(one.state, &one.pass), 0);
    ck_assert_int_eq(basta_log_density(one.state, &one.pass, values), BEAGLE_ERROR_GENERAL);
    ck_assert_int_eq(basta_get_row(one.state, "a test", last_operation()->destination, values),
                     BEAGLE_ERROR_GENERAL);
}
END_TEST

START_TEST(what_is_not_finite_gives_nan)
{
    if (_i == 0)
        basta_note_sizes(one.state, 0, (const double[]){1, -1, 1});
    else if (_i == 1)
        one.lengths[2] = -1;
    else
        assert_ok(hmsx_update_matrices(one.instance, &(hmsx_matrix_update){.length = NAN}, 1));
    ck_assert_double_nan(session_log_density(&one));
    double by_rates[9];
    ck_assert_int_eq(basta_gradient(one.state, &one.pass, by_rates, NULL), 0);
    ck_assert_double_nan(by_rates[1]);
}
END_TEST

START_TEST(a_matrix_from_elsewhere_has_no_gradient_by_rates)
{
    const double mixing[9] = {.5, .2, .3, .3, .5, .2, .2, .3, .5};
    assert_ok(hmsx_set_matrix(one.instance, 1, mixing, 9, 1));
    ck_assert(isfinite(session_log_density(&one)));
    double by_rates[9], by_inverse_sizes[3];
    ck_assert_int_eq(basta_gradient(one.state, &one.pass, by_rates, by_inverse_sizes), 0);
    ck_assert_double_nan(by_rates[0]);
    ck_assert(isfinite(by_inverse_sizes[0]));
}
END_TEST

Suite *test_suite(void)
{
    TCase *numbers = tcase_create("numbers");
    tcase_add_loop_test(numbers, the_density_matches_plain_sums, 0, COUNT_OF(deme_counts));
    tcase_add_loop_test(numbers, gradients_match_central_differences, 0, COUNT_OF(deme_counts));
    tcase_add_loop_test(numbers, a_tiny_chance_keeps_its_digits, 0, 2);
    tcase_add_test(numbers, a_chance_that_the_matrices_have_lost_is_nan);
    tcase_add_test(numbers, lineages_that_cannot_meet_have_no_density);
    tcase_add_test(numbers, gradients_are_right_with_rates_of_zero);

    TCase *mistakes = tcase_create("mistakes");
    tcase_add_checked_fixture(mistakes, open_usual, close_usual);
    tcase_add_test(mistakes, each_bad_index_is_refused_and_changes_nothing);
    tcase_add_loop_test(mistakes, an_operation_may_not_overwrite_its_inputs, 0, 3);
    tcase_add_test(mistakes, a_gradient_needs_every_row_kept);
    tcase_add_loop_test(mistakes, what_was_never_set_is_an_error, 0, 2);
    tcase_add_loop_test(mistakes, what_is_not_finite_gives_nan, 0, 3);
    tcase_add_test(mistakes, a_matrix_from_elsewhere_has_no_gradient_by_rates);

    Suite *suite = suite_create("basta");
    suite_add_tcase(suite, numbers);
    suite_add_tcase(suite, mistakes);
    return suite;
}
