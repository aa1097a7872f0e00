package org.hmsx;

import java.util.Optional;

/** A plugin file that the library found, from {@link Hmsx#plugins}. */
public final class Plugin {
    private final String name;
    private final String path;
    private final String problem;
    private final boolean loaded;

    Plugin(int index) {
        long[] numbers = new long[1];
        byte[][] texts = Native.pluginInfo(index, numbers);
        name = Native.decode(texts[0]);
        path = Native.decode(texts[1]);
        problem = Native.decode(texts[2]);
        loaded = numbers[0] != 0;
    }

    /** Returns its name, such as "cpu"; the file's name if it did not load. */
    public String name() {
        return name;
    }

    /** Returns the file. */
    public String path() {
        return path;
    }

    /** Returns why it was skipped or has no device, with the remedy; otherwise empty. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Returns false if it was skipped. */
    public boolean isLoaded() {
        return loaded;
    }

    @Override
    public String toString() {
        return name + " (" + path + ")" + (problem == null ? "" : ": " + problem);
    }
}
