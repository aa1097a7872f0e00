#!/usr/bin/env bash
# The installed library's outward face: its symbols, its name, and how it finds its plugins.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

library=$(find "$HMSX_TEST_PREFIX" -name libhmsx.so.1 -print -quit)

# declared_in HEADER
declared_in() {
    grep -Pzo '\nHMSX_API [^(]*\b\Khmsx_[a-z_]+(?=\()' "$1" | tr '\0' '\n' | sort
}

# Each function has the version of the release that added it.
exports_equal_the_header() {
    declared_in "$HMSX_SOURCE_DIR/tests/released/0.1.0/hmsx/hmsx.h" >released
    declared_in "$HMSX_TEST_PREFIX/include/hmsx/hmsx.h" | comm -13 released - >added
    { sed 's/$/@@HMSX_0.1/' released && sed 's/$/@@HMSX_0.2/' added; } | sort >declared
    nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }' | sort >exported
    test -s released
    diff declared exported
}

has_its_soname() {
    readelf -d "$library" | grep -F 'soname: [libhmsx.so.1]'
}

# The library is loaded by a relative path, from a folder that the program then leaves.
a_moved_prefix_finds_its_plugins() {
    cp -a "$(dirname "$library")" 'moved lib'
    LD_LIBRARY_PATH='moved lib' "$HMSX_BUILD_DIR/tests/core/plugin_paths" >paths
    grep -Fx "$(pwd -P)/moved lib/hmsx/plugins/hmsx-reference.so" paths
}

check "the exports equal the header" exports_equal_the_header
check "the soname is libhmsx.so.1" has_its_soname
check "a moved prefix finds its plugins" a_moved_prefix_finds_its_plugins
finish
