#!/bin/bash
# hmsx-bench --profiles: the forms of its file, and what it refuses.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/bench/common.sh
. "$HMSX_SOURCE_DIR/tests/bench/common.sh"

data=(--alignment plain.fasta --tree tree.nwk)

# mixture_of TEXT: prints the log-likelihood with a file of that text.
mixture_of() {
    printf '%b' "$1" >profiles
    log_likelihood "${data[@]}" --model 'HKY{3}+G4{0.7}' --profiles profiles
}

same_mixture() {
    close "$(mixture_of "$1")" "$(mixture_of '1 0.1 0.2 0.3 0.4\n3 0.4 0.3 0.2 0.1\n')" 1e-9
}

one_is_no_mixture() {
    close "$(mixture_of '0.1 0.2 0.3 0.4')" \
        "$(log_likelihood "${data[@]}" --model 'HKY{3}+F{0.1,0.2,0.3,0.4}+G4{0.7}')" 1e-9
}
check "one profile is the model with those frequencies" one_is_no_mixture
check "a spreadsheet's table" same_mixture \
    '\xef\xbb\xbfname,weight,A,C,G,T\r\nx,0.25,0.1,0.2,0.3,0.4\r\n\r\n"y",0.75,0.4,0.3,0.2,0.1\r\n'
check "equal weights" same_mixture \
    '# 4 of them\n.1 .2 .3 .4\n.4 .3 .2 .1\n.4 .3 .2 .1\n4e-1 .3 .2 .1'
check "a block with a profile that is not used" same_mixture '#NEXUS\nbegin models;
    frequency b = .4 .3 .2 .1; frequency c=.7 .1 .1 .1; FREQUENCY a = .1 .2\n.3 .4;
    model m = JC+FMIX{a:1:0.25, b:1:0.75};\nend;'

all_work_is_right() {
    printf '0.1 0.2 0.3 0.4\n0.7 0.1 0.1 0.1\n' >profiles
    "$bench" "${quick[@]}" --type DNA --taxa 12 --sites 300 --profiles profiles --json |
        jq -e '(.model.category_weights | length) == 8 and all(.results[]; .status == "ok")'
}
check "a simulated mixture passes the checks of all work" all_work_is_right

# refuses_file MESSAGE TEXT
refuses_file() {
    printf '%b' "$2" >profiles
    check "refuses a file where $1" fails 2 "$1" "${data[@]}" --profiles profiles
}
refuses_file "profiles:2: a profile has 3 numbers" '.1 .2 .3 .4\n.5 .3 .2'
refuses_file "frequencies sum to 1.4" '.5 .2 .3 .4'
refuses_file "'-.1' is not a number" '.5 .3 .3 -.1'
refuses_file "either every profile has a weight" '1 .1 .2 .3 .4\n.1 .2 .3 .4'
refuses_file "the states must be in the order ACGT" 'T C A G\n.1 .2 .3 .4'
refuses_file "has no profiles" '# nothing'
refuses_file "weights sum to 0" '0 .1 .2 .3 .4'
refuses_file "FMIX names 'b'" '#nexus\nbegin models; frequency a = .1 .2 .3 .4; model m = FMIX{a,b};'
refuses_file "only 1 is supported" '#nexus\nbegin models; frequency a = 1 0 0 0; model m = FMIX{a:2};'
refuses "needs --model" --profiles profiles
refuses "cannot be combined" --profiles profiles --against libhmsbeagle.so.1
finish
