#include "twin.h"

static const int partition_of[PATTERNS] = {2, 0, 1, 0, 2, 2, 1};

START_TEST(each_layout_of_an_eigen_system)
{
    long complex = _i & 1 ? BEAGLE_FLAG_EIGEN_COMPLEX : 0;
    problem_spec spec = small_problem;
    spec.kind = complex ? MODEL_COMPLEX : MODEL_IRREVERSIBLE;
    twin pair = twin_create(spec, complex | (_i & 2 ? BEAGLE_FLAG_INVEVEC_TRANSPOSED : 0));
    double value, again, found[PATTERNS], expected[PATTERNS];
    assert_success(twin_log_likelihood(&pair, &value));
    assert_near(value, twin_expected(&pair));
    assert_success(beagleGetLogLikelihood(pair.instance, &again));
    ck_assert_double_eq(again, value);
    assert_success(beagleGetSiteLogLikelihoods(pair.instance, found));
    assert_ok(hmsx_get_site_values(pair.oracle, 0, expected, PATTERNS));
    assert_all_near(found, expected, PATTERNS);
    twin_free(&pair);
}

/* The likelihood of each site at the root of one model, under another's weights. */
static void site_likelihoods(const twin *pair, int slot, int weights, double *sites)
{
    hmsx_component root = {twin_root(pair, slot), HMSX_NONE, 0, 0, 0, weights, slot};
    hmsx_result result;
    assert_ok(hmsx_evaluate(pair->oracle, &root, 1, &result));
    assert_ok(hmsx_get_site_values(pair->oracle, 0, sites, PATTERNS));
    for (int p = 0; p < PATTERNS; p++)
        sites[p] = exp(sites[p]);
}

static double mixed(const twin *pair, int first_weights, int second_weights, int partition)
{
    double first[PATTERNS], second[PATTERNS], sum = 0;
    site_likelihoods(pair, 0, first_weights, first);
    site_likelihoods(pair, 1, second_weights, second);
    for (int p = 0; p < PATTERNS; p++) {
        if (partition == NONE || partition == partition_of[p])
            sum += pair->data.pattern_weights[p] * log(first[p] + second[p]);
    }
    return sum;
}

START_TEST(a_count_above_one_is_a_mixture)
{
    twin pair = twin_create(small_problem, 0);
    double value;
    assert_success(beagleCalculateRootLogLikelihoods(
        pair.instance, INTS(twin_root(&pair, 0), twin_root(&pair, 1)), INTS(1, 0), INTS(0, 1),
        INTS(0, 1), 2, &value));
    assert_near(value, mixed(&pair, 1, 0, NONE));
    twin_free(&pair);
}

START_TEST(mixtures_in_some_partitions)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, first = twin_root(&pair, 0), second = twin_root(&pair, 1);
    double sum, each[2], sites[PATTERNS];
    assert_success(beagleSetPatternPartitions(id, 3, partition_of));
    assert_success(beagleCalculateRootLogLikelihoodsByPartition(
        id, INTS(first, first, second, second), INTS(0, 1, 0, 1), INTS(0, 0, 1, 1),
        INTS(0, 0, 0, 0), INTS(2, 0), 2, 2, each, &sum));
    assert_near(each[0], mixed(&pair, 0, 0, 2));
    assert_near(each[1], mixed(&pair, 1, 1, 0));
    assert_near(sum, each[0] + each[1]);
    assert_success(beagleGetSiteLogLikelihoods(id, sites));
    for (int p = 0; p < PATTERNS; p++)
        ck_assert_int_eq(isnan(sites[p]) != 0, partition_of[p] == 1);
    twin_free(&pair);
}

START_TEST(an_operation_touches_only_its_partition)
{
    twin pair = twin_create(small_problem, 0);
    int id = pair.instance, root = twin_root(&pair, 0);
    double found[CATEGORIES][PATTERNS][STATES], expected[2][CATEGORIES][PATTERNS][STATES];
    for (int slot = 0; slot < 2; slot++)
        assert_success(beagleGetPartials(id, twin_root(&pair, slot), NONE, **expected[slot]));
    BeagleOperation other = twin_operation(&pair, 1, pair.data.tree.root);
    BeagleOperationByPartition operation = {root,
                                            NONE,
                                            0,
                                            other.child1Partials,
                                            other.child1TransitionMatrix,
                                            other.child2Partials,
                                            other.child2TransitionMatrix,
                                            1,
                                            1};
    assert_success(beagleSetPatternPartitions(id, 3, partition_of));
    assert_success(beagleUpdatePartialsByPartition(id, &operation, 1));
    assert_success(beagleGetPartials(id, root, NONE, **found));
    for (int c = 0; c < CATEGORIES; c++) {
        for (int p = 0; p < PATTERNS; p++)
            assert_all_near(found[c][p], expected[partition_of[p] == 1][c][p], STATES);
    }
    twin_free(&pair);
}

