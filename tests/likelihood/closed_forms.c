/* Likelihoods that can be written down, on every back end, the reference included. */
#include "compare.h"

#include <math.h>

enum { A, C, G, T, BASES, PAIRS = BASES * BASES, TRIPLES = PAIRS * BASES };

/** Hasegawa, Kishino and Yano (1985): Q[i][j] = frequencies[j], times kappa for a transition. */
typedef struct hky {
    double kappa, frequencies[BASES];
} hky;

static const hky hky_models[] = {
    {1, {0.25, 0.25, 0.25, 0.25}}, /* Jukes and Cantor */
    {4, {0.25, 0.25, 0.25, 0.25}}, /* Kimura */
    {2.5, {0.1, 0.2, 0.3, 0.4}},
};

/** The derivative of the given order of P[from][to] by the length. */
static double hky_probability(const hky *process, int from, int to, double length, int order)
{
    double frequency = process->frequencies[to];
    double limit = order == 0 ? frequency : 0;
    double slow = pow(-1, order) * exp(-length);
    if (from % 2 != to % 2)
        return limit - frequency * slow;

    double group = frequency + process->frequencies[(to + 2) % BASES];
    double decay = group * process->kappa + 1 - group;
    double fast = pow(-decay, order) * exp(-decay * length);
    return limit + frequency * (1 / group - 1) * slow + ((from == to) - frequency / group) * fast;
}

/** An instance with one category, in which tip t holds digit t of each pattern's number. */
static hmsx_instance create_hky(const backend *target, const hky *process, int32_t tips,
                                int32_t patterns)
{
    const double *f = process->frequencies;
    double purines = f[A] + f[G];
    double pyrimidines = f[C] + f[T];
    const double vectors[BASES][BASES] = {
        {1, 1 / purines, f[G] / purines, 0},
        {1, -1 / pyrimidines, 0, f[T] / pyrimidines},
        {1, 1 / purines, -f[A] / purines, 0},
        {1, -1 / pyrimidines, 0, -f[C] / pyrimidines},
    };
    const double inverse[BASES][BASES] = {
        {f[A], f[C], f[G], f[T]},
        {pyrimidines * f[A], -purines * f[C], pyrimidines * f[G], -purines * f[T]},
        {1, 0, -1, 0},
        {0, 1, 0, -1},
    };
    const double values[] = {0, -1, -(purines * process->kappa + pyrimidines),
                             -(pyrimidines * process->kappa + purines)};

    hmsx_instance instance;
    hmsx_config config = {.tip_count = tips, .state_count = BASES, .pattern_count = patterns};
    assert_ok(backend_create(target, config, &instance));
    assert_ok(hmsx_set_eigen_system(instance, 0, (const double *)vectors, (const double *)inverse,
                                    PAIRS, values, NULL, BASES));
    assert_ok(hmsx_set_frequencies(instance, 0, f, BASES));
    assert_ok(hmsx_set_category_weights(instance, 0, (const double[]){1}, 1));

    int32_t states[TRIPLES];
    for (int32_t t = 0; t < tips; t++) {
        for (int32_t p = 0; p < patterns; p++)
            states[p] = (p >> (2 * t)) % BASES;
        assert_ok(hmsx_set_tip_states(instance, t, states, patterns));
    }
    return instance;
}

static void assert_sites(const backend *target, hmsx_instance instance, int order,
                         const double *expected, size_t count, double total)
{
    double sites[TRIPLES];
    assert_ok(hmsx_get_site_values(instance, order, sites, count));
    double expected_total = 0;
    for (size_t p = 0; p < count; p++) {
        assert_close(target, "a site", sites[p], expected[p], 1);
        expected_total += expected[p];
    }
    assert_close(target, "the total", total, expected_total, (double)count);
}

