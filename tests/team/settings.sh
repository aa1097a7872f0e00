#!/bin/bash
# The team under OpenMP settings that were meant for other programs.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

program=$HMSX_BUILD_DIR/tests/team/team

# passes CASE SETTING...
passes() {
    env -u HMSX_BUILD_DIR CK_RUN_CASE="$1" "${@:2}" "$program" >log
    grep -q '^ok' log
}

if [ ! -x "$program" ]; then
    skip "the team under OpenMP settings" "Check is not installed"
    finish
fi

for setting in OMP_PROC_BIND=true OMP_PLACES=threads OMP_DYNAMIC=true OMP_WAIT_POLICY=active \
    OMP_NUM_THREADS=1 OMP_STACKSIZE=1M; do
    check "$setting leaves the team whole" passes members "$setting"
    check "$setting does not disturb the host" passes hosts "$setting"
done

for setting in OMP_THREAD_LIMIT=2 OMP_MAX_ACTIVE_LEVELS=0 OMP_STACKSIZE=16K \
    OMP_STACKSIZE=1000000G OMP_STACKSIZE=nonsense; do
    check "work gets done under $setting" passes jobs "$setting"
done

finish
