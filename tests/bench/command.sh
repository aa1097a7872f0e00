#!/bin/bash
# hmsx-bench, run from an installation.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

bench=$HMSX_TEST_PREFIX/bin/hmsx-bench

log_likelihood() {
    "$bench" "$@" | awk '$1 == "Log-likelihood:" { print $2 }' | grep -E '^-[0-9]+\.[0-9]+$'
}

reports_with_no_arguments() {
    "$bench" >report
    grep -E '^Device: +cpu:0 ' report
    grep -E '^Kernel: +[a-z0-9]+, double precision' report
    grep -E '^Log-likelihood: +-[0-9]+\.[0-9]+$' report
    grep -E '^Full evaluation: [0-9.]+ [mu]?s ' report
}

# Six decimals are printed, so rounding alone can part two values by one in the last.
agrees_with_reference() {
    local cpu reference
    cpu=$(log_likelihood --device cpu "$@")
    reference=$(log_likelihood --device reference "$@")
    echo "cpu $cpu, reference $reference"
    awk -v a="$cpu" -v b="$reference" 'BEGIN { exit !(a - b < 1.5e-6 && b - a < 1.5e-6) }'
}

the_seed_decides() {
    local first again other
    first=$(log_likelihood --sites 3000 --seed 5 --threads 1)
    again=$(log_likelihood --sites 3000 --seed 5 --threads 4)
    other=$(log_likelihood --sites 3000 --seed 6)
    test "$first" = "$again"
    test "$first" != "$other"
}

# fails STATUS MESSAGE ARGUMENT...
fails() {
    local status=0
    "$bench" "${@:3}" >output 2>errors || status=$?
    cat errors
    test "$status" -eq "$1"
    grep -qF -- "$2" errors
    test "$1" -ne 2 || test ! -s output
}

# refuses MESSAGE ARGUMENT...
refuses() {
    check "refuses ${*:2}" fails 2 "$@"
}

# prints PATTERN ARGUMENT...
prints() {
    "$bench" "${@:2}" >output
    grep -E -- "$1" output
}

notices_a_full_disk() {
    local status=0
    "$bench" --version >/dev/full || status=$?
    test "$status" -eq 1
}

check "reports with no arguments" reports_with_no_arguments
check "DNA agrees with the reference" agrees_with_reference --sites 2000
check "protein agrees with the reference" agrees_with_reference --states 20 --taxa 12 --sites 200
check "codons agree with the reference" agrees_with_reference --states 61 --taxa 5 --sites 50
check "the smallest problem agrees" agrees_with_reference --states 2 --taxa 2 --sites 1
check "a tree that underflows agrees" agrees_with_reference --taxa 5000 --sites 20
check "the seed decides the result, and threads do not" the_seed_decides
check "--help" prints '^Usage: hmsx-bench' --help
check "--version" prints '^hmsx-bench [0-9]+\.[0-9]+\.[0-9]+$' --version
check "a missing device is named" fails 1 abacus --device abacus
check "output that cannot be written is a failure" notices_a_full_disk

refuses "--taxa needs a whole number from 2 to 1000000, not '1'" --taxa 1
refuses "--taxa needs a whole number" --taxa 12x
refuses "--taxa needs a whole number" --taxa=
refuses "--sites needs a whole number" --sites 0
refuses "--states needs a whole number from 2 to 1024" --states 1025
refuses "--seed needs a whole number" --seed -1
refuses "--seed needs a whole number" --seed 18446744073709551616
refuses "--threads needs a whole number" --threads 0
refuses "--precision needs 'double' or 'single', not 'half'" --precision half
refuses "--device needs a name" --device=
refuses "--taxa times --sites is 1000000000000" --taxa 1000000 --sites 1000000
refuses "--sites needs a value" --sites
refuses "--help takes no value" --help=all
refuses "unknown option '--colour'" --colour
refuses "unknown option '-x'" -xy
refuses "unexpected argument 'data.fasta'" data.fasta

finish
