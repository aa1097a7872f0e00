package org.hmsx;

import java.util.Objects;

/** One term of a mixture, for {@link Instance#evaluate}: a root, or an edge. It is immutable. */
public final class Component {
    // The fields of hmsx_component, in order.
    private static final int CHILD = 1;
    private static final int FIRST_DERIVATIVE = 3;
    private static final int SECOND_DERIVATIVE = 4;
    private static final int WEIGHTS = 5;
    private static final int FREQUENCIES = 6;
    private static final int WIDTH = 7;

    private final int[] fields;

    private Component(int... fields) {
        this.fields = fields;
    }

    /** Returns a root, with the frequencies and category weights in slot {@code model}. */
    public static Component root(int model, int buffer) {
        int none = Instance.NONE;
        return new Component(buffer, none, none, none, none, model, model);
    }

    /** Returns the edge, with the given matrix, that joins two halves of an unrooted tree. */
    public static Component edge(int model, int parent, int child, int matrix) {
        int none = Instance.NONE;
        if (child == none)
            throw new IllegalArgumentException("child is -1; an edge needs a buffer at each end");
        return new Component(parent, child, matrix, none, none, model, model);
    }

    /**
     * Returns this edge, asking also for derivatives by its length.
     *
     * @param first the matrix that holds the first derivative of the edge's probabilities
     * @param second the one that holds the second, or {@link Instance#NONE}
     * @throws IllegalStateException if this is a root
     */
    public Component withDerivatives(int first, int second) {
        if (fields[CHILD] == Instance.NONE)
            throw new IllegalStateException("a root has no length to differentiate by");
        return with(FIRST_DERIVATIVE, first).with(SECOND_DERIVATIVE, second);
    }

    /** Returns this component with the category weights of another slot. */
    public Component withWeights(int slot) {
        return with(WEIGHTS, slot);
    }

    /** Returns this component with the frequencies of another slot. */
    public Component withFrequencies(int slot) {
        return with(FREQUENCIES, slot);
    }

    private Component with(int field, int value) {
        int[] changed = fields.clone();
        changed[field] = value;
        return new Component(changed);
    }

    static int[] pack(Component[] components) {
        Objects.requireNonNull(components, "components");
        int[] packed = new int[Math.multiplyExact(components.length, WIDTH)];
        for (int k = 0; k < components.length; k++) {
            if (components[k] == null)
                throw new NullPointerException("components[" + k + "]");
            System.arraycopy(components[k].fields, 0, packed, k * WIDTH, WIDTH);
        }
        return packed;
    }
}
