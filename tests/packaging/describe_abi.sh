#!/bin/sh
# Usage: describe_abi.sh HEADER_FOLDER LIBRARY OUTPUT
# Describes what a library shows through the public headers, with no path of this machine.
set -eu

if ! readelf --section-headers "$2" | grep -q debug_info; then
    echo "$2 has no debug information; build it with -g" >&2
    exit 1
fi
abidw --headers-dir "$1" --drop-private-types --exported-interfaces-only --drop-undefined-syms \
    --no-corpus-path --no-comp-dir-path --short-locs --no-show-locs --no-elf-needed \
    --no-architecture --type-id-style hash --out-file "$3" "$2"
