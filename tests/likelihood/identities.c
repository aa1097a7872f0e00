/* Likelihoods and gradients on every back end, against their definitions. */
#include "compare.h"
#include "series.h"

#include <math.h>

enum { MOST_NODES = 9, PATTERNS = 12 };

static const problem_spec specs[] = {
    {5, 2, PATTERNS, 3, TREE_LADDER, MODEL_REVERSIBLE, DATA_RANDOM, TIPS_AS_PARTIALS},
    {4, 3, PATTERNS, 2, TREE_BALANCED, MODEL_COMPLEX, DATA_RANDOM, TIPS_AS_TIP_PARTIALS},
    {5, 4, PATTERNS, 4, TREE_RANDOM, MODEL_IRREVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
    {3, 7, PATTERNS, 1, TREE_RANDOM, MODEL_COMPLEX, DATA_SIMULATED, TIPS_MIXED},
};

/* ---- The likelihood as a sum over all assignments of states to nodes ---- */

static double tip_value(const problem *task, int32_t node, size_t category, size_t pattern,
                        int32_t state)
{
    const tip *data = &task->tips[node];
    if (data->form == TIPS_AS_STATES)
        return data->states[pattern] == state || data->states[pattern] == HMSX_MISSING;
    size_t row = data->form == TIPS_AS_PARTIALS ? category * PATTERNS + pattern : pattern;
    return data->partials[row * task->spec.states + state];
}

/** Counts in base S. Returns false after the last assignment. */
static bool next_assignment(const problem *task, int32_t *states)
{
    for (int32_t node = 0; node < task->tree.node_count; node++) {
        if (++states[node] < task->spec.states)
            return true;
        states[node] = 0;
    }
    return false;
}

static void add_category(const problem *task, const model *process, size_t category,
                         long double *likelihoods)
{
    const tree *phylogeny = &task->tree;
    double *matrices[MOST_NODES] = {0};
    for (int32_t node = 0; node < phylogeny->root; node++)
        matrices[node] =
            series_matrix(process, process->rates[category], phylogeny->lengths[node], 0);

    int32_t states[MOST_NODES] = {0};
    do {
        double history = process->weights[category] * process->frequencies[states[phylogeny->root]];
        for (int32_t node = 0; node < phylogeny->root; node++)
            history *=
                matrices[node][states[phylogeny->parents[node]] * process->states + states[node]];
        for (size_t p = 0; p < PATTERNS; p++) {
            double term = history;
            for (int32_t t = 0; t < phylogeny->tip_count && term != 0; t++)
                term *= tip_value(task, t, category, p, states[t]);
            likelihoods[p] += term;
        }
    } while (next_assignment(task, states));

    for (int32_t node = 0; node < phylogeny->root; node++)
        free(matrices[node]);
}

START_TEST(pruning_equals_the_sum_over_all_histories)
{
    problem task = problem_create(specs[_i], 800 + _i);
    long double likelihoods[PATTERNS] = {0};
    hmsx_component mixture[PROBLEM_MODELS];

    /* First one model, then the mixture of both. */
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++) {
        for (int32_t c = 0; c < task.spec.categories; c++)
            add_category(&task, &task.models[slot], c, likelihoods);
        double expected = 0;
        for (size_t p = 0; p < PATTERNS; p++)
            expected += task.pattern_weights[p] * (double)logl(likelihoods[p]);
        int32_t root = problem_buffer(&task, slot, task.tree.root);
        mixture[slot] =
            (hmsx_component){root, HMSX_NONE, HMSX_NONE, HMSX_NONE, HMSX_NONE, slot, slot};

        FOR_EACH_BACKEND (target) {
            hmsx_instance instance;
            assert_ok(problem_load(&task, target, &instance));
            for (int32_t used = 0; used <= slot; used++)
                assert_ok(problem_update(&task, instance, used));
            hmsx_result result;
            assert_ok(hmsx_evaluate(instance, mixture, slot + 1, &result));
            assert_close(target, "the log-likelihood", result.log_likelihood, expected, 0);
            assert_ok(hmsx_destroy(instance));
        }
    }
    problem_free(&task);
}
END_TEST

/* ---- Moving the root ---- */

static double log_likelihood_of(const problem *task, hmsx_instance instance)
{
    double value;
    assert_ok(hmsx_tree_log_likelihood(instance, 0, task->tree.parents, task->tree.lengths,
                                       task->tree.node_count, &value));
    return value;
}

/** Moves the root to the middle of the branch above a node. Only parents and lengths follow. */
static void move_root(tree *phylogeny, int32_t node)
{
    int32_t root = phylogeny->root;
    int32_t *parents = phylogeny->parents;
    double *lengths = phylogeny->lengths;

    /* Each node on the way up becomes the child of the one before it. */
    int32_t new_parent = root;
    int32_t current = parents[node];
    double length = lengths[node] / 2;
    parents[node] = root;
    lengths[node] = length;
    int32_t previous = node;
    while (current != root) {
        int32_t next = parents[current];
        double next_length = lengths[current];
        parents[current] = new_parent;
        lengths[current] = length;
        new_parent = previous = current;
        current = next;
        length = next_length;
    }
    int32_t other =
        phylogeny->left[root] == previous ? phylogeny->right[root] : phylogeny->left[root];
    parents[other] = new_parent;
    lengths[other] += length;
}

