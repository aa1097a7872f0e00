/* Transition matrices on every back end, against series and closed forms, by absolute error. */
#include "compare.h"
#include "series.h"

#include <math.h>

static const int32_t state_counts[] = {2, 3, 4, 5, 8, 11};

static problem small_problem(int32_t states, model_kind kind)
{
    problem_spec spec = {.tips = 2, .states = states, .patterns = 1, .categories = 3, .kind = kind};
    return problem_create(spec, 10 * (uint64_t)states + kind);
}

static void assert_category(const backend *target, const problem *task, hmsx_instance instance,
                            int32_t matrix, size_t category, const double *expected)
{
    size_t entries = (size_t)task->spec.states * task->spec.states;
    size_t count = entries * task->spec.categories;
    double *values = NEW_ARRAY(double, count);
    assert_ok(hmsx_get_matrix(instance, matrix, values, count));
    for (size_t i = 0; i < entries; i++)
        assert_close(target, "an entry", values[category * entries + i], expected[i], 0.1);
    free(values);
}

static void assert_series(const backend *target, const problem *task, hmsx_instance instance,
                          hmsx_matrix_update update)
{
    for (int32_t c = 0; c < task->spec.categories; c++) {
        double rate = update.rates == HMSX_NONE ? 1 : task->models[update.rates].rates[c];
        double *expected =
            series_matrix(&task->models[update.eigen], rate, update.length, update.order);
        assert_category(target, task, instance, update.matrix, c, expected);
        free(expected);
    }
}

START_TEST(probabilities_and_derivatives_match_the_series)
{
    static const hmsx_matrix_update updates[] = {
        {0, 0, 0, 0, 0.3},  {1, 0, 0, 1, 0.3}, {2, 0, 0, 2, 0.3},         {3, 1, 0, 0, 0},
        {4, 1, 1, 0, 1e-9}, {5, 1, 1, 1, 0},   {6, 0, HMSX_NONE, 0, 0.9},
    };
    for (model_kind kind = MODEL_REVERSIBLE; kind <= MODEL_COMPLEX; kind++) {
        problem task = small_problem(state_counts[_i], kind);
        FOR_EACH_BACKEND (target) {
            hmsx_instance instance;
            assert_ok(problem_load(&task, target, &instance));
            assert_ok(hmsx_update_matrices(instance, updates, COUNT_OF(updates)));
            for (size_t u = 0; u < COUNT_OF(updates); u++)
                assert_series(target, &task, instance, updates[u]);
            assert_ok(hmsx_destroy(instance));
        }
        problem_free(&task);
    }
}
END_TEST

START_TEST(each_category_can_have_its_own_model)
{
    static const int32_t eigens[] = {1, 0, 1};
    problem task = small_problem(state_counts[_i], MODEL_COMPLEX);
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        hmsx_matrix_update update = {.matrix = 2, .length = 0.4};
        assert_ok(hmsx_update_matrices_by_category(instance, eigens, 3, &update, 1));
        for (size_t c = 0; c < COUNT_OF(eigens); c++) {
            double *expected =
                series_matrix(&task.models[eigens[c]], task.models[0].rates[c], update.length, 0);
            assert_category(target, &task, instance, update.matrix, c, expected);
            free(expected);
        }
        assert_ok(hmsx_destroy(instance));
    }
    problem_free(&task);
}
END_TEST

/** Matrices 2, 3 and 4 hold the product and the sum of two models' matrices, and a transpose. */
static void assert_combinations(const backend *target, const problem *task, hmsx_instance instance,
                                size_t category, double length)
{
    size_t states = task->spec.states;
    double rate = task->models[0].rates[category];
    double *first = series_matrix(&task->models[0], rate, length, 0);
    double *second = series_matrix(&task->models[1], rate, length, 0);
    double *product = NEW_ARRAY(double, (states * states));
    double *sum = NEW_ARRAY(double, (states * states));
    double *transpose = NEW_ARRAY(double, (states * states));
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            for (size_t k = 0; k < states; k++)
                product[i * states + j] += first[i * states + k] * second[k * states + j];
            sum[i * states + j] = first[i * states + j] + second[i * states + j];
            transpose[j * states + i] = product[i * states + j];
        }
    }
    assert_category(target, task, instance, 2, category, product);
    assert_category(target, task, instance, 3, category, sum);
    assert_category(target, task, instance, 4, category, transpose);
    free(first);
    free(second);
    free(product);
    free(sum);
    free(transpose);
}

START_TEST(matrices_combine)
{
    const double length = 0.35;
    const hmsx_matrix_update updates[] = {{0, 0, 0, 0, length}, {1, 1, 0, 0, length}};
    static const hmsx_matrix_combination combinations[] = {
        {HMSX_MATRIX_PRODUCT, 2, 0, 1},
        {HMSX_MATRIX_SUM, 3, 0, 1},
        {HMSX_MATRIX_TRANSPOSE, 4, 2, HMSX_NONE},
        {HMSX_MATRIX_PRODUCT, 5, 0, 0},
    };
    problem task = small_problem(state_counts[_i], MODEL_COMPLEX);
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        assert_ok(hmsx_update_matrices(instance, updates, COUNT_OF(updates)));
        assert_ok(hmsx_combine_matrices(instance, combinations, COUNT_OF(combinations)));
        for (int32_t c = 0; c < task.spec.categories; c++)
            assert_combinations(target, &task, instance, c, length);
        assert_series(target, &task, instance, (hmsx_matrix_update){5, 0, 0, 0, 2 * length});
        assert_ok(hmsx_destroy(instance));
    }
    problem_free(&task);
}
END_TEST

