package org.hmsx;

import java.util.Optional;

/** How an instance computes, at the time of a call to {@link Instance#details}. */
public final class Details {
    private final String device;
    private final String description;
    private final String kernel;
    private final String note;
    private final long memoryBytes;
    private final Precision precision;
    private final int threadCount;

    Details(long instance) {
        long[] numbers = new long[3];
        byte[][] texts = Native.details(instance, numbers);
        device = Native.decode(texts[0]);
        description = Native.decode(texts[1]);
        kernel = Native.decode(texts[2]);
        note = Native.decode(texts[3]);
        memoryBytes = numbers[0];
        precision = Precision.values()[(int)numbers[1]];
        threadCount = (int)numbers[2];
    }

    /** Returns the device's {@linkplain Device#name name}. */
    public String device() {
        return device;
    }

    /** Returns the hardware's own name. */
    public String description() {
        return description;
    }

    /** Returns the kernel in use, such as "avx2". */
    public String kernel() {
        return kernel;
    }

    /** Returns why devices earlier in the builder's list gave way; empty if none did. */
    public Optional<String> note() {
        return note.isEmpty() ? Optional.empty() : Optional.of(note);
    }

    /** Returns what the instance holds on its device. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** Returns how partials are held. */
    public Precision precision() {
        return precision;
    }

    /** Returns the most threads that the instance will use. */
    public int threadCount() {
        return threadCount;
    }

    @Override
    public String toString() {
        return device + " (" + description + "), kernel " + kernel + ", precision " + precision +
            ", threads " + threadCount;
    }
}
