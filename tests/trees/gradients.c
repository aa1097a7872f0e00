/* Gradients by the model: the reference against its own differences, and all others against it. */
#include "common/magnitude.h"
#include "trees.h"

#include <math.h>

static double value_at(study *task, hmsx_instance instance, double *parameter, double offset)
{
    const double kept = *parameter;
    *parameter = kept + offset;
    assert_ok(study_set_models(task, instance));
    const double value = study_log_likelihood(task, instance);
    *parameter = kept;
    return value;
}

static double central_difference(study *task, hmsx_instance instance, double *parameter,
                                 double step)
{
    return (value_at(task, instance, parameter, step) -
            value_at(task, instance, parameter, -step)) /
           (2 * step);
}

/* Two steps cancel the leading error. A category's rate or a length cannot go below 0. */
static double difference(study *task, hmsx_instance instance, double *parameter,
                         bool may_be_negative)
{
    const double step = *parameter != 0 ? 1e-5 * fabs(*parameter) : 1e-7;
    if (*parameter != 0 || may_be_negative)
        return (4 * central_difference(task, instance, parameter, step) -
                central_difference(task, instance, parameter, 2 * step)) /
               3;
    return (4 * value_at(task, instance, parameter, step) -
            3 * value_at(task, instance, parameter, 0) -
            value_at(task, instance, parameter, 2 * step)) /
           (2 * step);
}

static void assert_differences(study *task, hmsx_instance instance, const char *what,
                               double *parameters, const double *found, size_t count)
{
    const bool may_be_negative = parameters != task->rates && parameters != task->lengths;
    const double scale = fmax(1, largest_magnitude(found, count));
    for (size_t k = 0; k < count; k += 1 + count / 40) {
        const double expected = difference(task, instance, &parameters[k], may_be_negative);
        ck_assert_msg(fabs(found[k] - expected) <= 1e-6 * scale,
                      "the derivative by %s[%zu] is %.12g, but the difference %.12g", what, k,
                      found[k], expected);
    }
}

static const study_spec small_specs[] = {
    {6, 4, 12, 4, .kind = RATES_DENSE},
    {6, 4, 12, 2, .kind = RATES_EQUAL, .most_children = 4},
    {5, 6, 10, 2, .kind = RATES_STEPWISE, .length = 1.5},
    {5, 4, 10, 1, .kind = RATES_DEFECTIVE, .length = 1},
    {6, 3, 12, 2, .kind = RATES_LEAKING},
    {6, 5, 12, 3, .kind = RATES_DENSE, .is_mixture = true, .most_children = 3},
    {7, 4, 12, 3, .kind = RATES_DENSE, .has_invariant_sites = true, .has_idle_category = true},
    {4, 4, 8, 2, .kind = RATES_DENSE, .length = 40},
    {4, 3, 8, 2, .kind = RATES_LEAKING, .length = 25},
    {4, 20, 6, 2, .kind = RATES_DENSE},
    {1, 3, 4, 2, .kind = RATES_DENSE},
};

START_TEST(the_references_gradients_match_central_differences)
{
    study task = study_draw(small_specs[_i], 200 + _i);
    const hmsx_instance instance = study_open(&task, &reference_backend);
    double value;
    hmsx_gradients found = study_gradients(&task, instance, &value);
    ck_assert_double_eq(value, study_log_likelihood(&task, instance));
    assert_differences(&task, instance, "lengths", task.lengths, found.lengths, found.length_count);
    assert_differences(&task, instance, "rates", task.rates, found.category_rates,
                       found.category_rate_count);
    assert_differences(&task, instance, "weights", task.weights, found.category_weights,
                       found.category_weight_count);
    assert_differences(&task, instance, "frequencies", task.frequencies, found.frequencies,
                       found.frequency_count);
    assert_differences(&task, instance, "q", task.q, found.rate_matrix, found.rate_matrix_count);
    gradients_free(&found);
    assert_ok(hmsx_destroy(instance));
    study_free(&task);
}
END_TEST

/* Each is a sum over sites, whose terms may cancel. */
static void assert_array_close(const backend *target, const char *what, const double *found,
                               const double *expected, size_t count, double sites)
{
    const double scale = sites + largest_magnitude(expected, count);
    for (size_t k = 0; k < count; k++)
        assert_close(target, what, found[k], expected[k], scale);
}

static void assert_gradients_close(const backend *target, const hmsx_gradients *found,
                                   const hmsx_gradients *expected, double sites)
{
    assert_array_close(target, "a derivative by a length", found->lengths, expected->lengths,
                       found->length_count, sites);
    assert_array_close(target, "a derivative by Q", found->rate_matrix, expected->rate_matrix,
                       found->rate_matrix_count, sites);
    assert_array_close(target, "a derivative by a frequency", found->frequencies,
                       expected->frequencies, found->frequency_count, sites);
    assert_array_close(target, "a derivative by a rate", found->category_rates,
                       expected->category_rates, found->category_rate_count, sites);
    assert_array_close(target, "a derivative by a weight", found->category_weights,
                       expected->category_weights, found->category_weight_count, sites);
}

