# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# The JNI boundary, under the JVM's own checks.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

jar=/usr/share/java/beagle.jar
sources=$HMSX_SOURCE_DIR/tests/beagle/java

# boundary METHOD_COUNT SOURCE...
boundary() {
    local classes
    classes=$(mktemp -d classes.XXXXXX)
    javac -d "$classes" -classpath "$jar" "${@:2}"
    "$HMSX_TEST_PREFIX/bin/hmsx-run" java -Xcheck:jni -classpath "$classes:$jar" Boundary >output 2>errors || {
        tail output errors
        return 1
    }
    cat output
    [ "$(cat output)" = "$1 methods passed" ]
    grep -F "hmsx: setTipStates: the array states has length 699; the call needs 700" errors
}

if [ ! -f "$HMSX_TEST_PREFIX/$HMSX_TEST_LIB/hmsx/beagle/libhmsbeagle-jni.so" ]; then
    skip "the JNI boundary" "hmsx was built without Java"
elif [ ! -f "$jar" ] || ! command -v javac >/dev/null; then
    skip "the JNI boundary" "it needs javac and libhmsbeagle-java"
else
    in_jar=$(javap -private -classpath "$jar" beagle.BeagleJNIWrapper | grep -c ' native ')
    check "the methods of Debian's beagle.jar" boundary "$in_jar" "$sources/Boundary.java"
    check "the methods of every jar" boundary 48 "$sources/Boundary.java" "$sources/beagle/BeagleJNIWrapper.java"
fi
finish
