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
    export CK_EXCLUDE_TAGS="limits footprint"
    ;;
coverage)
    compiler=gcc
    flags="-Og --coverage"
    ;;
*)
    echo "Usage: $0 asan|tsan|coverage" >&2
    exit 2
    ;;
esac

# report FOLDER: lists the lines that never ran, and fails if they are too many.
report() {
    gcovr --root "$source_dir" --filter "$source_dir/$1/" --fail-under-line $least_coverage "$1" |
        tee "coverage-${1##*/}.txt"
}

mkdir -p "instrumented/$kind"
cd "instrumented/$kind"
if [ ! -f Makefile ]; then
    "$source_dir/configure" --quiet --without-cuda --without-java CC=$compiler CFLAGS="$flags"
fi
find . -name '*.gcda' -delete
"${MAKE:-make}" check-units
if [ "$kind" = coverage ]; then
    report libhmsx
    report plugins/cpu
fi