/* Both models' roots, joined to tip 0 by one more branch under each model. */
static hmsx_result across_edge(const twin *pair, double length, bool by_partition)
{
    int id = pair->instance, spare = pair->spare;
    int first = twin_root(pair, 0), second = twin_root(pair, 1);
    int matrices[] = {spare, spare + 1}, d1[] = {spare + 2, spare + 3},
        d2[] = {spare + 4, spare + 5};
    int slots[] = {0, 1};
    assert_success(beagleUpdateTransitionMatricesWithMultipleModels(id, slots, slots, matrices, d1,
                                                                    d2, REALS(length, length), 2));
    hmsx_result sum;
    if (!by_partition) {
        assert_success(beagleCalculateEdgeLogLikelihoods(
            id, INTS(first, second), INTS(0, 0), matrices, d1, d2, slots, slots, INTS(NONE, NONE),
            2, &sum.log_likelihood, &sum.first_derivative, &sum.second_derivative));
        return sum;
    }
#define THRICE(pair_of)                                                                            \
    INTS((pair_of)[0], (pair_of)[0], (pair_of)[0], (pair_of)[1], (pair_of)[1], (pair_of)[1])
    double each[3][3];
    int parents[] = {first, second}, zeros[6] = {0};
    assert_success(beagleCalculateEdgeLogLikelihoodsByPartition(
        id, THRICE(parents), zeros, THRICE(matrices), THRICE(d1), THRICE(d2), THRICE(slots),
        THRICE(slots), zeros, INTS(1, 2, 0), 3, 2, each[0], &sum.log_likelihood, each[1],
        &sum.first_derivative, each[2], &sum.second_derivative));
    assert_near(each[0][0] + each[0][1] + each[0][2], sum.log_likelihood);
    assert_near(each[1][0] + each[1][1] + each[1][2], sum.first_derivative);
    assert_near(each[2][0] + each[2][1] + each[2][2], sum.second_derivative);
    return sum;
}

START_TEST(derivatives_of_a_mixture_under_complex_eigenvalues)
{
    const double length = 0.3, step = 1e-5;
    problem_spec spec = small_problem;
    spec.kind = MODEL_COMPLEX;
    twin pair = twin_create(spec, BEAGLE_FLAG_EIGEN_COMPLEX);
    hmsx_result below = across_edge(&pair, length - step, false),
                above = across_edge(&pair, length + step, false);
    if (_i)
        assert_success(beagleSetPatternPartitions(pair.instance, 3, partition_of));
    hmsx_result at = across_edge(&pair, length, _i);
    ck_assert_double_eq_tol(at.log_likelihood, (above.log_likelihood + below.log_likelihood) / 2,
                            1e-6);
    ck_assert_double_eq_tol(at.first_derivative,
                            (above.log_likelihood - below.log_likelihood) / (2 * step), 1e-6);
    ck_assert_double_eq_tol(at.second_derivative,
                            (above.first_derivative - below.first_derivative) / (2 * step), 1e-5);

    double sums[2], first[PATTERNS], second[PATTERNS];
    assert_success(beagleGetDerivatives(pair.instance, &sums[0], &sums[1]));
    assert_all_near(sums, REALS(at.first_derivative, at.second_derivative), 2);
    assert_success(beagleGetSiteDerivatives(pair.instance, first, second));
    for (int p = 0; p < PATTERNS; p++) {
        sums[0] -= pair.data.pattern_weights[p] * first[p];
        sums[1] -= pair.data.pattern_weights[p] * second[p];
    }
    assert_near(sums[0], 0.0);
    assert_near(sums[1], 0.0);
    twin_free(&pair);
}

START_TEST(an_edge_without_derivatives)
{
    twin pair = twin_create(small_problem, 0);
    int root = twin_root(&pair, 0);
    double value, expected, untouched = 42;
    assert_success(beagleCalculateEdgeLogLikelihoods(pair.instance, &root, INTS(2), INTS(3), NULL,
                                                     NULL, INTS(1), INTS(1), INTS(NONE), 1, &value,
                                                     &untouched, NULL));
    assert_ok(hmsx_edge_log_likelihood(pair.oracle, 1, root, 2, 3, &expected));
    assert_near(value, expected);
    ck_assert_double_eq(untouched, 42);
    twin_free(&pair);
}

TCase *likelihood_tests(void)
{
    TCase *tests = tcase_create("likelihoods");
    tcase_add_loop_test(tests, each_layout_of_an_eigen_system, 0, 4);
    tcase_add_test(tests, a_count_above_one_is_a_mixture);
    tcase_add_test(tests, mixtures_in_some_partitions);
    tcase_add_test(tests, an_operation_touches_only_its_partition);
    tcase_add_loop_test(tests, derivatives_of_a_mixture_under_complex_eigenvalues, 0, 2);
    tcase_add_test(tests, an_edge_without_derivatives);
    return tests;
}
