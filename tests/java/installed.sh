# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# The installed jars, and how hmsx.jar finds its native library.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"
# shellcheck source=tests/java/jdk.sh
. "$HMSX_SOURCE_DIR/tests/java/jdk.sh"

if ! has_java; then
    skip "the installed jars" "hmsx was built without Java"
    finish
fi

here=$(pwd -P)
prefix="$here/Jo's 100% #1 prefix"
cp -a "$HMSX_TEST_PREFIX" "$prefix"
jar=$(find "$prefix" -name hmsx.jar)
library=$(find "$prefix" -name libhmsx-jni.so)
libdir=${library%/hmsx/java/*}

jar_tool() {
    "$HMSX_TEST_JDK/bin/jar" -J-XX:TieredStopAtLevel=1 "$@"
}

# Prints the folder that the CPU plugin came from. It tries twice, since errors must not wear off.
build_probe() {
    cat >Probe.java <<'END'
import org.hmsx.Hmsx;

public class Probe {
    public static void main(String[] arguments) throws Exception {
        try {
            Hmsx.version();
        } catch (UnsatisfiedLinkError e) {
            System.err.println("trying again");
        }
        String path = Hmsx.plugins().get(0).path();
        System.out.println(new java.io.File(path).getCanonicalFile().getParent());
    }
}
END
    compile_java "$jar" Probe.java
}

# loads_from LIBDIR JAR JAVA_OPTION...
loads_from() {
    run_java -classpath "classes:$2" "${@:3}" Probe >found
    [ "$(cat found)" = "$1/hmsx/plugins" ]
}

# refuses JAR JAVA_OPTION... leaves the reason in ./message.
refuses() {
    if run_java -classpath "classes:$1" "${@:2}" Probe 2>message; then
        return 1
    fi
    cat message
    grep -F java.lang.UnsatisfiedLinkError message
}

# copy_jar COPY PROPERTY=VALUE... makes the jar that another configuration would have built.
copy_jar() {
    mkdir -p "$(dirname "$1")"
    cp "$jar" "$1"
    jar_tool xf "$jar" org/hmsx/build.properties
    printf '%s\n' "installedFolder=$here/absent" "${@:2}" >>org/hmsx/build.properties
    jar_tool uf "$1" org/hmsx/build.properties
}

works_through_links() {
    ln -s "$jar" first.jar
    ln -s first.jar second.jar
    loads_from "$libdir" second.jar
}

# The build's own rule makes the jar, in a copy of the little that it needs.
works_with_a_multiarch_libdir() {
    local work=java-jni/hmsx/work
    mkdir -p "build/${work%/*}" usr/share/java usr/lib
    cp -a "$HMSX_BUILD_DIR/$work" "build/$work"
    MAKEFLAGS='' make --directory=build --file="$HMSX_BUILD_DIR/Makefile" \
        --old-file="$work/compiled" --old-file=Makefile \
        datadir=/absent/share JARDIR_TO_JNIDIR=../../lib/some-linux-gnu/hmsx/java \
        libdir=/absent/lib/some-linux-gnu java-jni/hmsx/hmsx.jar
    cp build/java-jni/hmsx/hmsx.jar usr/share/java
    cp -a "$libdir" usr/lib/some-linux-gnu
    loads_from "$here/usr/lib/some-linux-gnu" usr/share/java/hmsx.jar
}

a_copy_finds_the_configured_folder() {
    copy_jar maven/copy/hmsx.jar "installedFolder=${library%/*}"
    loads_from "$libdir" maven/copy/hmsx.jar
}

a_lost_copy_says_where_it_looked() {
    copy_jar lost/share/java/hmsx.jar relativeFolder=../../lib/hmsx/java
    cp "$library" .
    refuses lost/share/java/hmsx.jar -Djava.library.path="$here/mine::."
    printf '    %s/libhmsx-jni.so\n' "$here"/{lost/lib/hmsx/java,mine,absent} >expected
    grep '^    /' message | diff expected -
    grep -F -- -Dhmsx.library= message
}

a_lost_copy_can_be_told() {
    loads_from "$libdir" lost/share/java/hmsx.jar -Dhmsx.library="$library"
    loads_from "$libdir" lost/share/java/hmsx.jar -Djava.library.path="${library%/*}"
}

the_property_is_not_overruled() {
    refuses "$jar" -Dhmsx.library="$here/typo.so"
    grep -Fx "    $here/typo.so" message
}

another_release_is_refused() {
    copy_jar old/hmsx.jar version=0.0.0
    refuses old/hmsx.jar -Dhmsx.library="${library%/*}"
    grep -F "but the jar needs those of hmsx 0.0.0" message
}

classes_are_for_java_8() {
    jar_tool xf "$jar" org/hmsx/Instance.class META-INF/MANIFEST.MF
    [ "$(od -An -j7 -N1 -tu1 org/hmsx/Instance.class)" -eq 52 ]
    grep -F 'Automatic-Module-Name: org.hmsx' META-INF/MANIFEST.MF
}

companions_are_beside_the_jar() {
    jar_tool tf "${jar%.jar}-sources.jar" | grep -Fx org/hmsx/Instance.java
    jar_tool tf "${jar%.jar}-javadoc.jar" | grep -Fx org/hmsx/Instance.html
    grep -E '<version>[0-9]+\.[0-9]+\.[0-9]+</version>' "${jar%.jar}.pom"
}

exports_are_the_native_methods() {
    grep -o 'Java_org_hmsx_Native_[A-Za-z]*' \
        "$HMSX_BUILD_DIR/java-jni/hmsx/work/include/org_hmsx_Native.h" | sort >declared
    nm --dynamic --defined-only --format=just-symbols "$library" | sort | diff declared -
}

check "a program compiles against the jar" build_probe
check "the jar finds its library in a moved prefix with an awkward name" loads_from "$libdir" "$jar"
check "it does so through symbolic links" works_through_links
check "it does so with a multiarch libdir" works_with_a_multiarch_libdir
check "a copy of the jar finds the configured folder" a_copy_finds_the_configured_folder
check "a lost copy says where it looked" a_lost_copy_says_where_it_looked
check "a lost copy can be told where to look" a_lost_copy_can_be_told
check "a wrong hmsx.library is an error" the_property_is_not_overruled
check "the library of another release is refused" another_release_is_refused
check "the classes are for Java 8, in a named module" classes_are_for_java_8
check "the sources, Javadoc and POM are beside the jar" companions_are_beside_the_jar
check "the JNI library exports just the native methods" exports_are_the_native_methods
finish
