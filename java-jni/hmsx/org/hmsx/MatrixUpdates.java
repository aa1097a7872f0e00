package org.hmsx;

import java.util.Objects;

/**
 * Transition matrices to compute, for {@link Instance#updateMatrices}. A length below -1e-12 counts
 * as not finite; from there to 0, as 0.
 */
public final class MatrixUpdates extends Batch {
    /** Makes an empty list. */
    public MatrixUpdates() {
        super(4);
    }

    /** Adds a branch's probabilities, from the eigen system and rates in slot {@code model}. */
    public MatrixUpdates add(int model, int matrix, double length) {
        return add(model, model, matrix, length, Order.VALUE);
    }

    /**
     * Adds exp(Q r t) for each category's rate r, or a derivative of it by t, at t = length.
     *
     * @param eigen the slot of Q
     * @param rates the slot of the rates, or {@link Instance#NONE} for rates of 1
     */
    public MatrixUpdates add(int eigen, int rates, int matrix, double length, Order order) {
        Objects.requireNonNull(order, "order");
        int start = append(length);
        fields[start] = matrix;
        fields[start + 1] = eigen;
        fields[start + 2] = rates;
        fields[start + 3] = order.ordinal();
        return this;
    }
}
