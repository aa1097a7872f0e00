package org.hmsx;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import org.junit.Test;

public final class MatricesTest extends ThreeTips {
    private static double[] probabilities(double... distances) {
        double[] values = new double[32];
        Arrays.setAll(values, i -> probability(i / 4 % 4, i % 4, distances[i / 16]));
        return values;
    }

    private double[] read(int matrix) {
        double[] values = new double[32];
        instance.getMatrix(matrix, values);
        return values;
    }

    @Test
    public void eigenSystemsAndRatesHaveSeparateSlots() {
        instance.setCategoryRates(1, new double[] {2, 3});
        instance.updateMatrices(new MatrixUpdates()
                                    .add(0, 5, 0.1)
                                    .add(0, 1, 6, 0.1, Order.VALUE)
                                    .add(0, Instance.NONE, 7, 0.1, Order.VALUE));
        assertArrayEquals(probabilities(0.04, 0.24), read(5), TOLERANCE);
        assertArrayEquals(probabilities(0.2, 0.3), read(6), TOLERANCE);
        assertArrayEquals(probabilities(0.1, 0.1), read(7), TOLERANCE);
    }

    @Test
    public void eachCategoryCanHaveItsOwnRateMatrix() {
        instance.setEigenSystem(2, VECTORS, INVERSE, scaled(VALUES, 5));
        instance.updateMatricesByCategory(new int[] {2, 0}, new MatrixUpdates().add(0, 3, 0.1));
        assertArrayEquals(probabilities(0.2, 0.24), read(3), TOLERANCE);
    }

    @Test
    public void complexEigenvaluesRotate() {
        double[] identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        instance.setEigenSystem(1, identity, identity, new double[] {-1, -1, 0, 0},
                                new double[] {2, -2, 0, 0});
        instance.updateMatrices(new MatrixUpdates().add(1, 0, 0.3));
        assertEquals(Math.exp(-0.3) * Math.cos(0.6), read(0)[0], TOLERANCE);
        assertEquals(Math.exp(-0.3) * Math.sin(0.6), read(0)[1], TOLERANCE);
    }

    @Test
    public void matricesCombine() {
        double[] first = new double[32];
        double[] second = new double[32];
        first[1] = 2;  // Row 0, column 1.
        second[6] = 3; // Row 1, column 2.
        instance.setMatrix(0, first, 0);
        instance.setMatrix(1, second, 0);
        instance.multiplyMatrices(2, 0, 1);
        instance.addMatrices(3, 0, 1);
        instance.transposeMatrix(4, 0);
        assertArrayEquals(Arrays.copyOf(new double[] {0, 0, 6}, 32), read(2), 0);
        assertArrayEquals(Arrays.copyOf(new double[] {0, 2, 0, 0, 0, 0, 3}, 32), read(3), 0);
        assertArrayEquals(Arrays.copyOf(new double[] {0, 0, 0, 0, 2}, 32), read(4), 0);
    }

    @Test
    public void anUnknownStateReadsTheRowSum() {
        evaluateTree();
        instance.setMatrix(2, read(2), 0.5);
        instance.updatePartials(new Operations().add(4, 3, 3, 2, 2));
        assertEquals(logLikelihood(LENGTHS) + PATTERN_WEIGHTS[2] * Math.log(0.5),
                     instance.rootLogLikelihood(0, 4), TOLERANCE);
    }
}
