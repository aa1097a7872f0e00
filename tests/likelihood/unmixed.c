/*
 * Ladders whose edges do not mix the states, so that one state's entry shrinks from tip to tip.
 * Pruning from the tips up gets each of these right, and so must any other order of the sum.
 */
#include "scenarios.h"

enum { TIPS = 900, TOP_TIPS = 300, PATTERNS = 8, CATEGORIES = 2 };

static double symmetric_vectors[] = {1, 1, 1, -1}, symmetric_inverse[] = {0.5, 0.5, 0.5, -0.5};
static double symmetric_values[] = {0, -2};
static const model symmetric = {2, .vectors = symmetric_vectors, .inverse = symmetric_inverse,
                                .real = symmetric_values};

static double one_way_vectors[] = {1, 1, 0, 1}, one_way_inverse[] = {1, -1, 0, 1};
static double one_way_values[] = {-1, 0};
static const model one_way = {2, .vectors = one_way_vectors, .inverse = one_way_inverse,
                              .real = one_way_values};

static void set_branches(const problem *task, hmsx_instance instance, const model *process,
                         const double rates[CATEGORIES], double tip_length, double inner_length)
{
    assert_ok(model_load_eigen_system(process, instance, 0));
    assert_ok(hmsx_set_category_rates(instance, 0, rates, CATEGORIES));
    for (int32_t node = 0; node < task->tree.root; node++)
        set_length(instance, node, node < task->spec.tips ? tip_length : inner_length);
}

/* The tips from `first_of_top` on have state 1, and the others 0, but for a chance of `doubt`. */
static void set_tips(const problem *task, hmsx_instance instance, int32_t first_of_top,
                     double doubt)
{
    const size_t count = 2 * (size_t)task->spec.patterns;
    double *partials = NEW_ARRAY(double, count);
    for (int32_t leaf = 0; leaf < task->spec.tips; leaf++) {
        for (size_t i = 0; i < count; i++)
            partials[i] = i % 2 == (leaf >= first_of_top) ? 1 : doubt;
        assert_ok(hmsx_set_tip_partials(instance, leaf, partials, count));
    }
    free(partials);
}

static void record_root(const problem *task, hmsx_instance instance, record *results)
{
    double value;
    assert_ok(hmsx_root_log_likelihood(instance, 0, task->tree.root, &value));
    record_value(results, "log-likelihood", value, task->total_weight);
}

static void record_divided_ladder(const problem *task, hmsx_instance instance, double doubt,
                                  record *results)
{
    set_tips(task, instance, TIPS - TOP_TIPS, doubt);
    for (int32_t node = TIPS; node <= task->tree.root; node++)
        update_node(&task->tree, instance, node);
    record_root(task, instance, results);
}

static void play_polytomy(const problem *task, hmsx_instance instance, record *results)
{
    set_branches(task, instance, &symmetric, (const double[]){1, 1}, 1e-3, 0);
    record_divided_ladder(task, instance, 0, results);
}

static void play_one_way_change(const problem *task, hmsx_instance instance, record *results)
{
    set_branches(task, instance, &one_way, (const double[]){1, 1}, 1e-3, 1e-3);
    record_divided_ladder(task, instance, 0, results);
}

static void play_one_way_category(const problem *task, hmsx_instance instance, record *results)
{
    const double given[] = {0.999, 0.001, 0, 1, 0.9, 0.1, 0.1, 0.9};
    assert_ok(hmsx_set_category_weights(instance, 0, (const double[]){1, 0}, CATEGORIES));
    for (int32_t node = 0; node < task->tree.root; node++)
        assert_ok(hmsx_set_matrix(instance, node, given, COUNT_OF(given), 1));
    record_divided_ladder(task, instance, 0, results);
}

static void play_invariant_sites_with_errors(const problem *task, hmsx_instance instance,
                                             record *results)
{
    set_branches(task, instance, &symmetric, (const double[]){0, 2}, 1, 1);
    assert_ok(hmsx_set_category_weights(instance, 0, (const double[]){1, 0}, CATEGORIES));
    record_divided_ladder(task, instance, 1e-3, results);
}

static scenario *const scenarios[] = {play_polytomy, play_one_way_change, play_one_way_category,
                                      play_invariant_sites_with_errors};

START_TEST(no_state_is_lost)
{
    problem task =
        problem_create((problem_spec){TIPS, 2, PATTERNS, CATEGORIES, .shape = TREE_LADDER}, 1400);
    assert_all_match_reference(scenarios[_i], &task);
    problem_free(&task);
}
END_TEST

/* The lead of the first tips takes the other state to the very end of a float's range. */
static void play_narrow_escape(const problem *task, hmsx_instance instance, record *results,
                               int32_t later_limit)
{
    const int32_t lead = task->spec.tips / 3;
    assert_ok(hmsx_set_thread_limit(instance, MANY_THREADS));
    set_branches(task, instance, &symmetric, (const double[]){1, 1}, 1e-3, 0);
    set_tips(task, instance, lead, 0);
    for (int32_t node = task->spec.tips; node <= task->tree.root; node++) {
        update_node(&task->tree, instance, node);
        if (node == task->spec.tips + lead - 2) {
            assert_ok(hmsx_flush(instance));
            assert_ok(hmsx_set_thread_limit(instance, later_limit));
        }
    }
    record_root(task, instance, results);
}

static void play_with_one_limit(const problem *task, hmsx_instance instance, record *results)
{
    play_narrow_escape(task, instance, results, MANY_THREADS);
}

static void play_with_a_new_limit(const problem *task, hmsx_instance instance, record *results)
{
    play_narrow_escape(task, instance, results, 1);
}

START_TEST(a_new_thread_limit_loses_no_small_entry)
{
    problem task =
        problem_create((problem_spec){3 * _i, 2, 4000, CATEGORIES, .shape = TREE_LADDER}, 1410);
    assert_threads_change_no_bit(&task, play_with_one_limit, play_with_a_new_limit);
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("unmixed");
    tcase_add_loop_test(cases, no_state_is_lost, 0, COUNT_OF(scenarios));
    tcase_add_loop_test(cases, a_new_thread_limit_loses_no_small_entry, 9, 14);
    Suite *suite = suite_create("unmixed");
    suite_add_tcase(suite, cases);
    return suite;
}
