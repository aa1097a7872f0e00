#!/bin/bash
# Packs the installation into a wheel, installs that, and runs the Python tests and examples on it.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

# Debian's packages of NumPy and the rest are for its own Python.
python=${PYTHON:-/usr/bin/python3}
examples=$HMSX_SOURCE_DIR/examples
site="$scratch/site packages"
export PYTHONPATH=$site PYTHONDONTWRITEBYTECODE=1

if ! "$python" -c 'import hatchling, numpy, pip, pytest, scipy' 2>/dev/null; then
    skip "the Python package" "$python needs hatchling, NumPy, pip, pytest and SciPy"
    finish
elif [ "$HMSX_TEST_LIB" != lib ]; then
    skip "the Python package" "it needs the libraries in PREFIX/lib"
    finish
fi

installs() {
    HMSX_WHEEL_PREFIX=$HMSX_TEST_PREFIX "$python" -m pip install --no-build-isolation --no-index \
        --no-deps --no-cache-dir --target "$site" "$HMSX_SOURCE_DIR"
    [ "hmsx-run $("$python" -c 'import hmsx; print(hmsx.__version__)')" = \
        "$("$HMSX_TEST_PREFIX/bin/hmsx-run" --version)" ]
}

has_the_tools() {
    "$site/bin/hmsx-info" | grep -F "$site/hmsx/_native"
    "$site/bin/hmsx-bench" --device cpu --taxa 8 --sites 100 --seconds 0.01
    "$site/bin/hmsx-precision" --device cpu --case 'small/*-t2-*'
    "$site/bin/hmsx-run" env | grep -F "$site/hmsx/_native/lib/hmsx/beagle"
    [ "$("$site/bin/hmsx-run" grep SigIgn /proc/self/status)" = "$(grep SigIgn /proc/self/status)" ]
}

# near LABEL EXPECTED TOLERANCE checks the line "LABEL: NUMBER" in ./output.
near() {
    cat output
    awk -F': ' -v label="$1" -v value="$2" -v tolerance="$3" '
        $1 == label && ($2 - value) ^ 2 <= tolerance ^ 2 { found = 1 }
        END { if (!found) print label " should be " value; exit !found }' output
}

iqtree_says() {
    awk '/^Log-likelihood of the tree:/ { print $5 }' theirs.iqtree
}

# IQ-TREE's own search ends a little lower. So it also fits the lengths under the model found.
fit_reaches_the_optimum() {
    "$iqtree" -s "$real_data" -m GTR+FO+G4 -fast -nt 1 -seed 1 -quiet -pre theirs
    cp theirs.treefile fixed.nwk
    "$python" "$examples/fit_gtr.py" "$real_data" phylip-relaxed fixed.nwk >output
    awk -v theirs="$(iqtree_says)" '/^log-likelihood/ { exit $2 < theirs }' output
    "$iqtree" -s "$real_data" -m "$(sed -n 's/^model: //p' output)" -te fixed.nwk -me 1e-5 -nt 1 \
        -redo -quiet -pre theirs
    near log-likelihood "$(iqtree_says)" 1e-3
}

ancestors_are_found() {
    printf '>%s\n%s\n' a_1 ACGTAC-T b ACGTTCGT c ACGAACGT d CCGTACGN >four.fasta
    echo '((a_1:0.1,b:0.2):0.05,c:0.3,d:0.15);' >four.nwk
    "$iqtree" -s four.fasta -st DNA -m JC -te four.nwk -blfix -nt 1 -redo -quiet -pre theirs
    "$python" "$examples/ancestors.py" four.fasta four.nwk >output
    near log-likelihood "$(iqtree_says)" 1e-4
    grep -x 'root: ACGTACGT' output
}

check "pip installs the package" installs
check "the package has the four tools" has_the_tools
check "pytest runs to its end" \
    "$python" -m pytest -p no:cacheprovider --quiet "$HMSX_SOURCE_DIR/tests/python"
while IFS=$'\t' read -r outcome name reason; do
    case $outcome in
    skipped) skip "$name" "$reason" ;;
    *) check "$name" [ "$outcome" = passed ] ;;
    esac
done <results

real_data=/usr/share/doc/iqtree/examples/example.phy
if iqtree=$(command -v iqtree2 || command -v iqtree3) && [ -f "$real_data" ] &&
    "$python" -c 'import Bio, dendropy' 2>/dev/null; then
    check "fit_gtr.py reaches IQ-TREE's optimum" fit_reaches_the_optimum
    check "ancestors.py gives IQ-TREE's likelihood" ancestors_are_found
else
    skip "the Python examples" "they need Biopython, DendroPy, and IQ-TREE with its examples"
fi
finish
