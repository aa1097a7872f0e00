package org.hmsx;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import org.junit.Test;

public final class GradientsTest extends ThreeTips {
    private static final double DIFFERENCE_TOLERANCE = 1e-7;
    private static final int RATE_MATRIX = 9;

    // Node i's pre-order partials go into buffer 5 + i.
    private static final PreorderOperations DESCENT =
        new PreorderOperations().add(8, 9, 3, 2, 2).add(5, 8, 0, 1, 1);
    private static final DerivativeEdges EDGES =
        new DerivativeEdges().add(0, 5, RATE_MATRIX).add(3, 8, RATE_MATRIX);

    private void prepare() {
        evaluateTree();
        instance.updateMatrices(
            new MatrixUpdates().add(0, 0, RATE_MATRIX, 0, Order.FIRST_DERIVATIVE));
        instance.setRootPreorder(9, 0);
    }

    @Test
    public void theTreeGradientMatchesFiniteDifferences() {
        double[] gradient = new double[5];
        assertEquals(logLikelihood(LENGTHS), instance.treeGradient(0, PARENTS, LENGTHS, gradient),
                     TOLERANCE);
        for (int node = 0; node < 5; node++)
            assertEquals(derivative(node), gradient[node], DIFFERENCE_TOLERANCE);
    }

    @Test
    public void edgesGiveSumsSquaresAndPatterns() {
        prepare();
        instance.updatePreorder(DESCENT);
        double[] sums = new double[2];
        double[] squares = new double[2];
        double[] byPattern = new double[2 * PATTERNS];
        instance.edgeDerivatives(0, EDGES, sums, squares, byPattern);
        assertArrayEquals(new double[] {derivative(0), derivative(3)}, sums, DIFFERENCE_TOLERANCE);

        double expectedSquares = 0;
        for (int p = 0; p < PATTERNS; p++) {
            int pattern = p;
            double g = slope(t -> siteLogLikelihood(pattern, withLength(3, t)), LENGTHS[3]);
            assertEquals(g, byPattern[PATTERNS + pattern], DIFFERENCE_TOLERANCE);
            expectedSquares += PATTERN_WEIGHTS[pattern] * g * g;
        }
        assertEquals(expectedSquares, squares[1], DIFFERENCE_TOLERANCE);
    }

    @Test
    public void theDescentCanGoByPartition() {
        instance.setPatternPartitions(2, new int[] {0, 1, 0, 1, 1});
        prepare();
        double[] sums = new double[2];
        instance.updatePreorder(1, DESCENT);
        assertFails(HmsxException.Status.UNSET, "buffer",
                    () -> instance.edgeDerivatives(0, EDGES, sums, null, null));
        instance.updatePreorder(0, DESCENT);
        instance.edgeDerivatives(0, EDGES, sums, null, null);
        assertArrayEquals(new double[] {derivative(0), derivative(3)}, sums, DIFFERENCE_TOLERANCE);
    }

    /** Weighted by Q, the table is the derivative by the logarithm of the edges' common scale. */
    @Test
    public void crossProductsGiveTheDerivativeByTheRate() {
        prepare();
        instance.updatePreorder(DESCENT);
        double[] table = new double[16];
        CrossProductEdges edges =
            new CrossProductEdges().add(0, 5, LENGTHS[0]).add(3, 8, LENGTHS[3]);
        instance.crossProducts(0, 0, edges, table);
        double sum = 0;
        for (int i = 0; i < 16; i++)
            sum += table[i] * (i / 4 == i % 4 ? -1 : 1.0 / 3);
        assertEquals(LENGTHS[0] * derivative(0) + LENGTHS[3] * derivative(3), sum,
                     DIFFERENCE_TOLERANCE);
    }
}
