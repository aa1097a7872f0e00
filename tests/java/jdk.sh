# shellcheck shell=bash
# What a test of hmsx.jar needs, after tap.sh. The tools are those of the JDK that built the jar.

unset CLASSPATH LD_LIBRARY_PATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS

# installed NAME prints the path of a file in the staged prefix, whatever its layout.
installed() {
    find "$HMSX_TEST_PREFIX" -name "$1" -print -quit
}

has_java() {
    [ -n "$HMSX_TEST_JDK" ]
}

# compile_java CLASSPATH SOURCE... writes to ./classes.
compile_java() {
    mkdir -p classes
    "$HMSX_TEST_JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -encoding UTF-8 \
        -d classes -classpath "$@"
}

# Runs java under its JNI checks. They only warn, on stdout, so a warning is made a failure.
# Without -Xrs, Java 8 would also warn that a background job ignores SIGINT.
run_java() {
    local output status=0
    output=$("$HMSX_TEST_JDK/bin/java" -XX:TieredStopAtLevel=1 -Xcheck:jni -Xrs "$@") || status=$?
    if [ "$status" -ne 0 ] || [[ ${output,,} == *warning* ]]; then
        echo "$output" >&2
        return 1
    fi
    echo "$output"
}
