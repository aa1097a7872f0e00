package org.hmsx;

/** Branches to sum over, for {@link Instance#crossProducts}. */
public final class CrossProductEdges extends Batch {
    /** Makes an empty list. */
    public CrossProductEdges() {
        super(2);
    }

    /** Adds a node's two buffers, and the length of the branch above it. */
    public CrossProductEdges add(int postorder, int preorder, double length) {
        int start = append(length);
        fields[start] = postorder;
        fields[start + 1] = preorder;
        return this;
    }
}