START_TEST(two_taxa_under_jukes_cantor)
{
    double decay = exp(-0.5);
    double expected[PAIRS];
    for (int p = 0; p < PAIRS; p++)
        expected[p] = log((p % BASES == p / BASES ? 1 + 3 * decay : 1 - decay) / 16);

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance = create_hky(target, &hky_models[0], 2, PAIRS);
        double total;
        assert_ok(hmsx_tree_log_likelihood(instance, 0, (const int32_t[]){2, 2, HMSX_NONE},
                                           (const double[]){0.2, 0.3, 0}, 3, &total));
        assert_sites(target, instance, 0, expected, PAIRS, total);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

START_TEST(two_taxa_across_an_edge)
{
    const hky *process = &hky_models[_i];
    const double length = 0.4;
    double expected[3][PAIRS];
    for (int p = 0; p < PAIRS; p++) {
        int from = p % BASES;
        int to = p / BASES;
        double probability = hky_probability(process, from, to, length, 0);
        double slope = hky_probability(process, from, to, length, 1) / probability;
        expected[0][p] = log(process->frequencies[from] * probability);
        expected[1][p] = slope;
        expected[2][p] =
            hky_probability(process, from, to, length, 2) / probability - slope * slope;
    }

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance = create_hky(target, process, 2, PAIRS);
        const hmsx_matrix_update updates[] = {
            {0, 0, 0, 0, length}, {1, 0, 0, 1, length}, {2, 0, 0, 2, length}};
        assert_ok(hmsx_update_matrices(instance, updates, COUNT_OF(updates)));
        hmsx_component edge = {.child = 1, .first_derivative = 1, .second_derivative = 2};
        hmsx_result result;
        assert_ok(hmsx_evaluate(instance, &edge, 1, &result));
        assert_sites(target, instance, 0, expected[0], PAIRS, result.log_likelihood);
        assert_sites(target, instance, 1, expected[1], PAIRS, result.first_derivative);
        assert_sites(target, instance, 2, expected[2], PAIRS, result.second_derivative);

        double total;
        assert_ok(hmsx_edge_log_likelihood(instance, 0, 1, 0, 0, &total));
        assert_sites(target, instance, 0, expected[0], PAIRS, total);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

/* The model is reversible, so the tree is a star wherever its root lies. */
START_TEST(three_taxa)
{
    const hky *process = &hky_models[_i];
    const double rays[] = {0.1, 0.25, 0.5};
    double expected[TRIPLES];
    for (int p = 0; p < TRIPLES; p++) {
        double likelihood = 0;
        for (int centre = 0; centre < BASES; centre++) {
            double term = process->frequencies[centre];
            for (int t = 0; t < 3; t++)
                term *= hky_probability(process, centre, (p >> (2 * t)) % BASES, rays[t], 0);
            likelihood += term;
        }
        expected[p] = log(likelihood);
    }

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance = create_hky(target, process, 3, TRIPLES);
        double total;
        assert_ok(hmsx_tree_log_likelihood(instance, 0, (const int32_t[]){4, 4, 3, HMSX_NONE, 3},
                                           (const double[]){0.1, 0.25, 0.3, 0, 0.2}, 5, &total));
        assert_sites(target, instance, 0, expected, TRIPLES, total);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

/* ---- Zeros and unknown states ---- */

static const double identity[PAIRS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

START_TEST(an_impossible_pattern_counts_only_if_it_has_weight)
{
    double weights[PAIRS];
    for (int p = 0; p < PAIRS; p++)
        weights[p] = 2 * identity[p];

    FOR_EACH_BACKEND (target) {
        hmsx_instance instance = create_hky(target, &hky_models[0], 2, PAIRS);
        assert_ok(hmsx_set_matrix(instance, 0, identity, PAIRS, 1));
        assert_ok(hmsx_update_partials(instance, &(hmsx_operation){2, 0, 0, 1, 0}, 1));
        double total;
        assert_ok(hmsx_root_log_likelihood(instance, 0, 2, &total));
        assert_close(target, "the total", total, -INFINITY, 0);

        assert_ok(hmsx_set_pattern_weights(instance, weights, PAIRS));
        assert_ok(hmsx_root_log_likelihood(instance, 0, 2, &total));
        assert_close(target, "the total", total, 8 * log(0.25), 0);

        /* With the identity as D, each possible pattern has the derivative 1. */
        hmsx_result result;
        hmsx_component edge = {.child = 1, .second_derivative = HMSX_NONE};
        assert_ok(hmsx_evaluate(instance, &edge, 1, &result));
        assert_close(target, "the first derivative", result.first_derivative, 8, 0);
        assert_ok(hmsx_edge_derivatives(instance, 0, &(hmsx_derivative_edge){0, 1, 0}, 1, &total,
                                        NULL, NULL, 0));
        assert_close(target, "the sum of derivatives", total, 8, 0);

        double table[PAIRS];
        hmsx_cross_product_edge pair = {0, 1, 1.0};
        assert_ok(hmsx_cross_products(instance, 0, 0, &pair, 1, table, PAIRS));
        for (int i = 0; i < PAIRS; i++)
            assert_close(target, "a cross product", table[i], weights[i], 0);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

START_TEST(an_unknown_state_reads_the_row_sum)
{
    const double row_sum = 0.375;
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance = create_hky(target, &hky_models[0], 2, 1);
        assert_ok(hmsx_set_tip_states(instance, 1, (const int32_t[]){HMSX_MISSING}, 1));
        assert_ok(hmsx_set_matrix(instance, 0, identity, PAIRS, row_sum));
        assert_ok(hmsx_update_partials(instance, &(hmsx_operation){2, 0, 0, 1, 0}, 1));

        double total;
        assert_ok(hmsx_root_log_likelihood(instance, 0, 2, &total));
        assert_close(target, "below a node", total, log(0.25 * row_sum), 1);
        assert_ok(hmsx_edge_log_likelihood(instance, 0, 0, 1, 0, &total));
        assert_close(target, "as an edge's child", total, log(0.25 * row_sum), 1);
        assert_ok(hmsx_edge_log_likelihood(instance, 0, 1, 0, 0, &total));
        assert_close(target, "as an edge's parent", total, log(0.25), 1);
        assert_ok(hmsx_root_log_likelihood(instance, 0, 1, &total));
        assert_close(target, "as the root", total, 0, 1);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

/* Every entry is infinity minus infinity, which must not be clamped to a probability of 0. */
START_TEST(an_overflowing_matrix_is_an_error)
{
    static const double vectors[] = {1, -1, 1, -1};
    static const double inverse[] = {1, 1, 1, 1};
    FOR_EACH_BACKEND (target) {
        hmsx_instance instance;
        hmsx_config config = {.tip_count = 2, .state_count = 2, .pattern_count = 1};
        assert_ok(backend_create(target, config, &instance));
        assert_ok(hmsx_set_eigen_system(instance, 0, vectors, inverse, 4,
                                        (const double[]){1e6, 2e6}, NULL, 2));
        assert_ok(hmsx_set_frequencies(instance, 0, (const double[]){0.5, 0.5}, 2));
        assert_ok(hmsx_set_category_weights(instance, 0, (const double[]){1}, 1));
        for (int32_t t = 0; t < 2; t++)
            assert_ok(hmsx_set_tip_states(instance, t, &t, 1));

        double total;
        hmsx_status status = hmsx_tree_log_likelihood(
            instance, 0, (const int32_t[]){2, 2, HMSX_NONE}, (const double[]){1, 1, 0}, 3, &total);
        ck_assert_msg(status == HMSX_ERROR_NOT_FINITE && isnan(total), "%s: status %d, value %g",
                      target->name, status, total);
        assert_ok(hmsx_destroy(instance));
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("closed forms");
    tcase_add_test(cases, two_taxa_under_jukes_cantor);
    tcase_add_loop_test(cases, two_taxa_across_an_edge, 0, COUNT_OF(hky_models));
    tcase_add_loop_test(cases, three_taxa, 0, COUNT_OF(hky_models));
    tcase_add_test(cases, an_impossible_pattern_counts_only_if_it_has_weight);
    tcase_add_test(cases, an_unknown_state_reads_the_row_sum);
    tcase_add_test(cases, an_overflowing_matrix_is_an_error);
    Suite *suite = suite_create("closed forms");
    suite_add_tcase(suite, cases);
    return suite;
}
