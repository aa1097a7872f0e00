# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/clients/client.sh
. "$HMSX_SOURCE_DIR/tests/clients/client.sh"
need_client mb libhmsbeagle.so.1

# agrees TOLERANCE SETTINGS MODEL. MrBayes's own code is in single precision, so its chain soon
# takes another way; the other run is on the system's BEAGLE, in double.
agrees() {
    write_mrbayes_analysis "usebeagle=yes beagleprecision=double beagleresource=0 beaglescaling=always" "$3"
    mb run.nex >output 2>&1
    grep 'Impl Name' output | grep -v hmsx
    mv run.nex.p expected.p

    write_mrbayes_analysis "usebeagle=yes $2" "$3"
    on_hmsx mb run.nex
    grep 'Impl Name *: hmsx-' output
    [ "$(grep -c 'Using standard' output)" -eq 0 ]
    same_chain run.nex.p expected.p "$1"
}

by_position="charset first = 1-90\\3 2-90\\3; charset third = 3-90\\3; partition positions = 2: first, third;
set partition=positions; lset applyto=(all) nst=6 rates=invgamma; unlink shape=(all);"

check "MrBayes with its default settings" agrees 1e-5 "" "lset nst=2 rates=gamma;"
check "MrBayes with partitions and invariant sites" agrees 1e-9 "beagleprecision=double" "$by_position"
check "MrBayes with a mixture of codon models, always rescaling" agrees 1e-9 \
    "beagleprecision=double beaglescaling=always" "lset nucmodel=codon omegavar=ny98;"
finish
