/*
 * A back end may put off the nodes that have most of the tips below them, and come down from the
 * root instead. Their buffers must still act as if they had been computed at once.
 */
#include "scenarios.h"

#include <string.h>

/* Each has patterns enough for two threads. */
static const problem_spec specs[] = {
    {14, 4, 1700, 4, TREE_LADDER, MODEL_COMPLEX, DATA_SIMULATED, TIPS_MIXED},
    {21, 4, 1600, 4, TREE_RANDOM, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_AS_STATES},
    {9, 20, 140, 1, TREE_LADDER, MODEL_IRREVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
};

enum { PARTITIONS = 3 };

static double at_root(const problem *task, hmsx_instance instance, int32_t slot)
{
    double value;
    const int32_t root = problem_buffer(task, slot, task->tree.root);
    assert_ok(hmsx_root_log_likelihood(instance, slot, root, &value));
    return value;
}

static void record_root(record *results, const problem *task, hmsx_instance instance, int32_t slot)
{
    record_value(results, "log-likelihood", at_root(task, instance, slot), task->total_weight);
    record_sites(results, task, instance, 0);
}

static void change_branch_in_place(const tree *phylogeny, hmsx_instance instance, int32_t node)
{
    set_length(instance, node, 0.02 * (node + 1));
    while ((node = phylogeny->parents[node]) != HMSX_NONE)
        update_node(phylogeny, instance, node);
}

static void play_changes_in_place(const problem *task, hmsx_instance instance, record *results)
{
    assert_ok(problem_update(task, instance, 0));
    const int32_t tip_edge = problem_spare_matrix(task);
    for (int32_t node = 0; node < task->tree.root; node += 3) {
        change_branch_in_place(&task->tree, instance, node);
        record_root(results, task, instance, 0);

        double value;
        set_length(instance, tip_edge, 0.1 + 0.1 * (node % 2));
        assert_ok(hmsx_edge_log_likelihood(instance, 0, task->tree.root, 1, tip_edge, &value));
        record_value(results, "across a tip's edge", value, task->total_weight);
    }
}

static void play_overwritten_inputs(const problem *task, hmsx_instance instance, record *results)
{
    const tree *phylogeny = &task->tree;
    assert_ok(problem_update(task, instance, 0));
    for (int32_t node = 0; node < phylogeny->root; node++) {
        set_length(instance, node, 2);
        const hmsx_operation cherry = {node, 0, 0, 1, 1};
        if (node >= phylogeny->tip_count)
            assert_ok(hmsx_update_partials(instance, &cherry, 1));
    }
    record_root(results, task, instance, 0);
    record_partials(results, "root partials", task, instance, phylogeny->root);
}

static void play_changing_frequencies(const problem *task, hmsx_instance instance, record *results)
{
    const size_t states = task->spec.states;
    const double factors[] = {1, 0.5, 0, 1e-3, 1e-20, 40, 1};
    double *frequencies = NEW_ARRAY(double, states);
    assert_ok(problem_update(task, instance, 0));
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        memcpy(frequencies, task->models[0].frequencies, states * sizeof *frequencies);
        frequencies[i % states] *= factors[i];
        assert_ok(hmsx_set_frequencies(instance, 0, frequencies, states));
        record_root(results, task, instance, 0);
    }
    free(frequencies);
}

/* Two buffers take turns, so that the tree grows far higher than there are buffers. */
static void play_endless_ladder(const problem *task, hmsx_instance instance, record *results)
{
    const tree *phylogeny = &task->tree;
    const int32_t turns[2] = {phylogeny->root, problem_buffer(task, 1, phylogeny->root)};
    assert_ok(problem_update(task, instance, 0));
    for (int32_t step = 0; step < 6 * phylogeny->node_count; step++) {
        const int32_t leaf = step % phylogeny->tip_count, below = turns[step % 2];
        const hmsx_operation operation = {turns[!(step % 2)], below, 0, step == 7 ? below : leaf,
                                          leaf};
        assert_ok(hmsx_update_partials(instance, &operation, 1));
    }
    record_root(results, task, instance, 0);
}

static scenario *const scenarios[] = {play_changes_in_place, play_overwritten_inputs,
                                      play_changing_frequencies, play_endless_ladder};

START_TEST(values_match_the_reference)
{
    problem_spec spec = specs[_i / COUNT_OF(scenarios)];
    spec.patterns = 3 * spec.states + 30;
    problem task = problem_create(spec, 1200 + _i);
    assert_all_match_reference(scenarios[_i % COUNT_OF(scenarios)], &task);
    problem_free(&task);
}
END_TEST

