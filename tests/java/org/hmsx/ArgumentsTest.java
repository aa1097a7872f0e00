package org.hmsx;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public final class ArgumentsTest extends ThreeTips {
    private static final Class<IllegalArgumentException> REFUSED = IllegalArgumentException.class;

    @Before
    public void fillTheBuffers() {
        instance.treeGradient(0, PARENTS, LENGTHS, new double[5]);
    }

    @After
    public void nothingHasChanged() {
        assertEquals(logLikelihood(LENGTHS), instance.rootLogLikelihood(0, 4), TOLERANCE);
        assertEquals(logLikelihood(LENGTHS), evaluateTree(), TOLERANCE);
    }

    private static <T> void wrongLengths(int length, IntFunction<T> allocate, Consumer<T> call) {
        for (int wrong : new int[] {0, length - 1, length + 1, 100_000})
            assertThrows(REFUSED, () -> call.accept(allocate.apply(wrong)));
    }

    private static <T> void required(int length, IntFunction<T> allocate, Consumer<T> call) {
        assertThrows(NullPointerException.class, () -> call.accept(null));
        wrongLengths(length, allocate, call);
    }

    private static void doubles(int length, Consumer<double[]> call) {
        required(length, double[] ::new, call);
    }

    private static void ints(int length, Consumer<int[]> call) {
        required(length, int[] ::new, call);
    }

    @Test
    public void settersRefuseNullShortAndLongArrays() {
        ints(PATTERNS, array -> instance.setTipStates(0, array));
        ints(PATTERNS, array -> instance.setPatternPartitions(2, array));
        ints(2,
             array -> instance.updateMatricesByCategory(array, new MatrixUpdates().add(0, 0, 1)));
        doubles(PATTERNS * 4, array -> instance.setTipPartials(0, array));
        doubles(PATTERNS, instance::setPatternWeights);
        doubles(16, array -> instance.setEigenSystem(0, array, INVERSE, VALUES));
        doubles(16, array -> instance.setEigenSystem(0, VECTORS, array, VALUES));
        doubles(16, array -> instance.setEigenSystem(0, array, array, VALUES));
        doubles(4, array -> instance.setEigenSystem(0, VECTORS, INVERSE, array));
        wrongLengths(4, double[] ::new,
                     array -> instance.setEigenSystem(0, VECTORS, INVERSE, VALUES, array));
        doubles(4, array -> instance.setFrequencies(0, array));
        doubles(2, array -> instance.setCategoryWeights(0, array));
        doubles(2, array -> instance.setCategoryRates(0, array));
        doubles(32, array -> instance.setMatrix(0, array, 1));
        doubles(PATTERNS * 8, array -> instance.setPartials(4, array));
    }

    @Test
    public void queriesRefuseNullShortAndLongArrays() {
        ints(5, array -> instance.treeLogLikelihood(0, array, LENGTHS));
        ints(5, array -> instance.treeGradient(0, array, LENGTHS, new double[5]));
        doubles(5, array -> instance.treeLogLikelihood(0, PARENTS, array));
        doubles(5, array -> instance.treeGradient(0, PARENTS, array, new double[5]));
        doubles(5, array -> instance.treeGradient(0, PARENTS, LENGTHS, array));
        doubles(32, array -> instance.getMatrix(0, array));
        doubles(PATTERNS * 8, array -> instance.getPartials(4, array));
        wrongLengths(PATTERNS * 2, int[] ::new,
                     array -> instance.getPartials(4, new double[PATTERNS * 8], array));
        doubles(PATTERNS, array -> instance.getSiteValues(Order.VALUE, array));
        doubles(16, array -> instance.crossProducts(0, 0, new CrossProductEdges(), array));

        DerivativeEdges edge = new DerivativeEdges().add(0, 5, 4);
        wrongLengths(1, double[] ::new,
                     array -> instance.edgeDerivatives(0, edge, array, null, null));
        wrongLengths(1, double[] ::new,
                     array -> instance.edgeDerivatives(0, edge, null, array, null));
        wrongLengths(PATTERNS, double[] ::new,
                     array -> instance.edgeDerivatives(0, edge, null, null, array));

        Component[] root = {Component.root(0, 4)};
        ints(1, array -> instance.evaluateByPartition(array, root, new Result[1]));
        required(1, Result[] ::new, array -> instance.evaluateByPartition(new int[1], root, array));
    }

    @Test
    public void nullObjectsAreNamed() {
        Class<NullPointerException> type = NullPointerException.class;
        assertSays(type, "updates", () -> instance.updateMatrices(null));
        assertSays(type, "operations", () -> instance.updatePartials(null));
        assertSays(type, "operations", () -> instance.updatePartials(0, null));
        assertSays(type, "operations", () -> instance.updatePreorder(null));
        assertSays(type, "operations", () -> instance.updatePreorder(0, null));
        assertSays(type, "edges", () -> instance.edgeDerivatives(0, null, null, null, null));
        assertSays(type, "edges", () -> instance.crossProducts(0, 0, null, new double[16]));
        assertSays(type, "order", () -> instance.getSiteValues(null, new double[PATTERNS]));
        assertSays(type, "components[1]", () -> instance.evaluate(Component.root(0, 4), null));
        assertSays(type, "device", () -> builder().device(null));
        assertSays(type, "precision", () -> builder().precision(null));
    }

    @Test
    public void refusalsCarryTheLibrarysMessage() {
        Operations operations = new Operations().add(4, 0, 0, 1, 1).add(3, 0, 0, 16, 1);
        assertSays(REFUSED, "operations[1].right is 16; it must be from 0 to 9",
                   () -> instance.updatePartials(operations));
        assertSays(REFUSED, "tip is -1", () -> instance.setTipStates(-1, STATES[0]));
        assertSays(REFUSED, "at least 1", () -> instance.evaluate());
        assertSays(REFUSED, "thread_limit is -1", () -> instance.setThreadLimit(-1));
        assertSays(REFUSED, "state_count is 1", () -> Instance.builder(2, 1, 1).build());
    }

    @Test
    public void rootsAndEdgesAreNotMistakenForEachOther() {
        assertSays(REFUSED, "child is -1", () -> Component.edge(0, 3, Instance.NONE, 0));
        assertThrows(IllegalStateException.class, () -> Component.root(0, 4).withDerivatives(1, 2));
    }

    @Test
    public void aRefusedQueryLeavesItsOutput() {
        double[] values = new double[32];
        Arrays.fill(values, 7);
        double[] before = values.clone();
        assertThrows(REFUSED, () -> instance.getMatrix(Integer.MAX_VALUE, values));
        assertArrayEquals(before, values, 0);
    }
}
