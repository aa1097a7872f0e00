#!/bin/bash
# run.sh asan|tsan|coverage: builds in instrumented/KIND, and runs the Check programs there.
set -euo pipefail
source_dir=$(readlink -f "$(dirname "$0")/../..")
kind=$1
least_coverage=90

# Real drivers are not instrumented. The tests that use mock drivers set this for themselves.
export HMSX_SKIP_DRIVERS=cuda,opencl
export CK_TIMEOUT_MULTIPLIER=5

case $kind in
asan)
    compiler=gcc
    flags="-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    export ASAN_OPTIONS=detect_leaks=1:allocator_may_return_null=1
    export UBSAN_OPTIONS=print_stacktrace=1
    export CK_EXCLUDE_TAGS="limits footprint busy-forks"
    ;;
tsan)
    # GCC's OpenMP runtime hides its synchronisation from the sanitizer.
    compiler=clang
    flags="-O1 -gline-tables-only -fsanitize=thread"
    # This ignores only what libomp and the C library do inside themselves.
    export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1:allocator_may_return_null=1
    TSAN_OPTIONS+=":suppressions=$source_dir/tests/instrumented/tsan.supp"
    export CK_EXCLUDE_TAGS="limits footprint"
    ;;
coverage)
    compiler=gcc
    # Forked children end with _exit(), which would not write their counts.
    flags="-Og --coverage -D_exit=exit"
    ;;
*)
    echo "Usage: $0 asan|tsan|coverage" >&2
    exit 2
    ;;
esac

# long_case PROGRAM CASE, if the program was among those that ran.
long_case() {
    if [ -f "$1.trs" ]; then
        HMSX_TEST_LONG=1 CK_DEFAULT_TIMEOUT=3600 CK_RUN_CASE=$2 "$1"
    fi
}

# report FOLDER: lists the lines that never ran, and fails if they are too many.
# Threads race on the counts of busy lines, and gcovr cannot parse one that comes out negative.
report() {
    gcovr --gcov-ignore-parse-errors --root "$source_dir" --filter "$source_dir/$1/" \
        --fail-under-line $least_coverage --json "coverage-${1##*/}.json" --txt - "$1" |
        tee "coverage-${1##*/}.txt"
}

# Prints, from gcovr's JSON files, the lines that never ran and that give or pass on an error.
unreached_errors() {
    local file number
    local words='_ERROR_|FAIL|REFUSE|fail|refuse|explain|report|no_memory|problem|goto'
    local returns='return (NULL|false|status|code|VACANT)'
    jq --raw-output '.files[] | .file as $file | .lines | map(select(."gcovr/noncode" | not)) |
        group_by(.line_number)[] | select(all(.count == 0)) | "\($file) \(.[0].line_number)"' "$@" |
        while read -r file number; do
            sed -En "$number{/$words|$returns/s|^ *|$file:$number: |p}" "$source_dir/$file"
        done
}

mkdir -p "instrumented/$kind"
cd "instrumented/$kind"
if [ ! -f Makefile ]; then
    "$source_dir/configure" --quiet --without-cuda --without-java CC=$compiler CFLAGS="$flags"
fi
find . \( -name '*.gcda' -o -name '*.trs' \) -delete
"${MAKE:-make}" check-units
if [ "$kind" = coverage ]; then
    long_case tests/robustness/robustness allocation
    long_case tests/soak/soak table
    status=0
    report libhmsx || status=1
    report plugins/cpu || status=1
    unreached_errors coverage-libhmsx.json coverage-cpu.json | tee unreached-errors.txt
    echo "$(wc -l <unreached-errors.txt) lines that report an error never ran"
    exit $status
fi