static void play_with_limits(const problem *task, hmsx_instance instance, record *results,
                             int32_t other_limit)
{
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        assert_ok(problem_update(task, instance, slot));
    for (int32_t node = 0; node < task->tree.root; node += 4) {
        change_branch_in_place(&task->tree, instance, node);
        assert_ok(hmsx_set_thread_limit(instance, node % 8 ? 1 : other_limit));
        for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
            record_root(results, task, instance, slot);
    }

    /* As an optimiser does. In time, a back end may turn to another order of the sum. */
    for (int attempt = 0; attempt < 16; attempt++) {
        double value;
        const int32_t edge = problem_spare_matrix(task);
        set_length(instance, edge, 0.01 * (attempt + 1));
        assert_ok(hmsx_edge_log_likelihood(instance, 0, task->tree.root, 0, edge, &value));
        record_sites(results, task, instance, 0);
        if (attempt % 5 == 0)
            assert_ok(hmsx_set_thread_limit(instance, attempt % 2 ? 1 : other_limit));
    }

    /* The last partition is large enough to be cut for two threads, and the second is empty. */
    int32_t *partitions = NEW_ARRAY(int32_t, task->spec.patterns);
    for (int32_t p = 0; p < task->spec.patterns; p++)
        partitions[p] = p % 8 ? PARTITIONS - 1 : 0;
    assert_ok(hmsx_set_pattern_partitions(instance, PARTITIONS, partitions, task->spec.patterns));
    free(partitions);
    update_partitions(task, instance, PARTITIONS);
    for (int turn = 0; turn < 3; turn++) {
        assert_ok(hmsx_set_thread_limit(instance, turn % 2 ? 1 : other_limit));
        record_root(results, task, instance, 0);
    }
    record_partials(results, "root partials", task, instance, task->tree.root);
}

static void play_alone(const problem *task, hmsx_instance instance, record *results)
{
    play_with_limits(task, instance, results, 1);
}

static void play_with_changing_limits(const problem *task, hmsx_instance instance, record *results)
{
    play_with_limits(task, instance, results, MANY_THREADS);
}

START_TEST(a_new_thread_limit_changes_no_bit)
{
    problem task = problem_create(specs[_i], 1250 + _i);
    assert_threads_change_no_bit(&task, play_alone, play_with_changing_limits);
    problem_free(&task);
}
END_TEST

static void play_plainly(const problem *task, hmsx_instance instance, record *results)
{
    assert_ok(problem_update(task, instance, 0));
    record_root(results, task, instance, 0);
}

static void play_after_reading(const problem *task, hmsx_instance instance, record *results)
{
    const problem_spec *spec = &task->spec;
    const size_t count = (size_t)spec->categories * spec->patterns * spec->states;
    double *partials = NEW_ARRAY(double, count);
    assert_ok(problem_update(task, instance, 0));
    for (int32_t node = task->tree.root; node >= 0; node--)
        assert_ok(hmsx_get_partials(instance, node, partials, count, NULL, 0));
    record_root(results, task, instance, 0);
    free(partials);
}

START_TEST(reading_partials_changes_no_bit)
{
    problem_spec spec = specs[_i];
    spec.patterns = 3 * spec.states + 30;
    problem task = problem_create(spec, 1260 + _i);
    FOR_EACH_BACKEND (target) {
        record *expected = play(play_plainly, &task, target, 0);
        record *results = play(play_after_reading, &task, target, 0);
        assert_same_bits(target, results, expected);
        record_free(expected);
        record_free(results);
    }
    problem_free(&task);
}
END_TEST

static uint64_t bytes_held(hmsx_instance instance)
{
    hmsx_details details = {.size = sizeof details};
    assert_ok(hmsx_get_details(instance, &details));
    return details.memory_bytes;
}

/* Each clade of a ladder is evaluated, after all of it, or only its top, has been computed again.
 */
START_TEST(memory_does_not_grow_with_the_square_of_a_ladder)
{
    const problem_spec spec = {400, 4, 100, 4, TREE_LADDER, .data = DATA_RANDOM};
    const backend cpu = {.device = "cpu"};
    problem task = problem_create(spec, 1270);
    hmsx_instance instance;
    assert_ok(problem_load(&task, &cpu, &instance));
    assert_ok(problem_update(&task, instance, 0));

    for (int32_t top = task.tree.root; top > spec.tips; top--) {
        for (int32_t node = _i ? spec.tips : top; node <= top; node++)
            update_node(&task.tree, instance, node);
        double value;
        assert_ok(hmsx_root_log_likelihood(instance, 0, top, &value));
    }
    const uint64_t dense_bytes =
        sizeof(double) * 2 * task.tree.node_count * spec.patterns * spec.categories * spec.states;
    ck_assert_uint_lt(bytes_held(instance), 5 * dense_bytes); /* The most that the plugin states. */
    assert_ok(hmsx_destroy(instance));
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("trunks");
    tcase_add_loop_test(cases, values_match_the_reference, 0,
                        COUNT_OF(specs) * COUNT_OF(scenarios));
    tcase_add_loop_test(cases, a_new_thread_limit_changes_no_bit, 0, COUNT_OF(specs));
    tcase_add_loop_test(cases, reading_partials_changes_no_bit, 0, COUNT_OF(specs));
    tcase_add_loop_test(cases, memory_does_not_grow_with_the_square_of_a_ladder, 0, 2);
    Suite *suite = suite_create("trunks");
    suite_add_tcase(suite, cases);
    return suite;
}