START_TEST(a_matrix_reads_back_as_it_was_set)
{
    problem task = small_problem(state_counts[_i], MODEL_IRREVERSIBLE);
    for (int32_t c = 0; c < task.spec.categories; c++)
        task.models[0].rates[c] = 1;
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        assert_ok(model_load_rate_matrix(&task.models[0], instance, 1));
        assert_category(target, &task, instance, 1, 2, task.models[0].rate_matrix);
        assert_ok(hmsx_destroy(instance));
    }
    problem_free(&task);
}
END_TEST

START_TEST(probabilities_are_never_negative)
{
    problem task = small_problem(state_counts[_i], MODEL_IRREVERSIBLE);
    size_t count = (size_t)task.spec.categories * task.spec.states * task.spec.states;
    double *values = NEW_ARRAY(double, count);
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        assert_ok(hmsx_update_matrices(instance, &(hmsx_matrix_update){.length = 1e-20}, 1));
        assert_ok(hmsx_get_matrix(instance, 0, values, count));
        for (size_t i = 0; i < count; i++)
            if (!(values[i] >= 0))
                ck_abort_msg("%s: entry %zu is %g", target->name, i, values[i]);
        assert_ok(hmsx_destroy(instance));
    }
    free(values);
    problem_free(&task);
}
END_TEST

/** A chain that only steps from state i to i + 1, around a circle. Its eigenvectors are waves. */
static void make_cyclic(model *process)
{
    size_t states = process->states;
    for (size_t k = 0; k < states; k++) {
        size_t harmonic = (k + 1) / 2;
        double angle = 2 * M_PI * (double)harmonic / (double)states;
        bool is_real = harmonic == 0 || 2 * harmonic == states;
        bool is_sine = !is_real && k % 2 == 0;
        process->real[k] = cos(angle) - 1;
        process->imaginary[k] = is_real || is_sine ? 0 : sin(angle);
        for (size_t i = 0; i < states; i++) {
            double wave = is_sine ? sin(angle * (double)i) : cos(angle * (double)i);
            process->vectors[i * states + k] = wave;
            process->inverse[k * states + i] = (is_real ? 1 : 2) * wave / (double)states;
        }
    }
}

/* The number of steps is a Poisson variable. */
START_TEST(a_cyclic_chain_counts_its_steps)
{
    const double length = 1.7;
    size_t states = state_counts[_i];
    problem task = small_problem(state_counts[_i], MODEL_COMPLEX);
    make_cyclic(&task.models[0]);

    double *expected = NEW_ARRAY(double, (states * states));
    double probability = exp(-length);
    for (size_t steps = 0; steps < 60; steps++) {
        for (size_t i = 0; i < states; i++)
            expected[i * states + (i + steps) % states] += probability;
        probability *= length / (double)(steps + 1);
    }

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        hmsx_matrix_update update = {.rates = HMSX_NONE, .length = length};
        assert_ok(hmsx_update_matrices(instance, &update, 1));
        assert_category(target, &task, instance, 0, 1, expected);
        assert_ok(hmsx_destroy(instance));
    }
    free(expected);
    problem_free(&task);
}
END_TEST

/** All changes are equally likely. The eigenvectors, of Hadamard's matrix, have no rounding. */
static void make_uniform(model *process)
{
    size_t states = process->states;
    for (size_t k = 0; k < states; k++) {
        process->real[k] = k == 0 ? 0 : -1;
        for (size_t i = 0; i < states; i++) {
            double sign = __builtin_parityl(i & k) ? -1 : 1;
            process->vectors[i * states + k] = sign;
            process->inverse[k * states + i] = sign / (double)states;
        }
    }
}

/* BEAST X's own tests hold a gradient to 1e-12, which cancellation on short branches would miss. */
START_TEST(short_branches_keep_the_digits_of_small_entries)
{
    static const double lengths[] = {1e-6, 1e-5, 1e-3, 0.12, 0.13};
    problem task = small_problem(2 << _i, MODEL_REVERSIBLE);
    make_uniform(&task.models[0]);
    size_t count = (size_t)task.spec.categories * task.spec.states * task.spec.states;
    double *values = NEW_ARRAY(double, count);
    FOR_EACH_BACKEND (target) {
        double tolerance = target->precision == HMSX_SINGLE ? 1e-7 : 1e-13;
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        for (size_t k = 0; k < COUNT_OF(lengths); k++) {
            hmsx_matrix_update update = {.rates = HMSX_NONE, .length = lengths[k]};
            assert_ok(hmsx_update_matrices(instance, &update, 1));
            assert_ok(hmsx_get_matrix(instance, 0, values, count));
            double expected = -expm1(-lengths[k]) / task.spec.states;
            if (!(fabs(values[1] / expected - 1) <= tolerance))
                ck_abort_msg("%s: %.17g for %.17g", target->name, values[1], expected);
        }
        assert_ok(hmsx_destroy(instance));
    }
    free(values);
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    const int sizes = COUNT_OF(state_counts);
    TCase *cases = tcase_create("matrices");
    tcase_add_loop_test(cases, probabilities_and_derivatives_match_the_series, 0, sizes);
    tcase_add_loop_test(cases, each_category_can_have_its_own_model, 0, sizes);
    tcase_add_loop_test(cases, matrices_combine, 0, sizes);
    tcase_add_loop_test(cases, a_matrix_reads_back_as_it_was_set, 0, sizes);
    tcase_add_loop_test(cases, probabilities_are_never_negative, 0, sizes);
    tcase_add_loop_test(cases, a_cyclic_chain_counts_its_steps, 0, sizes);
    tcase_add_loop_test(cases, short_branches_keep_the_digits_of_small_entries, 0, 3);
    Suite *suite = suite_create("matrices");
    suite_add_tcase(suite, cases);
    return suite;
}
