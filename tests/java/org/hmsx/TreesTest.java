package org.hmsx;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.function.Consumer;
import org.junit.Test;

/** Rate matrices, mixtures, gradients by the model and posteriors. */
public final class TreesTest extends ThreeTips {
    private static final double DIFFERENCE_TOLERANCE = 1e-6;

    private static double[] jukesCantor(double rate) {
        double[] q = new double[16];
        Arrays.setAll(q, i -> i / 4 == i % 4 ? -rate : rate / 3);
        return q;
    }

    private void assertSlopes(double[] found, double[] values, Consumer<double[]> setter) {
        for (int i = 0; i < values.length; i++) {
            int varied = i;
            double[] changed = values.clone();
            double expected = slope(value -> {
                changed[varied] = value;
                setter.accept(changed);
                return evaluateTree();
            }, values[i]);
            assertEquals(expected, found[i], DIFFERENCE_TOLERANCE);
        }
        setter.accept(values);
    }

    /** The probability of a category, the state at node 3 and the pattern. */
    private static double joint(int pattern, int category, int state) {
        double rate = RATES[category];
        return WEIGHTS[category] * 0.25 * cherry(pattern, state, rate, LENGTHS) *
            probability(state, STATES[2][pattern], rate * (LENGTHS[2] + LENGTHS[3]));
    }

    @Test
    public void aRateMatrixServesOnAnUnrootedTree() {
        instance.setRateMatrix(0, jukesCantor(1));
        double[] lengths = {LENGTHS[0], LENGTHS[1], LENGTHS[2] + LENGTHS[3], 0};
        assertEquals(logLikelihood(LENGTHS),
                     instance.treeLogLikelihood(0, new int[] {3, 3, 3, Instance.NONE}, lengths),
                     TOLERANCE);
    }

    @Test
    public void aTipCanBeSetsOfStates() {
        instance.setTipSets(2, new long[] {0b0001, 0b0100, 0b1111, 0b0010, 0b0100});
        assertEquals(logLikelihood(LENGTHS), evaluateTree(), TOLERANCE);
        assertSays(IllegalArgumentException.class, "is empty",
                   () -> instance.setTipSets(2, new long[5]));
    }

    /** The categories' rates move into their matrices, and their weights into their frequencies. */
    @Test
    public void categoriesCanHaveTheirOwnModels() {
        double[] frequencies = new double[8];
        Arrays.setAll(frequencies, i -> 0.25 * WEIGHTS[i / 4]);
        instance.setRateMatrix(1, jukesCantor(RATES[0]));
        instance.setRateMatrix(2, jukesCantor(RATES[1]));
        instance.setCategoryModels(0, new int[] {1, 2});
        instance.setCategoryFrequencies(0, frequencies);
        instance.setCategoryRates(0, new double[] {1, 1});
        instance.setCategoryWeights(0, new double[] {1, 1});
        assertEquals(logLikelihood(LENGTHS), evaluateTree(), TOLERANCE);
    }

    @Test
    public void theModelGradientMatchesFiniteDifferences() {
        double[] byLength = new double[5];
        double[] byEntry = new double[16];
        double[] byFrequency = new double[4];
        double[] byRate = new double[2];
        double[] byWeight = new double[2];
        Gradients into = new Gradients()
                             .lengths(byLength)
                             .rateMatrix(byEntry)
                             .frequencies(byFrequency)
                             .categoryRates(byRate)
                             .categoryWeights(byWeight);
        assertEquals(logLikelihood(LENGTHS), instance.treeModelGradient(0, PARENTS, LENGTHS, into),
                     TOLERANCE);
        for (int node = 0; node < 5; node++)
            assertEquals(derivative(node), byLength[node], DIFFERENCE_TOLERANCE);
        assertSlopes(byEntry, jukesCantor(1), q -> instance.setRateMatrix(0, q));
        assertSlopes(byFrequency, FREQUENCIES, values -> instance.setFrequencies(0, values));
        assertSlopes(byRate, RATES, values -> instance.setCategoryRates(0, values));
        assertSlopes(byWeight, WEIGHTS, values -> instance.setCategoryWeights(0, values));
    }

    @Test
    public void aBadModelGivesNaNAndAWrongLengthIsRefused() {
        double[] byRate = new double[2];
        Gradients into = new Gradients().categoryRates(byRate);
        instance.setRateMatrix(0, jukesCantor(-1));
        assertFails(HmsxException.Status.NOT_FINITE, "rate matrix 0",
                    () -> instance.treeModelGradient(0, PARENTS, LENGTHS, into));
        assertTrue(Double.isNaN(byRate[0]));
        into.frequencies(new double[3]);
        assertSays(IllegalArgumentException.class, "frequencies",
                   () -> instance.treeModelGradient(0, PARENTS, LENGTHS, into));
    }

    @Test
    public void posteriorsMatchTheClosedForm() {
        double[] expectedCategories = new double[PATTERNS * 2];
        double[] expectedStates = new double[PATTERNS * 4];
        for (int p = 0; p < PATTERNS; p++) {
            for (int c = 0; c < 2; c++) {
                for (int s = 0; s < 4; s++) {
                    double share = joint(p, c, s) / Math.exp(siteLogLikelihood(p, LENGTHS));
                    expectedCategories[p * 2 + c] += share;
                    expectedStates[p * 4 + s] += share;
                }
            }
        }
        double[] categories = new double[PATTERNS * 2];
        double[] states = new double[PATTERNS * 4];
        instance.treeCategoryPosteriors(0, PARENTS, LENGTHS, categories);
        instance.treeStatePosteriors(0, PARENTS, LENGTHS, new int[] {3}, states);
        assertArrayEquals(expectedCategories, categories, TOLERANCE);
        assertArrayEquals(expectedStates, states, TOLERANCE);
    }
}
