package org.hmsx;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.junit.After;
import org.junit.function.ThrowingRunnable;

/** A Jukes-Cantor problem with two rate categories, and its closed forms. */
public abstract class ThreeTips {
    static final double TOLERANCE = 1e-12;
    static final int PATTERNS = 5;
    static final int[][] STATES = {
        {0, 1, 2, 3, 0}, {0, 1, 3, 3, 1}, {0, 2, Instance.MISSING, 1, 2}};
    static final double[] PATTERN_WEIGHTS = {3, 1, 2, 1, 4};
    static final double[] RATES = {0.4, 2.4};
    static final double[] WEIGHTS = {0.7, 0.3};
    static final double[] VECTORS = {1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1};
    static final double[] INVERSE = scaled(VECTORS, 0.25);
    static final double[] VALUES = {0, -4.0 / 3, -4.0 / 3, -4.0 / 3};
    static final double[] FREQUENCIES = {0.25, 0.25, 0.25, 0.25};
    static final int[] PARENTS = {3, 3, 4, 4, Instance.NONE};
    static final double[] LENGTHS = {0.1, 0.2, 0.3, 0.05, 0};

    /** Only slot 0 of its three has been set. */
    final Instance instance = open(builder());

    @After
    public void closeInstance() {
        instance.close();
    }

    static InstanceBuilder builder() {
        return Instance.builder(3, 4, PATTERNS).categoryCount(2).modelCount(3);
    }

    static Instance open(InstanceBuilder builder) {
        Instance instance = builder.build();
        for (int tip = 0; tip < 3; tip++)
            instance.setTipStates(tip, STATES[tip]);
        instance.setPatternWeights(PATTERN_WEIGHTS);
        instance.setEigenSystem(0, VECTORS, INVERSE, VALUES);
        instance.setFrequencies(0, FREQUENCIES);
        instance.setCategoryWeights(0, WEIGHTS);
        instance.setCategoryRates(0, RATES);
        return instance;
    }

    static double[] scaled(double[] values, double factor) {
        return Arrays.stream(values).map(value -> value * factor).toArray();
    }

    static double[] withLength(int node, double length) {
        double[] lengths = LENGTHS.clone();
        lengths[node] = length;
        return lengths;
    }

    static double probability(int from, int to, double distance) {
        if (to == Instance.MISSING)
            return 1;
        return 0.25 + (from == to ? 0.75 : -0.25) * Math.exp(-4 * distance / 3);
    }

    static double cherry(int pattern, int state, double rate, double[] lengths) {
        return probability(state, STATES[0][pattern], rate * lengths[0]) *
            probability(state, STATES[1][pattern], rate * lengths[1]);
    }

    /** The model is reversible, so the root can be put at node 3. */
    static double siteLogLikelihood(int pattern, double[] lengths) {
        double sum = 0;
        for (int c = 0; c < 2; c++)
            for (int state = 0; state < 4; state++)
                sum += WEIGHTS[c] * 0.25 * cherry(pattern, state, RATES[c], lengths) *
                       probability(state, STATES[2][pattern], RATES[c] * (lengths[2] + lengths[3]));
        return Math.log(sum);
    }

    static double logLikelihood(double[] lengths, int... patterns) {
        double sum = 0;
        for (int pattern : patterns)
            sum += PATTERN_WEIGHTS[pattern] * siteLogLikelihood(pattern, lengths);
        return sum;
    }

    static double logLikelihood(double[] lengths) {
        return logLikelihood(lengths, 0, 1, 2, 3, 4);
    }

    static double slope(DoubleUnaryOperator function, double x) {
        double step = 1e-6;
        return (function.applyAsDouble(x + step) - function.applyAsDouble(x - step)) / (2 * step);
    }

    static double derivative(int node) {
        return slope(length -> logLikelihood(withLength(node, length)), LENGTHS[node]);
    }

    static <T extends Throwable> T assertSays(Class<T> type, String text, ThrowingRunnable call) {
        T thrown = assertThrows(type, call);
        assertTrue(thrown.getMessage(), thrown.getMessage().contains(text));
        return thrown;
    }

    static void assertFails(HmsxException.Status status, String text, ThrowingRunnable call) {
        assertEquals(status, assertSays(HmsxException.class, text, call).status());
    }

    double evaluateTree() {
        return instance.treeLogLikelihood(0, PARENTS, LENGTHS);
    }
}