static void assert_backends_match_reference(study_spec spec, uint64_t seed)
{
    study task = study_draw(spec, seed);
    hmsx_instance instance = study_open(&task, &reference_backend);
    double expected_value, value;
    hmsx_gradients expected = study_gradients(&task, instance, &expected_value);
    assert_ok(hmsx_destroy(instance));

    FOR_EACH_BACKEND (target) {
        instance = study_open(&task, target);
        hmsx_gradients found = study_gradients(&task, instance, &value);
        assert_close(target, "the log-likelihood", value, expected_value, 1);
        assert_gradients_close(target, &found, &expected, spec.patterns);

        assert_ok(hmsx_tree_gradient(instance, 0, task.parents, task.lengths, task.node_count,
                                     &value, found.lengths));
        assert_array_close(target, "a derivative of hmsx_tree_gradient", found.lengths,
                           expected.lengths, task.node_count, spec.patterns);
        gradients_free(&found);
        assert_ok(hmsx_destroy(instance));
    }
    gradients_free(&expected);
    study_free(&task);
}

START_TEST(small_gradients_match_the_reference)
{
    assert_backends_match_reference(small_specs[_i], 200 + _i);
}
END_TEST

static const study_spec large_specs[] = {
    {20, 4, 900, 4, .kind = RATES_DENSE},
    {20, 4, 300, 8, .kind = RATES_DENSE, .is_mixture = true, .most_children = 3},
    {12, 4, 300, 3, .kind = RATES_LEAKING},
    {600, 4, 24, 4, .kind = RATES_DENSE, .has_invariant_sites = true},
    {400, 4, 50, 2, .kind = RATES_EQUAL, .has_idle_category = true},
    {60, 4, 40, 2, .kind = RATES_DENSE, .most_children = 60, .length = 0.001},
    {10, 20, 120, 12, .kind = RATES_DENSE, .is_mixture = true},
    {150, 18, 20, 1, .kind = RATES_DENSE},
    {6, 61, 40, 1, .kind = RATES_DENSE},
};

START_TEST(large_gradients_match_the_reference)
{
    assert_backends_match_reference(large_specs[_i], 300 + _i);
}
END_TEST

START_TEST(an_eigen_system_has_the_gradients_of_its_rate_matrix)
{
    const problem_spec spec = {9, 5, 30, 3, .kind = (model_kind)_i, .form = TIPS_MIXED};
    problem task = problem_create(spec, 7);
    const struct tree *shape = &task.tree;
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(problem_load(&task, target, &instance));
        double by_rates[2][25], value;
        for (int is_direct = 0; is_direct < 2; is_direct++) {
            if (is_direct)
                assert_ok(hmsx_set_rate_matrix(instance, 0, task.models[0].rate_matrix, 25));
            const hmsx_gradients wanted = {sizeof wanted, .rate_matrix = by_rates[is_direct],
                                           .rate_matrix_count = 25};
            assert_ok(hmsx_tree_model_gradient(instance, 0, shape->parents, shape->lengths,
                                               shape->node_count, &value, &wanted));
        }
        assert_array_close(target, "a derivative by Q", by_rates[0], by_rates[1], 25, 30);
        assert_ok(hmsx_destroy(instance));
    }
    problem_free(&task);
}
END_TEST

START_TEST(neither_threads_nor_partitions_change_the_gradients)
{
    study task =
        study_draw((study_spec){16, 4, 3000, 4, .kind = RATES_DENSE, .is_mixture = true}, 9);
    int32_t partitions[3000];
    for (size_t p = 0; p < COUNT_OF(partitions); p++)
        partitions[p] = (int32_t)(p % 3);
    const backend cpu = {"cpu", .name = "cpu"};
    const hmsx_instance instance = study_open(&task, &cpu);
    double value;
    hmsx_gradients together = study_gradients(&task, instance, &value);
    assert_ok(hmsx_set_thread_limit(instance, 1));
    hmsx_gradients alone = study_gradients(&task, instance, &value);
    ck_assert_mem_eq(alone.rate_matrix, together.rate_matrix,
                     alone.rate_matrix_count * sizeof(double));

    assert_ok(hmsx_set_pattern_partitions(instance, 4, partitions, COUNT_OF(partitions)));
    hmsx_gradients parted = study_gradients(&task, instance, &value);
    assert_gradients_close(&cpu, &parted, &alone, 3000);
    gradients_free(&together);
    gradients_free(&alone);
    gradients_free(&parted);
    assert_ok(hmsx_destroy(instance));
    study_free(&task);
}
END_TEST

void add_gradient_tests(Suite *suite)
{
    TCase *tests = tcase_create("gradients");
    tcase_add_loop_test(tests, the_references_gradients_match_central_differences, 0,
                        COUNT_OF(small_specs));
    tcase_add_loop_test(tests, small_gradients_match_the_reference, 0, COUNT_OF(small_specs));
    tcase_add_loop_test(tests, large_gradients_match_the_reference, 0, COUNT_OF(large_specs));
    tcase_add_loop_test(tests, an_eigen_system_has_the_gradients_of_its_rate_matrix, 0, 3);
    tcase_add_test(tests, neither_threads_nor_partitions_change_the_gradients);
    suite_add_tcase(suite, tests);
}
