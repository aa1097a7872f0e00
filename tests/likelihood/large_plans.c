/* Plans that a GPU has to cut into several launches, and shapes at the edges of its kernels. */
#include "scenarios.h"

static const problem_spec shapes[] = {
    {5, 4, 330, 2, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_MIXED},
    {4, 17, 41, 3, TREE_RANDOM, MODEL_COMPLEX, DATA_RANDOM, TIPS_MIXED},
    {3, 61, 9, 1, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
};

static void play_on_shape(scenario *script, problem_spec spec)
{
    problem task = problem_create(spec, 1200 + spec.states);
    assert_all_match_reference(script, &task);
    problem_free(&task);
}

static hmsx_component root_of(const problem *task, int32_t slot)
{
    const int32_t buffer = problem_buffer(task, slot, task->tree.root);
    return (hmsx_component){buffer, HMSX_NONE, HMSX_NONE, HMSX_NONE, HMSX_NONE, slot, slot};
}

static void play_huge_mixture(const problem *task, hmsx_instance instance, record *results)
{
    enum { COMPONENTS = 500 };
    const int32_t spare = problem_spare_matrix(task);
    for (int32_t order = 0; order < 3; order++) {
        hmsx_matrix_update update = {.matrix = spare + order, .order = order, .length = 0.3};
        assert_ok(hmsx_update_matrices(instance, &update, 1));
    }
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        assert_ok(problem_update(task, instance, slot));

    hmsx_component components[COMPONENTS];
    for (int32_t k = 0; k < COMPONENTS; k++) {
        components[k] = root_of(task, k % PROBLEM_MODELS);
        components[k].child = k % task->spec.tips;
        components[k].matrix = spare;
        components[k].first_derivative = spare + 1;
        components[k].second_derivative = spare + 2;
    }
    hmsx_result result;
    assert_ok(hmsx_evaluate(instance, components, COMPONENTS, &result));
    record_value(results, "the log-likelihood", result.log_likelihood, task->total_weight);
    record_sites(results, task, instance, 2);
}

static void play_many_partitions(const problem *task, hmsx_instance instance, record *results)
{
    enum { PARTITIONS = 600 };
    rng random = {task->seed};
    scatter_patterns(&random, task, instance, PARTITIONS);
    update_partitions(task, instance, PARTITIONS);

    int32_t partitions[PARTITIONS];
    hmsx_component components[PARTITIONS];
    hmsx_result answers[PARTITIONS];
    for (int32_t k = 0; k < PARTITIONS; k++) {
        partitions[k] = k;
        components[k] = root_of(task, k % PROBLEM_MODELS);
        components[k].buffer = task->tree.root;
    }
    assert_ok(hmsx_evaluate_by_partition(instance, partitions, PARTITIONS, components, PARTITIONS,
                                         answers));
    for (int32_t k = 0; k < PARTITIONS; k++)
        record_value(results, "a partition's log-likelihood", answers[k].log_likelihood, 1);
    record_sites(results, task, instance, 0);
}

/* A device may send site values ahead for a client that reads them, and stop when it does not. */
static void play_rare_site_reads(const problem *task, hmsx_instance instance, record *results)
{
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        assert_ok(problem_update(task, instance, slot));
    int32_t slot = 0;
    for (int32_t gap = 1; gap <= 20; gap++) {
        for (int32_t k = 0; k < gap; k++) {
            slot = k == gap - 1 ? (slot + 1) % PROBLEM_MODELS : slot;
            const hmsx_component root = root_of(task, slot);
            assert_ok(hmsx_evaluate(instance, &root, 1, &(hmsx_result){0}));
        }
        record_sites(results, task, instance, 0);
    }
}

/* Every matrix is read back and set again, twice, before the tree is computed from them. */
static void play_given_matrices(const problem *task, hmsx_instance instance, record *results)
{
    const size_t count = (size_t)task->spec.categories * task->spec.states * task->spec.states;
    const int32_t nodes = task->tree.node_count;
    double *values = NEW_ARRAY(double, (count * nodes));
    assert_ok(problem_update_matrices(task, instance, 1));
    for (int32_t node = 0; node < nodes; node++)
        if (node != task->tree.root)
            assert_ok(hmsx_get_matrix(instance, problem_matrix(task, 1, node),
                                      values + node * count, count));

    for (int32_t node = 0; node < nodes; node++) {
        assert_ok(hmsx_set_matrix(instance, node, values, count, 1));
        assert_ok(hmsx_set_matrix(instance, node, values + node * count, count, 1));
    }
    for (int32_t k = 1, below = 0; k < task->spec.tips; k++) {
        const hmsx_operation join = {task->spec.tips + k - 1, below, k - 1, k, k};
        assert_ok(hmsx_update_partials(instance, &join, 1));
        below = join.destination;
    }
    record_partials(results, "partials", task, instance, nodes - 1);
    free(values);
}

static scenario *const scenarios[] = {play_huge_mixture, play_many_partitions, play_rare_site_reads,
                                      play_given_matrices};

START_TEST(plans_of_any_size)
{
    play_on_shape(scenarios[_i % COUNT_OF(scenarios)], shapes[_i / COUNT_OF(scenarios)]);
}
END_TEST

static const problem_spec many_categories[] = {
    {4, 4, 35, 16, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_MIXED},
    {4, 4, 35, 17, TREE_RANDOM, MODEL_COMPLEX, DATA_SIMULATED, TIPS_MIXED},
    {3, 5, 3, 600, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {3, 20, 11, 8, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {3, 20, 11, 9, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {5, 19, 21, 35, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {3, 50, 9, 10, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
};

START_TEST(more_categories_than_threads)
{
    play_on_shape(play_edges, many_categories[_i]);
    play_on_shape(play_preorder, many_categories[_i]);
    play_on_shape(play_given_matrices, many_categories[_i]);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("large plans");
    tcase_add_loop_test(cases, plans_of_any_size, 0, COUNT_OF(shapes) * COUNT_OF(scenarios));
    tcase_add_loop_test(cases, more_categories_than_threads, 0, COUNT_OF(many_categories));
    Suite *suite = suite_create("large_plans");
    suite_add_tcase(suite, cases);
    return suite;
}