START_TEST(a_reversible_model_does_not_see_the_root)
{
    problem_spec spec = {9, specs[_i].states, 40, 3, .kind = MODEL_REVERSIBLE, .form = TIPS_MIXED};
    FOR_EACH_BACKEND (target) {
        for (int32_t node = 0; node < 2 * spec.tips - 2; node++) {
            problem task = problem_create(spec, 820 + _i);
            hmsx_instance instance;
            assert_ok(problem_load(&task, target, &instance));
            double before = log_likelihood_of(&task, instance);
            move_root(&task.tree, node);
            assert_close(target, "the log-likelihood", log_likelihood_of(&task, instance), before,
                         0);
            assert_ok(hmsx_destroy(instance));
            problem_free(&task);
        }
    }
}
END_TEST

/* ---- Gradients ---- */

/** A central difference of the fourth order, from the reference plugin's likelihoods. */
static double finite_difference(problem *task, hmsx_instance reference, int32_t node)
{
    const double step = 2e-5;
    static const double offsets[] = {-2, -1, 1, 2};
    static const double factors[] = {1, -8, 8, -1};
    double length = task->tree.lengths[node];
    double sum = 0;
    for (size_t k = 0; k < COUNT_OF(offsets); k++) {
        task->tree.lengths[node] = length + offsets[k] * step;
        sum += factors[k] * log_likelihood_of(task, reference);
    }
    task->tree.lengths[node] = length;
    return sum / (12 * step);
}

START_TEST(the_gradient_equals_finite_differences)
{
    problem task = problem_create(specs[_i], 840 + _i);
    const tree *phylogeny = &task.tree;
    hmsx_instance instance;
    assert_ok(problem_load(&task, &reference_backend, &instance));
    double expected[MOST_NODES] = {0};
    for (int32_t node = 0; node < phylogeny->root; node++)
        expected[node] = finite_difference(&task, instance, node);
    assert_ok(hmsx_destroy(instance));

    FOR_EACH_BACKEND (target) {
        double log_likelihood;
        double gradient[MOST_NODES];
        assert_ok(problem_load(&task, target, &instance));
        assert_ok(hmsx_tree_gradient(instance, 0, phylogeny->parents, phylogeny->lengths,
                                     phylogeny->node_count, &log_likelihood, gradient));
        /* The differences lose digits in proportion to the log-likelihood. */
        double scale = target->precision == HMSX_DOUBLE ? 10 * fabs(log_likelihood) : 0;
        for (int32_t node = 0; node < phylogeny->node_count; node++)
            assert_close(target, "a derivative", gradient[node], expected[node],
                         scale + task.total_weight);
        assert_ok(hmsx_destroy(instance));
    }
    problem_free(&task);
}
END_TEST

/* Scaling Q scales every branch, so the sum of table * Q is the sum of length * gradient. */
START_TEST(cross_products_give_the_derivative_by_the_overall_rate)
{
    problem task = problem_create(specs[_i], 860 + _i);
    const tree *phylogeny = &task.tree;
    size_t entries = (size_t)task.spec.states * task.spec.states;
    double *table = NEW_ARRAY(double, entries);

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        double log_likelihood;
        double gradient[MOST_NODES];
        assert_ok(problem_load(&task, target, &instance));
        assert_ok(hmsx_tree_gradient(instance, 0, phylogeny->parents, phylogeny->lengths,
                                     phylogeny->node_count, &log_likelihood, gradient));

        hmsx_cross_product_edge edges[MOST_NODES];
        double expected = 0;
        for (int32_t node = 0; node < phylogeny->root; node++) {
            double length = phylogeny->lengths[node];
            edges[node] = (hmsx_cross_product_edge){node, phylogeny->node_count + node, length};
            expected += length * gradient[node];
        }
        assert_ok(hmsx_cross_products(instance, 0, 0, edges, phylogeny->root, table, entries));
        double value = 0;
        for (size_t i = 0; i < entries; i++)
            value += table[i] * task.models[0].rate_matrix[i];
        assert_close(target, "the derivative", value, expected, task.total_weight);
        assert_ok(hmsx_destroy(instance));
    }
    free(table);
    problem_free(&task);
}
END_TEST

Suite *test_suite(void)
{
    const int count = COUNT_OF(specs);
    TCase *cases = tcase_create("identities");
    tcase_add_loop_test(cases, pruning_equals_the_sum_over_all_histories, 0, count);
    tcase_add_loop_test(cases, a_reversible_model_does_not_see_the_root, 0, count);
    tcase_add_loop_test(cases, the_gradient_equals_finite_differences, 0, count);
    tcase_add_loop_test(cases, cross_products_give_the_derivative_by_the_overall_rate, 0, count);
    Suite *suite = suite_create("identities");
    suite_add_tcase(suite, cases);
    return suite;
}
