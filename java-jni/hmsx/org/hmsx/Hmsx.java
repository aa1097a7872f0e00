package org.hmsx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** What the library offers on this machine. The lists are fixed for the process. */
public final class Hmsx {
    private Hmsx() {
    }

    /** Returns the native library's version, as "major.minor.patch". */
    public static String version() {
        NativeLibrary.load();
        return Native.decode(Native.version());
    }

    /** Lists the devices of all plugins, unusable ones too. "cpu:0" comes first. */
    public static List<Device> devices() {
        NativeLibrary.load();
        return list(Native.deviceCount(), Device::new);
    }

    /** Lists the plugin files found, skipped ones too. */
    public static List<Plugin> plugins() {
        NativeLibrary.load();
        return list(Native.pluginCount(), Plugin::new);
    }

    private static <T> List<T> list(int count, IntFunction<T> describe) {
        List<T> items = new ArrayList<>(count);
        for (int index = 0; index < count; index++)
            items.add(describe.apply(index));
        return Collections.unmodifiableList(items);
    }
}
