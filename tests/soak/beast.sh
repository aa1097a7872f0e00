# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# A BEAST chain with topology moves keeps a flat footprint. HMSX_TEST_LONG makes it a million steps.
# shellcheck source=tests/clients/client.sh
. "$HMSX_SOURCE_DIR/tests/clients/client.sh"
need_client beast-mcmc libhmsbeagle-jni.so

steps=40000
if [ -n "${HMSX_TEST_LONG-}" ]; then
    steps=1000000
fi
slack_kib=4096
# Java's own heap is fixed and touched at the start, and it adds no threads later.
_JAVA_OPTIONS+=" -Xms64m -Xmx64m -XX:+AlwaysPreTouch -XX:+UseSerialGC -XX:CICompilerCount=1"

awk -v tips=16 -v sites=60 -f "$inputs/large_tree.awk" >/dev/null
echo '<wideExchange weight="2"><treeModel idref="tree"/></wideExchange>
<wilsonBalding weight="2"><treeModel idref="tree"/></wilsonBalding>' >moves
# Tuning the moves would feed rounding errors back into the chain, where they grow.
sed -e '/<!-- TAXA/r taxa' -e '/<!-- SEQUENCES/r sequences' -e '/<narrowExchange/r moves' \
    -e "s/chainLength=\"[0-9]*\"/chainLength=\"$steps\"/" \
    -e 's/<scaleOperator/& autoOptimize="false"/' "$inputs/beast.xml" >run.xml

# sample PID: prints the chain's step, resident KiB, threads and descriptors.
sample() {
    local descriptors=("/proc/$1/fd/"*)
    awk -v descriptors=${#descriptors[@]} '
        $1 == "RssAnon:" { resident = $2 }
        $1 == "Threads:" { threads = $2 }
        END { if (resident) print $1 + 0, resident, threads, descriptors }' \
        "/proc/$1/status" <(tail -n 1 trace.log)
}

run_and_watch() {
    on_hmsx beast-mcmc -overwrite -seed 1 run.xml &
    local job=$! java
    while kill -0 "$job" 2>/dev/null && ! grep -qs '^0' trace.log; do
        sleep 0.05
    done
    # The loader's log is named for the process that loaded hmsx.
    java=$(grep -l 'calling init: .*libhmsbeagle-jni' loader.*)
    while sample "${java#loader.}" >>samples; do
        sleep 0.02
    done
    wait "$job"
    grep 'Using BEAGLE library.*served by hmsx' output
    grep 'with instance flags:.*FRAMEWORK_CPU' output
}

# Compares the least of each figure in the second and the last quarter: Java opens files briefly.
stays_flat() {
    awk -v steps="$steps" -v slack="$slack_kib" '
        function note(least, i) {
            for (i = 2; i <= 4; i++)
                if (!(i in least) || $i < least[i])
                    least[i] = $i
        }
        $1 >= steps / 4 && $1 < steps / 2 { note(early) }
        $1 >= steps * 3 / 4 && $1 < steps { note(late) }
        END {
            if (!(2 in early) || !(2 in late))
                exit 1
            printf "# %d steps: resident %d, then %d KiB; %d, then %d threads; ", steps, early[2], late[2], early[3], late[3]
            printf "%d, then %d descriptors\n", early[4], late[4]
            exit late[2] > early[2] + slack || late[3] > early[3] || late[4] > early[4]
        }' samples >figures
}

matches_beagle() {
    mv trace.log found.log
    beast-mcmc -overwrite -seed 1 run.xml 2>&1 | tee output
    grep 'Using BEAGLE library v' output
    same_chain found.log trace.log 1e-9
}

check "BEAST takes $steps steps on hmsx" run_and_watch
check "its memory, threads and descriptors stay flat" stays_flat
cat figures
check "the system's BEAGLE gives the same chain" matches_beagle
finish
