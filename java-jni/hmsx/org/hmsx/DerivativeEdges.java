package org.hmsx;

/** Branches to differentiate by, for {@link Instance#edgeDerivatives}. */
public final class DerivativeEdges extends Batch {
    /** Makes an empty list. */
    public DerivativeEdges() {
        super(3);
    }

    /**
     * Adds a node's two buffers, and a matrix D. For the derivative by the branch's length, D is
     * each category's rate times Q: the {@link Order#FIRST_DERIVATIVE} matrix of length 0.
     */
    public DerivativeEdges add(int postorder, int preorder, int matrix) {
        int start = append();
        fields[start] = postorder;
        fields[start + 1] = preorder;
        fields[start + 2] = matrix;
        return this;
    }
}
