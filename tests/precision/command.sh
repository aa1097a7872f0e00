#!/bin/bash
# hmsx-precision as a command, and on a plugin that is slightly wrong.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck disable=SC2016 # jq has variables of its own.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

precision=$HMSX_TEST_PREFIX/bin/hmsx-precision
small=small/s4-c4-t3-p50
protein=edges/s20-c4-t4-p3

# exits STATUS ARGUMENT...: leaves the output in the files "out" and "err".
exits() {
    local expected=$1 status=0
    shift
    "$precision" "$@" >out 2>err || status=$?
    cat out err
    [ "$status" -eq "$expected" ]
}

wrong_exits() {
    HMSX_PLUGIN_PATH=$HMSX_BUILD_DIR/tests/precision/.libs exits "$@"
}

# caught FAULT WORDS [CASES]: the device with that fault fails, and a finding says where.
caught() {
    wrong_exits 1 --device wrong --case "${3:-small/*}" --json >/dev/null
    jq -e --arg fault "$1" --arg words "$2" '
        (.results[] | select(.description == $fault)) as $row
        | $row.verdict == "fail"
          and any(.failures[]; .device == $row.device and (.message | contains($words)))' out
}

passes_without_a_fault() {
    wrong_exits 0 --device wrong:0 --case 'small/*'
    grep -E '^wrong:0 +scalar +double .* pass$' out
}

a_failure_can_be_repeated() {
    wrong_exits 1 --device wrong:3 --case 'small/*' --seed 7
    grep -E '^wrong:3 .* FAIL, 4 wrong$' out
    grep -A 1 -m 1 '^FAIL small/' out >first
    read -r -a command < <(grep -m 1 '^  again: hmsx-precision ' out)
    wrong_exits 1 "${command[@]:2}"
    head -n 2 out | cmp - first
    grep -F '1 case, seed 7' out
}

a_refusal_is_shown() {
    wrong_exits 0 --device wrong:1 --case 'edges/*-p3'
    grep -F "REFUSED $protein on wrong:1" out
    grep -E 'pass, 1 refused$' out
    wrong_exits 1 --device wrong:1 --case "$protein" --json
    jq -e '.results[0].verdict == "refused"
           and (.refusals[0].message | contains("no kernel for \"20 states\""))' out
}

flags_find_a_false_precision() {
    wrong_exits 0 --device wrong:0 --case flags
    wrong_exits 1 --device wrong:4 --case flags
    grep -F 'log-likelihood is out of bounds' out
}

flags_find_a_late_failure() {
    wrong_exits 1 --device wrong:11 --case flags
    grep -E 'a later call failed.*fell off the bus' out
}

json_holds_the_table() {
    exits 0 --device cpu --case "$small" --json
    jq -e '.verdict == "pass" and .cases == 1 and .flags == null and .failures == []
           and ([.results[].precision] | unique) == ["double", "single"]
           and all(.results[]; .values.judged > 0 and .values.unjudged == 0)
           and all(.results[].worst[]; .error > 0 and .share_of_bound <= 1)' out
}

# In single precision a pass means little unless the errors are those of floats. The other
# kernels compute so small a case in double.
single_is_really_single() {
    exits 0 --device cpu --kernel repeats --precision single --case "$small" --json
    jq -e 'all(.results[].worst.pruning; .error > 1e-9 and .error < 1e-6)' out
}

a_move_to_double_is_counted() {
    exits 0 --device cpu --precision single --case 'codons-short/*'
    grep -E 'pass, 1 moved to double$' out
    exits 0 --device cpu --case 'codons-short/*' --json
    jq -e 'all(.results[]; .cases.moved_to_double == (if .precision == "single" then 1 else 0 end))' out
}

# If these moved, no case would test the kernels for floats on what they are there for.
floats_meet_hard_cases() {
    local cases
    for cases in 'small/*' 'rescaled/s[2-9]-*' 'short*/s4-*' 'invariant/s4-c4-t600-*' \
        '*-fast/s4-*'; do
        exits 0 --device cpu --kernel repeats --precision single --case "$cases" --json >/dev/null
        jq -e '.results[0].cases.moved_to_double == 0' out
    done
}

strict_is_accepted() {
    exits 0 --device cpu --case "$small" --strict --json
    jq -e '.strict' out
}

the_reference_meets_its_own_bounds() {
    exits 0 --device reference --case '[dmpw]*/s4-c4-t??-p[1-9]?'
    exits 0 --device reference --case '[fos]*/s4-c4-t?-p*'
}

