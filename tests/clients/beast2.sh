# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/clients/client.sh
. "$HMSX_SOURCE_DIR/tests/clients/client.sh"
need_client beast2-mcmc libhmsbeagle-jni.so

for_each_sequence '<sequence taxon="%s" value="%s"/>' >sequences
sed '/<!-- SEQUENCES/r sequences' "$inputs/beast2.xml" >run.xml

own_code() {
    beast2-mcmc -overwrite -seed 1 -java run.xml 2>&1 | tee output
    [ "$(grep -c 'Using BEAGLE' output)" -eq 0 ]
    mv trace.log expected.log
}

agrees() {
    on_hmsx beast2-mcmc -overwrite -seed 1 -beagle_double run.xml
    # BEAST 2 goes on with its own code after any trouble. This line comes only if there was none.
    grep 'Using BEAGLE version: 4.1.0' output
    same_chain trace.log expected.log 1e-9
}

check "BEAST 2 runs on its own code" own_code
check "BEAST 2 gives the same chain on hmsx" agrees
finish
