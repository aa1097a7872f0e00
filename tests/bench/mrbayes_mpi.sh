#!/bin/bash
# MrBayes with a chain on each of two ranks gives the same samples on hmsx as on BEAGLE.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/clients/client.sh
. "$HMSX_SOURCE_DIR/tests/clients/client.sh"
# shellcheck source=tests/bench/launcher.sh
. "$HMSX_SOURCE_DIR/tests/bench/launcher.sh"

# Debian's mb-mpi command is a script that calls mpirun on this.
mb_mpi=/usr/lib/mrbayes-mpi/mb-mpi
if [ ! -x "$mb_mpi" ] || ! has_open_mpi; then
    skip "mb-mpi runs on hmsx" "mrbayes-mpi or Open MPI is not installed"
    finish
fi

# The settings are those that hmsx-bench recommends.
runs_on_hmsx() {
    local settings
    settings=$("$prefix/bin/hmsx-bench" --taxa 7 --sites 90 --device cpu --threads 1 --seconds 0.001 |
        grep -o 'set usebeagle.*;')
    write_mrbayes_analysis "beaglescaling=always; ${settings%;}" "lset nst=6 rates=gamma;"
    launch -n 2 "$mb_mpi" run.nex >output
    grep 'Impl Name' output | grep -v hmsx
    mv run.nex.p expected.p

    launch -n 2 env LD_DEBUG=files LD_DEBUG_OUTPUT=loader "$prefix/bin/hmsx-run" "$mb_mpi" run.nex >output
    grep 'Impl Name *: hmsx-.*-double' output
    [ "$(grep -lF "calling init: $prefix/$HMSX_TEST_LIB/hmsx/beagle/libhmsbeagle" loader.* | wc -l)" -eq 2 ]
    same_chain run.nex.p expected.p 1e-9
}

check "mb-mpi runs on hmsx, on every rank" runs_on_hmsx
finish
