package org.hmsx;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Something to compute on, from {@link Hmsx#devices}. */
public final class Device {
    /** What a device is or can do. Later versions may add features. */
    public enum Feature {
        // The ordinals are the positions of the HMSX_DEVICE_ bits.

        /** Computes in double precision. */
        DOUBLE,
        /** Computes in single precision. */
        SINGLE,
        /** Uses the host's threads, under the thread limit. */
        THREADS,
        /** Is a graphics card or other accelerator, not a CPU. */
        GPU,
        /** Is used only when named, never by "auto". */
        ON_REQUEST
    }

    private final String name;
    private final String plugin;
    private final String description;
    private final String kernels;
    private final String problem;
    private final long memoryBytes;
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);

    Device(int index) {
        long[] numbers = new long[2];
        byte[][] texts = Native.deviceInfo(index, numbers);
        name = Native.decode(texts[0]);
        plugin = Native.decode(texts[1]);
        description = Native.decode(texts[2]);
        kernels = Native.decode(texts[3]);
        problem = Native.decode(texts[4]);
        memoryBytes = numbers[0];
        for (Feature feature : Feature.values())
            if ((numbers[1] & (1L << feature.ordinal())) != 0)
                features.add(feature);
    }

    /** Returns the name to give to {@link InstanceBuilder#device}, such as "cuda:0". */
    public String name() {
        return name;
    }

    /** Returns the name of its plugin, such as "cuda". */
    public String plugin() {
        return plugin;
    }

    /** Returns the hardware's own name. */
    public String description() {
        return description;
    }

    /** Returns the choices for {@link InstanceBuilder#kernel}, best first. */
    public List<String> kernels() {
        if (kernels == null || kernels.isEmpty())
            return Collections.emptyList();
        return Collections.unmodifiableList(Arrays.asList(kernels.split(" ")));
    }

    /** Returns why it cannot be used, with the remedy; empty if it can. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Returns its whole memory; 0 if it uses the host's. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** Returns what it is and can do. */
    public Set<Feature> features() {
        return Collections.unmodifiableSet(features);
    }

    @Override
    public String toString() {
        return name + " (" + description + ")" + (problem == null ? "" : ": " + problem);
    }
}
