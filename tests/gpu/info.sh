# shellcheck shell=bash
# hmsx-info, run from an installation.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"
# shellcheck source=tests/gpu/drivers.sh
. "$HMSX_SOURCE_DIR/tests/gpu/drivers.sh"

info=$HMSX_TEST_PREFIX/bin/hmsx-info
jq=$(command -v jq)

# Most cases have no use for the time that Java takes.
mkdir no-java
search_path=$scratch/no-java

# exits STATUS ARGUMENT...: leaves what it printed in the file "output".
exits() {
    local status=0
    PATH=$search_path "$info" "${@:2}" >output 2>&1 || status=$?
    cat output
    [ "$status" -eq "$1" ]
}

says() {
    grep -qF -- "$1" output
}

holds() {
    "$jq" --exit-status "$1" output
}

passes_without_a_gpu() {
    exits 0 --self-test
    grep -E '^  cpu:0 ' output
    grep -E 'double and single precision; host memory; kernel [a-z0-9]+' output
    [ "$(grep -c 'Self-test, .*: passed' output)" -eq 3 ]
    says 'Java: not checked: cannot start java'
    says 'The self-test passed.'
}

gives_json() {
    exits 0 --json --self-test --device cpu
    holds '.ok and .problem == null and (.devices | length) == 1 and .plugins[0].loaded'
    holds '.devices[0] | .name == "cpu:0" and .precisions == ["double", "single"] and
           .kernels[-1] == "scalar" and [.self_tests[].passed] == [true, true]'
}

explains_a_skipped_plugin() {
    local folder=$scratch/$'odd "\xff" folder'
    mkdir "$folder"
    echo 'not a library' >"$folder/hmsx-broken.so"
    export HMSX_PLUGIN_PATH=$folder
    exits 0
    says 'Skipped: it does not load'
    exits 0 --json
    holds '.plugins[] | select(.loaded | not) | .path | endswith("odd \"\\xff\" folder/hmsx-broken.so")'
}

knows_its_options() {
    exits 0 --version
    grep -E '^hmsx-info [0-9]+\.[0-9]+\.[0-9]+$' output
    exits 0 --help
    local option
    while read -r option; do
        grep -F -- "${option//-/\\-}" "$HMSX_TEST_PREFIX/share/man/man1/hmsx-info.1"
    done < <(grep -oE -- '--[a-z-]+' output)
    exits 2 --selftest
    says 'unknown option --selftest'
    exits 2 --device
    says '--device needs a value'
    exits 2 --time-limit 0
    says 'it must be from 1 to'
    exits 2 cuda
    says 'unexpected argument'
    exits 1 --device nonesuch
    says 'no device of that name'
}

reports_a_full_disk() {
    local status=0
    PATH=$search_path "$info" >/dev/full 2>output || status=$?
    [ "$status" -eq 1 ]
    says 'cannot write the output'
}

lists_cards() {
    export MOCK_CARDS='good old'
    exits 0
    says 'Mock good card 0'
    says 'double and single precision; 1024 MiB'
    grep -A1 'Mock old card 1' output | grep 'Not offered: '
    exits 0 --json
    holds '[.devices[] | select(.gpu) | [.memory_bytes, .problem == null]] ==
           [[1073741824, true], [1073741824, false]]'
}

reports_a_crash_while_listing() {
    export MOCK_HABIT=crash
    exits 0 --self-test
    says 'driver crashed (Segmentation fault) while listing'
    exits 1 --self-test --device "$1"
}

# fails_self_test HABIT MESSAGE ARGUMENT...
fails_self_test() {
    export MOCK_HABIT=$1
    exits 1 --self-test "${@:3}"
    grep 'Self-test, double: FAILED: ' output | grep -F -- "$2"
    says 'The self-test FAILED.'
}

works_when_moved() {
    cp -a "$HMSX_TEST_PREFIX" "moved here"
    info="$scratch/moved here/bin/hmsx-info"
    exits 0
    says 'Mock good card 0'
    rm "moved here/$HMSX_TEST_LIB/hmsx/plugins/hmsx-list-opencl"
    exits 0
    says "moved here/$HMSX_TEST_LIB/hmsx/plugins/hmsx-list-opencl, which lists the devices: No such file"
    printf '#!/bin/sh\necho nonsense >&3\n' >"moved here/$HMSX_TEST_LIB/hmsx/plugins/hmsx-list-opencl"
    chmod +x "moved here/$HMSX_TEST_LIB/hmsx/plugins/hmsx-list-opencl"
    exits 0
    says 'gave no list of devices'
}

passes_on_pocl() {
    search_path=$PATH # PoCL runs the linker.
    exits 0 --self-test --device opencl --time-limit 600
    says 'used only when named'
    [ "$(grep -c 'Self-test, .*: passed' output)" -eq 2 ]
}

checks_java() {
    search_path=$PATH
    exits 0 --json
    holds '.java | .state == "loads" and (.message | test("^Java [0-9].*libhmsbeagle-jni.so$"))'
    cp -a "$HMSX_TEST_PREFIX" damaged
    info=$scratch/damaged/bin/hmsx-info
    echo 'not a library' >"damaged/$HMSX_TEST_LIB/hmsx/beagle/libhmsbeagle-jni.so"
    exits 1 --self-test --device cpu
    grep '^Java: FAILED: .* says: .*libhmsbeagle-jni.so' output
}

if [ -z "$jq" ]; then
    skip "hmsx-info" "jq is not installed"
    finish
fi
check "a machine with no GPU passes" passes_without_a_gpu
check "--json gives the same" gives_json
check "a skipped plugin is explained, whatever its path" explains_a_skipped_plugin
check "options are documented and checked" knows_its_options
check "output that cannot be written is an error" reports_a_full_disk
for driver in cuda opencl; do
    check_on $driver "cards are listed" lists_cards
    check_on $driver "a crash while listing is reported" reports_a_crash_while_listing $driver
    check_on $driver "a wrong answer fails" fails_self_test "" "should be"
    check_on $driver "a crash at work fails" fails_self_test crash-at-launch "the test crashed"
done
check_on opencl "a hang at work fails" \
    fails_self_test hang-at-launch "in 1 s; raise --time-limit" --time-limit 1 --device opencl
check_on opencl "a moved prefix finds its helper" works_when_moved
check_on pocl "the real kernels pass" passes_on_pocl
if command -v java >/dev/null && [ -f "$HMSX_TEST_PREFIX/$HMSX_TEST_LIB/hmsx/JniCheck.class" ]; then
    check "Java is checked" checks_java
else
    skip "Java is checked" "there is no java, or hmsx was built without it"
fi
finish
