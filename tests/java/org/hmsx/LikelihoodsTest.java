package org.hmsx;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import org.hmsx.HmsxException.Status;
import org.junit.Test;

public final class LikelihoodsTest extends ThreeTips {
    private static final double EXPECTED = logLikelihood(LENGTHS);
    private static final Operations TREE = new Operations().add(3, 0, 0, 1, 1).add(4, 3, 3, 2, 2);

    @Test
    public void aTreeAndItsSitesMatchTheClosedForm() {
        assertEquals(EXPECTED, evaluateTree(), TOLERANCE);
        double[] sites = new double[PATTERNS];
        instance.getSiteValues(Order.VALUE, sites);
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            assertEquals(siteLogLikelihood(pattern, LENGTHS), sites[pattern], TOLERANCE);
    }

    @Test
    public void listsGrowAndOnlyTheirPresentEntriesCount() {
        MatrixUpdates updates = new MatrixUpdates();
        Operations operations = new Operations();
        for (int k = 0; k < 1000; k++) {
            updates.add(99, 99, Double.NaN);
            operations.add(99, 99, 99, 99, 99);
        }
        updates.clear();
        operations.clear();
        instance.updateMatrices(updates);
        instance.updatePartials(operations);
        for (int k = 0; k < 600; k++)
            updates.add(0, 6 + k % 4, k < 596 ? 9 : LENGTHS[k % 4]);
        assertEquals(600, updates.size());
        instance.updateMatrices(updates);
        instance.updatePartials(operations.add(5, 0, 6, 1, 7).add(6, 2, 8, 5, 9));
        instance.flush();
        assertEquals(EXPECTED, instance.rootLogLikelihood(0, 6), TOLERANCE);
    }

    @Test
    public void tipPartialsEqualTipStates() {
        double[] partials = new double[PATTERNS * 4];
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            partials[pattern * 4 + STATES[0][pattern]] = 1;
        instance.setTipStates(0, new int[PATTERNS]);
        instance.setTipPartials(0, partials);
        assertEquals(EXPECTED, evaluateTree(), TOLERANCE);
    }

    @Test
    public void partialsCanBeReadAndSet() {
        evaluateTree();
        double[] plain = new double[2 * PATTERNS * 4];
        double[] fractions = plain.clone();
        int[] exponents = new int[2 * PATTERNS];
        instance.getPartials(3, plain);
        instance.getPartials(3, fractions, exponents);
        for (int i = 0; i < plain.length; i++) {
            int row = i / 4;
            double expected = cherry(row % PATTERNS, i % 4, RATES[row / PATTERNS], LENGTHS);
            assertEquals(expected, plain[i], TOLERANCE);
            assertEquals(expected, Math.scalb(fractions[i], exponents[row]), TOLERANCE);
        }
        assertTrue(Arrays.stream(exponents).anyMatch(exponent -> exponent != 0));

        instance.setPartials(7, plain);
        instance.updatePartials(new Operations().add(8, 7, 3, 2, 2));
        assertEquals(EXPECTED, instance.rootLogLikelihood(0, 8), TOLERANCE);
    }

    @Test
    public void anEdgeHasALikelihoodAndDerivatives() {
        evaluateTree();
        MatrixUpdates updates = new MatrixUpdates();
        for (Order order : Order.values())
            updates.add(0, 0, 5 + order.ordinal(), LENGTHS[2] + LENGTHS[3], order);
        instance.updateMatrices(updates);
        assertEquals(EXPECTED, instance.edgeLogLikelihood(0, 3, 2, 5), TOLERANCE);

        Component edge = Component.edge(0, 3, 2, 5);
        Result result = instance.evaluate(edge.withDerivatives(6, 7));
        double step = 1e-4;
        double above = logLikelihood(withLength(2, LENGTHS[2] + step));
        double below = logLikelihood(withLength(2, LENGTHS[2] - step));
        assertEquals(EXPECTED, result.logLikelihood(), TOLERANCE);
        assertEquals(derivative(2), result.firstDerivative(), 1e-7);
        assertEquals((above - 2 * EXPECTED + below) / step / step, result.secondDerivative(), 1e-4);

        double[] sites = new double[PATTERNS];
        instance.getSiteValues(Order.FIRST_DERIVATIVE, sites);
        assertEquals(slope(t -> siteLogLikelihood(1, withLength(2, t)), LENGTHS[2]), sites[1],
                     1e-7);
        assertEquals(0, instance.evaluate(edge).firstDerivative(), 0);
    }

