# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# Runs the JUnit tests on the installed hmsx.jar, and counts each as a case.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"
# shellcheck source=tests/java/jdk.sh
. "$HMSX_SOURCE_DIR/tests/java/jdk.sh"

junit=/usr/share/java/junit4.jar
sources=$HMSX_SOURCE_DIR/tests/java/org/hmsx

run_all() {
    local classpath names
    classpath=$(installed hmsx.jar):$junit
    compile_java "$classpath" "$sources"/*.java
    mapfile -t names < <(basename --suffix=.java "$sources"/*Test.java)
    mkdir results
    run_java -classpath "classes:$classpath" -Dtests="${names[*]}" org.hmsx.Runner
}

passed() {
    cat "$1"
    [ "$(cat "$1")" = passed ]
}

if ! has_java; then
    skip "the Java API" "hmsx was built without Java"
elif [ ! -f "$junit" ]; then
    skip "the Java API" "it needs the package junit4"
else
    check "JUnit runs to its end, with no warning from -Xcheck:jni" run_all
    for result in results/*; do
        check "${result#results/}" passed "$result"
    done
fi
finish
