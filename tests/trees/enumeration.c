/* Small trees against a sum over every assignment of states, with matrices from Taylor's series. */
#include "trees.h"

#include <math.h>
#include <string.h>

enum { MOST_STATES = 4, MOST_NODES = 9, MOST_CATEGORIES = 4, MOST_PATTERNS = 9 };

typedef long double square[MOST_STATES][MOST_STATES];

static void exponentiate(const double *q, int states, long double distance, square sum)
{
    square term, next;
    for (int i = 0; i < states; i++)
        for (int j = 0; j < states; j++)
            sum[i][j] = term[i][j] = i == j;
    for (int k = 1; k < 60; k++) {
        memset(next, 0, sizeof next);
        for (int i = 0; i < states; i++)
            for (int m = 0; m < states; m++)
                for (int j = 0; j < states; j++)
                    next[i][j] += term[i][m] * q[m * states + j] * distance / k;
        memcpy(term, next, sizeof term);
        for (int i = 0; i < states; i++)
            for (int j = 0; j < states; j++)
                sum[i][j] += term[i][j];
    }
}

typedef struct truth {
    long double sites[MOST_PATTERNS], categories[MOST_PATTERNS][MOST_CATEGORIES];
    long double states[MOST_NODES][MOST_PATTERNS][MOST_STATES];
} truth;

static bool next_assignment(int *at, size_t count, int states)
{
    for (size_t node = 0; node < count; node++) {
        if (++at[node] < states)
            return true;
        at[node] = 0;
    }
    return false;
}

static void add_assignment(const study *task, const int *at, int category, long double chance,
                           truth *sums)
{
    for (int p = 0; p < task->spec.patterns; p++) {
        bool fits = true;
        for (int taxon = 0; taxon < task->spec.tips; taxon++)
            fits &= task->sets[taxon * task->spec.patterns + p] >> at[taxon] & 1;
        if (!fits)
            continue;
        sums->sites[p] += chance;
        sums->categories[p][category] += chance;
        for (size_t node = 0; node < task->node_count; node++)
            sums->states[node][p][at[node]] += chance;
    }
}

static void add_category(const study *task, int category, truth *sums)
{
    const size_t states = task->spec.states, slot = task->spec.is_mixture ? category : 0;
    square matrices[MOST_NODES];
    for (size_t node = 0; node < task->node_count; node++)
        exponentiate(task->q + slot * states * states, task->spec.states,
                     (long double)task->rates[category] * task->lengths[node], matrices[node]);

    int at[MOST_NODES] = {0};
    do {
        long double chance = task->weights[category];
        for (size_t node = 0; node < task->node_count; node++) {
            const int32_t parent = task->parents[node];
            chance *= parent == HMSX_NONE ? task->frequencies[slot * states + at[node]]
                                          : matrices[node][at[parent]][at[node]];
        }
        add_assignment(task, at, category, chance, sums);
    } while (next_assignment(at, task->node_count, task->spec.states));
}

static void assert_posteriors(const study *task, const backend *target, hmsx_instance instance,
                              const truth *sums)
{
    const study_spec spec = task->spec;
    const size_t nodes = task->node_count;
    double found[MOST_NODES * MOST_PATTERNS * MOST_STATES], *next = found;
    assert_ok(hmsx_tree_category_posteriors(instance, 0, task->parents, task->lengths, nodes, found,
                                            (size_t)spec.patterns * spec.categories));
    for (int p = 0; p < spec.patterns; p++)
        for (int c = 0; c < spec.categories; c++)
            assert_close(target, "a category's posterior", *next++,
                         (double)(sums->categories[p][c] / sums->sites[p]), 0);

    int32_t chosen[MOST_NODES];
    for (size_t k = 0; k < nodes; k++)
        chosen[k] = (int32_t)((k + 3) % nodes);
    assert_ok(hmsx_tree_state_posteriors(instance, 0, task->parents, task->lengths, nodes, chosen,
                                         nodes, next = found, nodes * spec.patterns * spec.states));
    for (size_t k = 0; k < nodes; k++)
        for (int p = 0; p < spec.patterns; p++)
            for (int s = 0; s < spec.states; s++)
                assert_close(target, "a state's posterior", *next++,
                             (double)(sums->states[chosen[k]][p][s] / sums->sites[p]), 0);
}

