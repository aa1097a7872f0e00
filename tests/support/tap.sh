# shellcheck shell=bash
# What a shell test needs:
#
#     . "$HMSX_SOURCE_DIR/tests/support/tap.sh"
#     check "the header is installed" test -f "$HMSX_TEST_PREFIX/include/hmsx/hmsx.h"
#     skip "BEAST runs" "beast-mcmc is not installed"
#     finish
#
# "make check" sets HMSX_SOURCE_DIR, HMSX_BUILD_DIR and HMSX_TEST_PREFIX, a staged installation.
# HMSX_TEST_LIB is the way from there to the libraries, such as "lib" or "lib64".
# The test starts in an empty folder, $scratch, which is removed when it ends.

# An installation must find its own plugins.
unset HMSX_PLUGIN_PATH

tap_count=0
tap_folder=$(mktemp -d)
trap 'rm -rf "$tap_folder"' EXIT
scratch=$tap_folder/scratch
mkdir "$scratch" && cd "$scratch" || exit 1

# check NAME COMMAND...
# Runs a command or function in a subshell under "set -e", so the first step that fails fails the
# case. Its output is shown only then.
check() {
    local name=$1 status options=$-
    shift
    tap_count=$((tap_count + 1))
    set +e
    (
        set -e
        "$@"
    ) >"$tap_folder/output" 2>&1 </dev/null
    status=$?
    if [[ $options == *e* ]]; then
        set -e
    fi
    if [ "$status" -eq 0 ]; then
        echo "ok $tap_count - $name"
    else
        echo "not ok $tap_count - $name"
        tail -n 100 "$tap_folder/output" | awk '{ print "# " $0 }'
    fi
}

# skip NAME REASON
skip() {
    tap_count=$((tap_count + 1))
    echo "ok $tap_count - $1 # SKIP $2"
}

# The last line of a test. A test that ends without it counts as failed.
finish() {
    echo "1..$tap_count"
    exit 0
}
