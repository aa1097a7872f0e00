/*
 * With many states and few patterns, a back end may keep a matrix as the factors of its eigen
 * system. It must still act as if it had been multiplied out at once.
 */
#include "scenarios.h"

static const problem_spec specs[] = {
    {9, 12, 1, 1, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
    {90, 17, 1, 2, TREE_LADDER, MODEL_COMPLEX, DATA_RANDOM, TIPS_MIXED},
    {6, 26, 2, 3, TREE_BALANCED, MODEL_IRREVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {5, 63, 5, 1, TREE_RANDOM, MODEL_COMPLEX, DATA_SIMULATED, TIPS_AS_STATES},
    {4, 97, 8, 1, TREE_RANDOM, MODEL_COMPLEX, DATA_RANDOM, TIPS_AS_TIP_PARTIALS},
};

static void record_likelihood(record *results, const problem *task, hmsx_instance instance)
{
    double value;
    for (int32_t node = task->tree.tip_count; node <= task->tree.root; node++)
        update_node(&task->tree, instance, node);
    assert_ok(hmsx_root_log_likelihood(instance, 0, task->tree.root, &value));
    record_value(results, "log-likelihood", value, task->total_weight);
}

static void play_short_branches(const problem *task, hmsx_instance instance, record *results)
{
    for (int32_t node = 0; node < task->tree.root; node++)
        set_length(instance, node, node % 3 ? 1e-2 : 3);
    record_likelihood(results, task, instance);
}

/* Each matrix comes from an eigen system that is gone by the time that it is used. */
static void play_replaced_models(const problem *task, hmsx_instance instance, record *results)
{
    for (int32_t node = 0; node < task->tree.root; node++) {
        assert_ok(model_load_eigen_system(&task->models[node / 2 % PROBLEM_MODELS], instance, 0));
        set_length(instance, node, task->tree.lengths[node]);
    }
    assert_ok(model_load(&task->models[1], instance, 0));
    record_likelihood(results, task, instance);
}

static void play_combined_matrices(const problem *task, hmsx_instance instance, record *results)
{
    const int32_t spare = problem_spare_matrix(task);
    const hmsx_matrix_combination combinations[] = {
        {HMSX_MATRIX_PRODUCT, spare, 0, 1},
        {HMSX_MATRIX_TRANSPOSE, 0, 2, HMSX_NONE},
        {HMSX_MATRIX_SUM, 1, 3, spare},
    };
    assert_ok(problem_update_matrices(task, instance, 0));
    assert_ok(hmsx_combine_matrices(instance, combinations, COUNT_OF(combinations)));

    const size_t count = (size_t)task->spec.categories * task->spec.states * task->spec.states;
    double *values = NEW_ARRAY(double, count);
    for (int32_t matrix = 0; matrix < 4; matrix++) {
        assert_ok(hmsx_get_matrix(instance, matrix, values, count));
        record_values(results, "a matrix", values, count, 1);
    }
    free(values);
    record_likelihood(results, task, instance);
}

/* With its eigenvalues turned round, a system has negative entries, and each of them counts as 0.
 */
static void play_negative_rates(const problem *task, hmsx_instance instance, record *results)
{
    model turned = task->models[0];
    turned.real = NEW_ARRAY(double, turned.states);
    for (int32_t k = 0; k < turned.states; k++)
        turned.real[k] = task->models[0].real[k] * (turned.imaginary || k % 2 ? -1 : 1);
    assert_ok(model_load_eigen_system(&turned, instance, 0));
    assert_ok(problem_update_matrices(task, instance, 0));
    record_likelihood(results, task, instance);
    free(turned.real);
}

static void play_scaled_vectors(const problem *task, hmsx_instance instance, record *results)
{
    model scaled = task->models[0];
    const size_t count = (size_t)scaled.states * scaled.states;
    scaled.vectors = NEW_ARRAY(double, count);
    scaled.inverse = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++) {
        scaled.vectors[i] = task->models[0].vectors[i] * 0x1p880;
        scaled.inverse[i] = task->models[0].inverse[i] * 0x1p-880;
    }
    assert_ok(model_load_eigen_system(&scaled, instance, 0));
    assert_ok(problem_update_matrices(task, instance, 0));
    record_likelihood(results, task, instance);
    free(scaled.vectors);
    free(scaled.inverse);
}

static void play_negative_partials(const problem *task, hmsx_instance instance, record *results)
{
    const problem_spec *spec = &task->spec;
    const size_t count = (size_t)spec->categories * spec->patterns * spec->states;
    double *partials = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++)
        partials[i] = i % 2 ? -1 : 0.5;
    assert_ok(hmsx_set_partials(instance, 0, partials, count));
    assert_ok(problem_update(task, instance, 0));
    record_partials(results, "partials", task, instance, task->tree.parents[0]);
    free(partials);
}

static scenario *const scenarios[] = {
    play_root,
    play_edges,
    play_mixtures,
    play_partitions,
    play_tree_gradient,
    play_preorder,
    play_gradient_sums,
    play_short_branches,
    play_replaced_models,
    play_combined_matrices,
    play_negative_rates,
    play_negative_partials,
    play_scaled_vectors,
};

START_TEST(values_match_the_reference)
{
    problem task = problem_create(specs[_i], 1300 + _i);
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        assert_all_match_reference(scenarios[i], &task);
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("traits");
    tcase_add_loop_test(cases, values_match_the_reference, 0, COUNT_OF(specs));
    Suite *suite = suite_create("traits");
    suite_add_tcase(suite, cases);
    return suite;
}