static const study_spec specs[] = {
    {4, 4, 9, 2, .kind = RATES_DENSE},
    {5, 3, 9, 1, .kind = RATES_EQUAL, .most_children = 3},
    {6, 3, 8, 3, .kind = RATES_STEPWISE, .most_children = 30, .has_invariant_sites = true},
    {4, 4, 9, 2, .kind = RATES_DEFECTIVE, .most_children = 3},
    {4, 4, 9, 2, .kind = RATES_LEAKING, .length = 0.5},
    {4, 4, 9, 4, .kind = RATES_DENSE, .most_children = 3, .is_mixture = true},
    {5, 3, 5, 3, .kind = RATES_LEAKING, .most_children = 4, .is_mixture = true,
     .has_idle_category = true},
    {2, 2, 1, 1, .kind = RATES_DENSE},
};

START_TEST(the_likelihood_and_the_posteriors_are_those_of_all_assignments)
{
    study task = study_draw(specs[_i], 100 + _i);
    truth sums = {0};
    for (int c = 0; c < task.spec.categories; c++)
        add_category(&task, c, &sums);
    long double expected = 0;
    for (int p = 0; p < task.spec.patterns; p++)
        expected += task.pattern_weights[p] * logl(sums.sites[p]);

    FOR_EACH_BACKEND (target) {
        const hmsx_instance instance = study_open(&task, target);
        assert_close(target, "the log-likelihood", study_log_likelihood(&task, instance),
                     (double)expected, 1);
        assert_posteriors(&task, target, instance, &sums);
        assert_ok(hmsx_destroy(instance));
    }
    study_free(&task);
}
END_TEST

/* Below the root, all tips of one side speak for state 0, and as many of the other for state 1. */
START_TEST(posteriors_keep_a_state_that_each_half_of_the_data_all_but_rules_out)
{
    enum { SIDE = 120, TIPS = 2 * SIDE, NODES = TIPS + 3, ROOT = NODES - 1 };
    int32_t parents[NODES] = {[TIPS] = ROOT, [TIPS + 1] = ROOT, [ROOT] = HMSX_NONE};
    double lengths[NODES] = {0};
    for (int taxon = 0; taxon < TIPS; taxon++) {
        parents[taxon] = TIPS + taxon / SIDE;
        lengths[taxon] = 1e-4;
    }
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        assert_ok(backend_create(
            target, (hmsx_config){.tip_count = TIPS, .state_count = 2, .pattern_count = 1},
            &instance));
        for (int32_t taxon = 0; taxon < TIPS; taxon++)
            assert_ok(hmsx_set_tip_states(instance, taxon, &(int32_t){taxon / SIDE}, 1));
        assert_ok(hmsx_set_rate_matrix(instance, 0, (double[]){-1, 1, 1, -1}, 4));
        assert_ok(hmsx_set_frequencies(instance, 0, (double[]){0.25, 0.75}, 2));
        assert_ok(hmsx_set_category_weights(instance, 0, (double[]){1}, 1));
        double found[2], log_likelihood, by_frequencies[2];
        assert_ok(hmsx_tree_state_posteriors(instance, 0, parents, lengths, NODES, &(int32_t){TIPS},
                                             1, found, 2));
        assert_close(target, "the posterior", found[0], 0.25, 0);

        const hmsx_gradients wanted = {sizeof wanted, .frequencies = by_frequencies,
                                       .frequency_count = 2};
        assert_ok(hmsx_tree_model_gradient(instance, 0, parents, lengths, NODES, &log_likelihood,
                                           &wanted));
        assert_close(target, "the derivative by a frequency", by_frequencies[1], 1, 0);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

void add_enumeration_tests(Suite *suite)
{
    TCase *tests = tcase_create("enumeration");
    tcase_add_loop_test(tests, the_likelihood_and_the_posteriors_are_those_of_all_assignments, 0,
                        COUNT_OF(specs));
    tcase_add_test(tests, posteriors_keep_a_state_that_each_half_of_the_data_all_but_rules_out);
    suite_add_tcase(suite, tests);
}
