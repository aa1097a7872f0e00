# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# Builds and runs the installed examples. The expected numbers come from a separate pruning
# program, with closed-form probabilities and Newton's method on finite differences.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"
# shellcheck source=tests/java/jdk.sh
. "$HMSX_SOURCE_DIR/tests/java/jdk.sh"

examples=$(dirname "$(installed likelihood.c)")
three_tips=-17.950178207493

# near LABEL VALUE TOLERANCE checks the line "LABEL: NUMBER" in ./output.
near() {
    awk -F': ' -v label="$1" -v value="$2" -v tolerance="$3" '
        $1 == label && $2 ~ /^-?[0-9]/ && ($2 - value) ^ 2 <= tolerance ^ 2 { found = 1 }
        END { if (!found) print label " should be " value; exit !found }' output
}

# run_c NAME LIBRARY...
run_c() {
    local flags libdir
    libdir=$(dirname "$(installed libhmsx.so)")
    # pkg-config's flags cannot hold the spaces that the build's folder may have.
    ln -sfn "$HMSX_TEST_PREFIX" prefix
    export PKG_CONFIG_PATH=$PWD/prefix${libdir#"$HMSX_TEST_PREFIX"}/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs hmsx)
    cc -std=c99 -Wall -Wextra -pedantic -Werror "$examples/$1.c" "${flags[@]}" "${@:2}" -o "$1"
    LD_LIBRARY_PATH=$libdir "./$1" >output
    cat output
}

run_class() {
    compile_java "$(installed hmsx.jar)" "$examples/$1.java"
    run_java -Duser.language=de -classpath "classes:$(installed hmsx.jar)" "$1" >output
    cat output
}

likelihood_in_c() {
    run_c likelihood
    near log-likelihood "$three_tips" 1e-10
}

likelihood_in_java() {
    run_class Likelihood
    near log-likelihood "$three_tips" 1e-10
}

optimiser() {
    run_c optimise -lm
    near "largest derivative" 0 1e-7
    near log-likelihood -280.354838970688 1e-9
    near "branch 0" 0.063126 1e-6
    near "branch 4" 0.234277 1e-6
    near "branch 5" 0.162148 1e-6
}

sampler() {
    run_class Sampler
    near "largest difference from a fresh evaluation" 0 1e-11
    # So both accepting and undoing were common.
    near "share accepted" 0.5 0.3
}

check "likelihood.c gives the closed form's value" likelihood_in_c
check "optimise.c ends at the maximum, with a zero gradient" optimiser
if has_java; then
    check "Likelihood.java gives the closed form's value" likelihood_in_java
    check "Sampler.java equals a fresh evaluation after every step" sampler
else
    skip "the Java examples" "hmsx was built without Java"
fi
finish