    @Test
    public void aMixtureAddsItsComponentsAtEachSite() {
        evaluateTree();
        instance.setCategoryWeights(1, new double[] {WEIGHTS[0], 0});
        instance.setCategoryWeights(2, new double[] {0, WEIGHTS[1] / 2});
        instance.setFrequencies(1, scaled(FREQUENCIES, 2));
        Component root = Component.root(0, 4);
        Result result =
            instance.evaluate(root.withWeights(1), root.withWeights(2).withFrequencies(1));
        assertEquals(EXPECTED, result.logLikelihood(), TOLERANCE);
    }

    /** Partition 0 keeps the usual tree, and partition 1 gets another length for tip 0. */
    private void changePartition1(double length) {
        instance.setPatternPartitions(2, new int[] {0, 1, 0, 1, 1});
        evaluateTree();
        instance.updateMatrices(new MatrixUpdates().add(0, 0, length));
        instance.updatePartials(1, TREE);
    }

    @Test
    public void partitionsHaveTheirOwnBranches() {
        changePartition1(0.7);
        Result[] results = new Result[2];
        Component[] roots = {Component.root(0, 4), Component.root(0, 4)};
        instance.evaluateByPartition(new int[] {1, 0}, roots, results);
        assertEquals(logLikelihood(withLength(0, 0.7), 1, 3, 4), results[0].logLikelihood(),
                     TOLERANCE);
        assertEquals(logLikelihood(LENGTHS, 0, 2), results[1].logLikelihood(), TOLERANCE);
    }

    @Test
    public void aBadPartitionLeavesTheOthersRight() {
        changePartition1(Double.NaN);
        Result[] results = new Result[2];
        Component[] roots = {Component.root(0, 4), Component.root(0, 4)};
        assertFails(Status.NOT_FINITE, "matrix 0",
                    () -> instance.evaluateByPartition(new int[] {1, 0}, roots, results));
        assertTrue(Double.isNaN(results[0].logLikelihood()));
        assertEquals(logLikelihood(LENGTHS, 0, 2), results[1].logLikelihood(), TOLERANCE);

        double[] sites = new double[PATTERNS];
        assertFails(Status.NOT_FINITE, "matrix 0",
                    () -> instance.getSiteValues(Order.VALUE, sites));
        assertEquals(siteLogLikelihood(0, LENGTHS), sites[0], TOLERANCE);
        assertTrue(Double.isNaN(sites[1]));
    }

    @Test
    public void badAndMissingInputsAreNamed() {
        double[] gradient = new double[5];
        assertFails(Status.NOT_FINITE, "the length for matrix 1 is NaN",
                    () -> instance.treeGradient(0, PARENTS, withLength(1, Double.NaN), gradient));
        assertArrayEquals(new double[] {Double.NaN, Double.NaN, Double.NaN, Double.NaN, 0},
                          gradient, 0);
        assertFails(Status.UNSET, "never set",
                    () -> instance.treeLogLikelihood(1, PARENTS, LENGTHS));
        assertEquals(EXPECTED, evaluateTree(), TOLERANCE);
    }

    @Test
    public void anImpossibleAlignmentIsMinusInfinity() {
        assertEquals(Double.NEGATIVE_INFINITY,
                     instance.treeLogLikelihood(0, PARENTS, new double[5]), 0);
    }
}
