package org.hmsx;

/** Partials to compute, children before parents, for {@link Instance#updatePartials}. */
public final class Operations extends Batch {
    /** Makes an empty list. */
    public Operations() {
        super(5);
    }

    /**
     * Adds destination = (leftMatrix x left) * (rightMatrix x right), state by state. The
     * destination may be neither one of its own inputs nor a tip that holds states.
     */
    public Operations add(int destination, int left, int leftMatrix, int right, int rightMatrix) {
        int start = append();
        fields[start] = destination;
        fields[start + 1] = left;
        fields[start + 2] = leftMatrix;
        fields[start + 3] = right;
        fields[start + 4] = rightMatrix;
        return this;
    }
}
