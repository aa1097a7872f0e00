package org.hmsx;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;

/**
 * The sizes and device of an instance, from {@link Instance#builder}. For each number, 0 selects
 * the default.
 */
public final class InstanceBuilder {
    private final int tipCount;
    private final int stateCount;
    private final int patternCount;
    private int categoryCount;
    private int bufferCount;
    private int matrixCount;
    private int modelCount;
    private int threadLimit;
    private Precision precision = Precision.DOUBLE;
    private byte[] device;
    private byte[] kernel;

    InstanceBuilder(int tipCount, int stateCount, int patternCount) {
        this.tipCount = tipCount;
        this.stateCount = stateCount;
        this.patternCount = patternCount;
    }

    /** Sets C, up to 4,096. The default is 1. */
    public InstanceBuilder categoryCount(int count) {
        categoryCount = count;
        return this;
    }

    /** Sets the number of buffers, tips included. The default is two per node of the tree. */
    public InstanceBuilder bufferCount(int count) {
        bufferCount = count;
        return this;
    }

    /** Sets the number of matrices. The default is two per node of the tree. */
    public InstanceBuilder matrixCount(int count) {
        matrixCount = count;
        return this;
    }

    /** Sets the slots for eigen systems, frequencies, weights and rates. The default is 1. */
    public InstanceBuilder modelCount(int count) {
        modelCount = count;
        return this;
    }

    /** Sets the most threads to use. The default is the process's share of the machine. */
    public InstanceBuilder threadLimit(int limit) {
        threadLimit = limit;
        return this;
    }

    /** Sets how partials are held. The default is {@link Precision#DOUBLE}. */
    public InstanceBuilder precision(Precision precision) {
        this.precision = requireNonNull(precision, "precision");
        return this;
    }

    /**
     * Names a device ("cuda:1"), a plugin for the first of its devices that can serve ("cuda"),
     * or "auto" for the fastest on this shape. In a list ("cuda,cpu"), one that cannot serve
     * gives way to the next. The default is "cpu".
     */
    public InstanceBuilder device(String name) {
        device = encode("device", name);
        return this;
    }

    /** Names one of the device's {@linkplain Device#kernels kernels}, in place of the best. */
    public InstanceBuilder kernel(String name) {
        kernel = encode("kernel", name);
        return this;
    }

    /**
     * Creates an instance. The builder can be used again.
     *
     * @throws IllegalArgumentException if a size is out of range
     * @throws HmsxException if the work does not fit, or no device named can serve
     */
    public Instance build() {
        NativeLibrary.load();
        return new Instance(Native.create(numbers(), device, kernel));
    }

    /**
     * Briefly times a full evaluation of synthetic data of this shape, on the device that
     * {@link #build} would choose. The answer is remembered for the process.
     */
    public double measureSeconds() {
        NativeLibrary.load();
        return Native.measure(numbers(), device, kernel);
    }

    private int[] numbers() {
        return new int[] {tipCount,    stateCount, patternCount, categoryCount,      bufferCount,
                          matrixCount, modelCount, threadLimit,  precision.ordinal()};
    }

    private static byte[] encode(String argument, String text) {
        if (requireNonNull(text, argument).indexOf('\0') >= 0)
            throw new IllegalArgumentException(argument + " holds a NUL character");
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
