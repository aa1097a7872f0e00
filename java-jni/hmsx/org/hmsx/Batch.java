package org.hmsx;

import java.util.Arrays;

/**
 * A growing list of work for one call. It holds plain numbers, so a sampler can clear and refill it
 * at every step without making garbage. Indices are checked when an instance is given the list.
 * Like an ArrayList, it is for one thread at a time.
 */
public abstract class Batch {
    private static final int FIRST_CAPACITY = 16;

    /** Each entry's integers, in the order of its struct in hmsx.h. */
    int[] fields = {};
    /** Each entry's branch length, in the kinds of list that have them. */
    double[] lengths = {};

    private final int width;
    private int size;

    Batch(int width) {
        this.width = width;
    }

    /** Returns the number of entries. */
    public final int size() {
        return size;
    }

    /** Removes all entries, and keeps the memory. */
    public final void clear() {
        size = 0;
    }

    /** Adds an entry, and returns where its fields start. */
    final int append() {
        if (size * width == fields.length)
            fields = Arrays.copyOf(fields, Math.multiplyExact(nextCapacity(), width));
        return size++ * width;
    }

    final int append(double length) {
        if (size == lengths.length)
            lengths = Arrays.copyOf(lengths, nextCapacity());
        lengths[size] = length;
        return append();
    }

    private int nextCapacity() {
        return Math.max(FIRST_CAPACITY, Math.multiplyExact(size, 2));
    }
}
