package org.hmsx;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Properties;
import java.util.Set;

/** Finds and loads libhmsx-jni. */
final class NativeLibrary {
    private static final String FILE_NAME =
        "lib" + System.mapLibraryName("hmsx-jni").replaceFirst("^lib", "");
    private static final String NEEDED_ON_WINDOWS = "libhmsx-1.dll";
    private static final String PROPERTY = "hmsx.library";

    private static boolean loaded;

    private NativeLibrary() {
    }

    /** Not a static initializer, which would explain a failure only the first time. */
    @SuppressWarnings("restricted")
    static synchronized void load() {
        if (loaded)
            return;
        Properties build = readBuildProperties();
        File file = find(candidates(build));
        // Windows does not look beside a library for those that it needs.
        File needed = new File(file.getParentFile(), NEEDED_ON_WINDOWS);
        if (needed.isFile())
            System.load(needed.getPath());
        System.load(file.getPath());

        // JNI does not check arguments, so a method that has changed would crash the JVM.
        String expected = build.getProperty("version");
        String found = Native.decode(Native.glueVersion());
        if (!found.equals(expected))
            throw new UnsatisfiedLinkError(file + " has the native methods of hmsx " + found +
                                           ", but the jar needs those of hmsx " + expected +
                                           "; use the jar that was installed with the library");
        loaded = true;
    }

    private static File find(Set<File> candidates) {
        StringBuilder message = new StringBuilder("hmsx's native library is in none of:\n");
        for (File candidate : candidates) {
            if (candidate.isFile())
                return candidate;
            message.append("    ").append(candidate).append('\n');
        }
        throw new UnsatisfiedLinkError(
            message + "Use hmsx.jar where it was installed, or a symbolic link to it, or run "
            + "java with -D" + PROPERTY + "=/path/to/" + FILE_NAME);
    }

    private static Set<File> candidates(Properties build) {
        Set<File> files = new LinkedHashSet<>();
        String chosen = System.getProperty(PROPERTY, "");
        if (!chosen.isEmpty()) {
            File file = new File(chosen);
            files.add(resolved(file.isDirectory() ? new File(file, FILE_NAME) : file));
            return files;
        }

        File jar = ownJar();
        if (jar != null) {
            File folder = new File(jar.getParentFile(), build.getProperty("relativeFolder"));
            files.add(resolved(new File(folder, FILE_NAME)));
        }
        // An empty or relative entry would load code from the working directory.
        for (String folder : System.getProperty("java.library.path", "").split(File.pathSeparator))
            if (new File(folder).isAbsolute())
                files.add(new File(folder, FILE_NAME));
        // This serves a copy of the jar, such as the one that Maven keeps.
        files.add(new File(build.getProperty("installedFolder"), FILE_NAME));
        return files;
    }

    /** Returns null if the classes come from no plain file, as in a jar within a jar. */
    private static File ownJar() {
        CodeSource source = NativeLibrary.class.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || !location.getProtocol().equals("file"))
            return null;
        try {
            return resolved(new File(location.toURI()));
        } catch (URISyntaxException | IllegalArgumentException e) {
            // Some launchers make URLs without escaping spaces.
            return resolved(new File(location.getFile()));
        }
    }

    private static File resolved(File file) {
        try {
            return file.getCanonicalFile();
        } catch (IOException e) {
            return file.getAbsoluteFile();
        }
    }

    private static Properties readBuildProperties() {
        try (InputStream stream = NativeLibrary.class.getResourceAsStream("build.properties")) {
            if (stream == null)
                throw new IOException("it is missing");
            Properties properties = new Properties();
            properties.load(new InputStreamReader(stream, StandardCharsets.UTF_8));
            return properties;
        } catch (IOException e) {
            throw new UnsatisfiedLinkError("cannot read org/hmsx/build.properties in the jar: " +
                                           e.getMessage());
        }
    }
}
