#include "twin.h"

enum { EDGES = 8, NODES = EDGES + 1, SQUARE = STATES * STATES };

static const int postorder[EDGES] = {0, 1, 2, 3, 4, 5, 6, 7};
static const int preorder[EDGES] = {9, 10, 11, 12, 13, 14, 15, 16};

/* The calls of BEAST X. Node i's pre-order partials go into buffer NODES + i. */
static void update_preorder(const twin *pair, bool by_partition)
{
    const tree *phylogeny = &pair->data.tree;
    int id = pair->instance;
    if (by_partition)
        assert_success(beagleSetPatternPartitions(id, 2, INTS(0, 0, 0, 1, 1, 1, 1)));
    assert_success(beagleSetRootPrePartials(id, INTS(NODES + phylogeny->root), INTS(0), 1));
    for (int node = EDGES - 1; node >= 0; node--) {
        int to = preorder[node], parent = NODES + phylogeny->parents[node],
            sibling = tree_sibling(phylogeny, node);
        BeagleOperation whole = {to, NONE, NONE, parent, node, sibling, sibling};
        BeagleOperationByPartition halves[] = {
            {to, NONE, NONE, parent, node, sibling, sibling, 0, NONE},
            {to, NONE, NONE, parent, node, sibling, sibling, 1, NONE},
        };
        assert_success(by_partition ? beagleUpdatePrePartialsByPartition(id, halves, 2)
                                    : beagleUpdatePrePartials(id, &whole, 1, NONE));
    }
}

static void expected_gradient(const twin *pair, double gradient[NODES])
{
    const tree *phylogeny = &pair->data.tree;
    double value;
    assert_ok(hmsx_tree_gradient(pair->oracle, 0, phylogeny->parents, phylogeny->lengths, NODES,
                                 &value, gradient));
}

START_TEST(branch_derivatives)
{
    twin pair = twin_create(small_problem, 0);
    const model *process = &pair.data.models[0];
    double differential[CATEGORIES * SQUARE], expected[NODES];
    for (int i = 0; i < CATEGORIES * SQUARE; i++)
        differential[i] = process->rates[i / SQUARE] * process->rate_matrix[i % SQUARE];
    assert_success(beagleSetDifferentialMatrix(pair.instance, pair.spare, differential));
    update_preorder(&pair, _i);

    int matrices[EDGES];
    for (int e = 0; e < EDGES; e++)
        matrices[e] = pair.spare;
    double each[EDGES][PATTERNS], sums[EDGES], squares[EDGES];
    assert_success(beagleCalculateEdgeDerivatives(pair.instance, postorder, preorder, matrices,
                                                  INTS(0), EDGES, *each, sums, squares));
    expected_gradient(&pair, expected);
    for (int e = 0; e < EDGES; e++) {
        double sum = 0, square = 0;
        for (int p = 0; p < PATTERNS; p++) {
            sum += pair.data.pattern_weights[p] * each[e][p];
            square += pair.data.pattern_weights[p] * each[e][p] * each[e][p];
        }
        assert_near(sums[e], expected[e]);
        assert_near(sums[e], sum);
        assert_near(squares[e], square);
    }
    twin_free(&pair);
}

START_TEST(cross_products_are_added_to_the_output)
{
    twin pair = twin_create(small_problem, 0);
    const double *lengths = pair.data.tree.lengths;
    double gradient[NODES], expected[SQUARE], table[SQUARE];
    hmsx_cross_product_edge edges[EDGES];
    for (int e = 0; e < EDGES; e++)
        edges[e] = (hmsx_cross_product_edge){postorder[e], preorder[e], lengths[e]};
    expected_gradient(&pair, gradient);
    assert_ok(hmsx_cross_products(pair.oracle, 1, 0, edges, EDGES, expected, SQUARE));
    for (int i = 0; i < SQUARE; i++) {
        table[i] = i;
        expected[i] += i;
    }

    update_preorder(&pair, false);
    assert_success(beagleCalculateCrossProductDerivative(
        pair.instance, postorder, preorder, INTS(1), INTS(0), lengths, EDGES, table, NULL));
    assert_success(beagleCalculateCrossProductDerivative(pair.instance, NULL, NULL, NULL, NULL,
                                                         NULL, 0, table, NULL));
    assert_all_near(table, expected, SQUARE);
    twin_free(&pair);
}

TCase *gradient_tests(void)
{
    TCase *tests = tcase_create("gradients");
    tcase_add_loop_test(tests, branch_derivatives, 0, 2);
    tcase_add_test(tests, cross_products_are_added_to_the_output);
    return tests;
}
