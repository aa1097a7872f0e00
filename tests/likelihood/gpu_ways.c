/*
 * The GPU plugins' ways for large and for short work, forced on small shapes: lean instances, and
 * walks that stay. Neither may change a bit.
 */
#include "scenarios.h"

#include <string.h>

static const char *const ways[] = {"HMSX_GPU_LEAN", "HMSX_GPU_STAY"};

static bool is_on_gpu_plugin(const backend *target)
{
    return strncmp(target->device, "cuda", 4) == 0 || strncmp(target->device, "opencl", 6) == 0;
}

static void choose_ways(const char *way)
{
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        setenv(ways[i], way != NULL && strcmp(way, ways[i]) == 0 ? "yes" : "no", 1);
}

static void require_gpu_plugin(void)
{
    FOR_EACH_BACKEND (target) {
        if (is_on_gpu_plugin(target))
            return;
    }
    skip_test("there is no CUDA or OpenCL device");
}

static void assert_way_changes_no_bit(const char *way, scenario *script, const problem *task)
{
    FOR_EACH_BACKEND (target) {
        if (!is_on_gpu_plugin(target))
            continue;
        choose_ways(NULL);
        record *expected = play(script, task, target, 0);
        choose_ways(way);
        record *results = play(script, task, target, 0);
        assert_same_bits(target, results, expected);
        record_free(expected);
        record_free(results);
    }
}

static void record_root(record *results, const problem *task, hmsx_instance instance)
{
    double value;
    assert_ok(hmsx_root_log_likelihood(instance, 0, task->tree.root, &value));
    record_value(results, "the log-likelihood", value, 1);
}

/* Sets a branch in place, and computes at most so many of the nodes above it again. */
static void change_branch(rng *random, const problem *task, hmsx_instance instance, int32_t nodes)
{
    int32_t node = rng_below(random, task->tree.root);
    set_length(instance, node, rng_between(random, 0.01, 0.4));
    while (nodes-- > 0 && (node = task->tree.parents[node]) != HMSX_NONE)
        update_node(&task->tree, instance, node);
}

static void play_chain(const problem *task, hmsx_instance instance, record *results)
{
    rng random = {task->seed};
    assert_ok(problem_update(task, instance, 0));
    for (int step = 0; step < 60; step++) {
        change_branch(&random, task, instance, INT32_MAX);
        record_root(results, task, instance);
    }
    record_sites(results, task, instance, 0);
}

/* A buffer keeps its value, whatever becomes of the matrices, buffers and tips that gave it. */
static void play_overwritten_inputs(const problem *task, hmsx_instance instance, record *results)
{
    rng random = {task->seed};
    assert_ok(problem_update(task, instance, 0));
    for (int step = 0; step < 150; step++) {
        change_branch(&random, task, instance, rng_below(&random, 4));
        if (step == 100)
            assert_ok(tip_load(&task->tips[1], instance, 0));
        const int32_t inner = task->spec.tips + rng_below(&random, task->spec.tips - 1);
        record_partials(results, "partials", task, instance, inner);
        record_root(results, task, instance);
    }
}

static scenario *const scenarios[] = {
    play_chain,         play_overwritten_inputs, play_root,
    play_edges,         play_mixtures,           play_partitions,
    play_tree_gradient, play_preorder,           play_preorder_by_partition,
};

static const problem_spec shapes[] = {
    {30, 4, 13, 4, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
    {21, 4, 40, 1, TREE_LADDER, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_MIXED},
    {16, 4, 9, 2, TREE_BALANCED, MODEL_COMPLEX, DATA_SIMULATED, TIPS_AS_STATES},
};

START_TEST(a_way_changes_no_bit)
{
    require_gpu_plugin();
    problem task = problem_create(shapes[_i / COUNT_OF(ways)], 2100 + _i);
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        assert_way_changes_no_bit(ways[_i % COUNT_OF(ways)], scenarios[i], &task);
    problem_free(&task);
}
END_TEST

START_TEST(a_chain_matches_the_reference)
{
    require_gpu_plugin();
    choose_ways(ways[_i]);
    problem task = problem_create(shapes[0], 2200);
    assert_all_match_reference(play_chain, &task);
    assert_all_match_reference(play_overwritten_inputs, &task);
    problem_free(&task);
}
END_TEST

/* Its steps need several messages, which may part a line of noted values. */
START_TEST(a_lean_plan_may_take_several_messages)
{
    require_gpu_plugin();
    const problem_spec spec = {1500, 4, 3, 1, TREE_LADDER, .form = TIPS_AS_STATES};
    problem task = problem_create(spec, 2300);
    assert_way_changes_no_bit("HMSX_GPU_LEAN", play_tree_gradient, &task);
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("ways");
    tcase_add_loop_test(cases, a_way_changes_no_bit, 0, COUNT_OF(shapes) * COUNT_OF(ways));
    tcase_add_loop_test(cases, a_chain_matches_the_reference, 0, COUNT_OF(ways));
    tcase_add_test(cases, a_lean_plan_may_take_several_messages);
    Suite *suite = suite_create("gpu_ways");
    suite_add_tcase(suite, cases);
    return suite;
}