covers_the_stated_sizes() {
    "$precision" --thorough --list >names
    for states in $(seq 2 64) 130 400; do
        grep -q "/s$states-" names
    done
    for categories in $(seq 40); do
        grep -q -- "-c$categories-" names
    done
    "$precision" --list >names
    grep '^ladder/.*-t10000-' names
    grep '^balanced/.*-t10000-' names
    [ "$("$precision" --list --shapes 3 | grep -oE '/s[0-9]+-c[0-9]+' | sort -u | wc -l)" -eq 3 ]
}

works_when_moved() {
    cp -a "$HMSX_TEST_PREFIX" "moved prefix"
    ln -s "moved prefix/bin/hmsx-precision" link
    ./link --device cpu --case flags | grep -E '^Flags: [1-9][0-9]* combinations work, [1-9]'
    if readelf -d ./link | grep libcheck; then
        return 1
    fi

    precision=./link
    rm "moved prefix"/lib*/hmsx/beagle/libhmsbeagle.so.1
    exits 2 --case flags
    grep -F 'cannot load the BEAGLE front' err
    rm "moved prefix"/lib*/hmsx/plugins/hmsx-reference.so
    exits 2 --case "$small"
    grep -F 'the reference plugin is needed' err
}

# refuses WORDS ARGUMENT...
refuses() {
    exits 2 "${@:2}"
    grep -F -- "$1" err
    [ ! -s out ]
}

refuses_mistakes() {
    refuses 'there is no hmsx-abacus.so' --device cpu,abacus
    refuses 'there is no such device' --device cpu:9
    refuses 'no kernel "mmx"' --device cpu --kernel mmx
    refuses 'single or double' --precision half
    refuses 'whole number' --seed -1
    refuses 'whole number' --shapes 0
    refuses 'no case matches' --case nothing
    refuses 'cannot test absent:0: there is no hmsx-absent.so' --device absent:0
    refuses '--help' --sideways
    refuses 'not an option' cpu
}

documents_every_option() {
    "$precision" --version | grep -E '^hmsx-precision [0-9]+\.[0-9]+\.[0-9]+$'
    "$precision" --help | grep -oE '^  --[a-z]+' >names
    grep -x -e '  --thorough' names
    while read -r option; do
        grep -F -- "${option//-/\\-}" "$HMSX_TEST_PREFIX/share/man/man1/hmsx-precision.1"
    done <names
}

check_json() {
    if command -v jq >/dev/null; then
        check "$@"
    else
        skip "$1" "jq is not installed"
    fi
}

check "the wrong plugin passes where it has no fault" passes_without_a_fault
check_json "branches too long by 1e-12 are caught" caught "longer branches" "matrix entries"
check_json "one site off by 1e-12 is caught" caught "last site" "number 49"
check_json "floats passed off as doubles are caught" caught "secretly single" "given matrices"
check_json "a sum off by 1e-12 is caught" caught "likelihood sum" "log-likelihoods at the root"
check_json "a second derivative off by 1e-12 is caught" caught "second derivative" "second deriv"
check_json "one branch off by 1e-12 is caught" caught "last branch derivative" "branch derivatives"
check_json "one cross product off by 1e-12 is caught" caught "cross product" "cross products"
check_json "a derivative by one matrix entry off by 1e-10 is caught" \
    caught "matrix derivative" "derivatives by Q" 'model/s4-c4-t3-*'
check_json "floats of 17 bits are caught" caught "short mantissas" "site log-likelihoods"
check_json "noise of 1e-17 is caught on short branches" \
    caught "noisy entries" "matrix entries" 'short/s4-*'
check_json "noise of 1e-17 is caught where a rate is 0" \
    caught "noisy entries" "site log-likelihoods" 'invariant/s4-c4-t600-*'
check_json "a NaN is caught" caught "site is NaN" "nan"
check_json "a device's error is reported" caught "breaks down" "fell off the bus"
check "a failure prints a command that repeats it" a_failure_can_be_repeated
check_json "a refusal is shown, and refusing everything is no pass" a_refusal_is_shown
check "the flags find a precision that is not the one granted" flags_find_a_false_precision
check "the flags find an instance that fails after creation" flags_find_a_late_failure
check_json "JSON holds the table" json_holds_the_table
check_json "single precision has the errors of floats" single_is_really_single
check_json "a move to double precision is counted" a_move_to_double_is_counted
check_json "hard cases stay in single precision too" floats_meet_hard_cases
check_json "--strict is accepted" strict_is_accepted
check "the reference meets its own bounds" the_reference_meets_its_own_bounds
check "the cases cover the stated sizes" covers_the_stated_sizes
check "a moved installation works, and a broken one says what it lacks" works_when_moved
check "mistakes are refused with their cause" refuses_mistakes
check "the manual page has every option" documents_every_option
finish
