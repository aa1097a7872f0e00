package org.hmsx;

/** Pre-order partials to compute, parents before children, for {@link Instance#updatePreorder}. */
public final class PreorderOperations extends Batch {
    /** Makes an empty list. */
    public PreorderOperations() {
        super(5);
    }

    /**
     * Adds destination = transposed matrix x (parent * (siblingMatrix x sibling)).
     *
     * @param parent the parent's pre-order buffer
     * @param matrix the node's own matrix
     * @param sibling the sibling's ordinary buffer
     */
    public PreorderOperations add(int destination, int parent, int matrix, int sibling,
                                  int siblingMatrix) {
        int start = append();
        fields[start] = destination;
        fields[start + 1] = parent;
        fields[start + 2] = matrix;
        fields[start + 3] = sibling;
        fields[start + 4] = siblingMatrix;
        return this;
    }
}
