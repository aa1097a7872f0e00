# shellcheck shell=bash
# Real BEAST, beside drivers good and bad.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/clients/client.sh
. "$HMSX_SOURCE_DIR/tests/clients/client.sh"
# shellcheck source=tests/gpu/drivers.sh
. "$HMSX_SOURCE_DIR/tests/gpu/drivers.sh"
need_client beast-mcmc libhmsbeagle-jni.so

write_beast_analysis

beast() {
    rm -f trace.log
    "$prefix/bin/hmsx-run" beast-mcmc -overwrite -seed 1 "$@" run.xml >output 2>&1 || true
    cat output
}

on_the_cpu() {
    beast -beagle_CPU
    mv trace.log expected.log
}

# runs_on FRAMEWORK OPTION...
runs_on() {
    beast "${@:2}"
    grep "with instance flags:.*FRAMEWORK_$1" output
    same_chain trace.log expected.log 1e-9
}

without_doubles() {
    export MOCK_CARDS=no-doubles
    runs_on CPU -beagle_GPU -beagle_double
    grep -iE '^hmsx: .*Mock no-doubles card 0.*double' output
}

despite() {
    export MOCK_HABIT=$1 HMSX_LISTING_SECONDS=1
    [ "$1" = hang ] || unset HMSX_LISTING_SECONDS
    runs_on CPU -beagle_GPU
    grep "^hmsx: .*driver $2" output
}

java_keeps_its_signals() {
    "$prefix/bin/hmsx-run" java -cp /usr/share/java/beagle.jar \
        "$HMSX_SOURCE_DIR/tests/gpu/DivideByZero.java" | tee output
    grep -Fx 'resource 1 gives one in 16' output
    grep -Fx 'division by zero throws' output
    grep -Fx 'null throws' output
}

check "BEAST runs on the CPU" on_the_cpu
check_on opencl "a card without doubles gives way to the CPU, with the cause" without_doubles
check_on cuda "BEAST outlives a driver that crashes" despite crash crashed
check_on opencl "BEAST outlives a driver that hangs" despite hang "gave no answer"
check_on pocl "BEAST gives the same chain on the real kernels" runs_on OPENCL -beagle_opencl
check_on pocl "Java's division by zero still throws" java_keeps_its_signals
finish
