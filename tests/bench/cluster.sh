#!/bin/bash
# hmsx-bench under a launcher.
# shellcheck disable=SC2317 # check() calls the functions.
# shellcheck source=tests/bench/common.sh
. "$HMSX_SOURCE_DIR/tests/bench/common.sh"
# shellcheck source=tests/bench/launcher.sh
. "$HMSX_SOURCE_DIR/tests/bench/launcher.sh"

small=(--taxa 9 --sites 400 --seconds 0.001)
spoiled=(env "LD_PRELOAD=$faulty")

needs_no_mpi() {
    LD_DEBUG=files "$bench" "${quick[@]}" "${small[@]}" 2>loaded
    grep -q libhmsx loaded
    test "$(grep -c libmpi loaded)" -eq 0
}

srun_without_mpi() {
    export SLURM_STEP_NUM_TASKS=2
    fails 1 "use srun --mpi=pmix"
    "$bench" --alone "${quick[@]}" "${small[@]}"
}

says_that_mpi_is_missing() {
    mkdir -p bare/bin "bare/$HMSX_TEST_LIB"
    cp "$bench" bare/bin
    cp -P "$HMSX_TEST_PREFIX/$HMSX_TEST_LIB"/libhmsx.so* "bare/$HMSX_TEST_LIB"
    ends_with 1 env OMPI_COMM_WORLD_SIZE=2 bare/bin/hmsx-bench
    grep 'built with MPI' errors
}

check "without a launcher, MPI is not loaded" needs_no_mpi
check "srun without MPI gets a remedy" srun_without_mpi
check "a missing module is named" says_that_mpi_is_missing

if [ ! -f "$HMSX_TEST_PREFIX/$HMSX_TEST_LIB/hmsx/hmsx-bench-mpi.so" ] || ! has_open_mpi; then
    skip "hmsx-bench runs under mpirun" "hmsx was built without MPI, or Open MPI is not installed"
    finish
fi

keeps_to_its_own() {
    launch -n 2 "${spoiled[@]}" FAKE_GPUS=2 "$bench" "${small[@]}" --slow 1000 --json >report
    holds '[.ranks[].status] == ["ok", "ok"]'
    holds '[.results[] | [.rank, .device]] == [[0, "cpu:0"], [0, "cuda:0"], [1, "cpu:0"], [1, "cuda:1"]]'
    holds '.ranks[0].processors != .ranks[1].processors or .ranks[0].shares_processors'
}

# Rank 1 is slow, 2 miscomputes, 3 has other data, and 4 has lost its GPU.
marks_bad_ranks() {
    local rank=("$bench" "${small[@]}" --work full --slow 20)
    local sound=("${spoiled[@]}" FAKE_GPUS=1)
    ends_with 3 launch_each 5 "${sound[@]}" "${rank[@]}" // "${sound[@]}" FAULT=slow "${rank[@]}" \
        // "${sound[@]}" FAULT=sites "${rank[@]}" // "${sound[@]}" "${rank[@]}" --seed 2 \
        // "${sound[@]}" FAKE_GPUS=0 "${rank[@]}"
    cat report
    test "$(grep -c '^Alignment:' report)" -eq 1
    grep -E '^Rank 0 on .*: ok$' report
    grep -E '^Rank 1 on .*: SLOW, cpu:0: takes' report
    grep -E '^Rank 2 on .*: WRONG, cpu:0: full: the log-likelihood of site' report
    grep -E '^Rank 3 on .*: WRONG, .* median' report
    grep -E '^Rank 4 on .*: FAILED, cuda:0: other ranks have' report
}

# splits ARGUMENT...
splits() {
    local whole
    whole=$(log_likelihood "$@")
    launch -n 3 "$bench" --split --device cpu --seconds 0.001 --json "$@" >report
    holds '[.results[] | [.split_over, .status]] == [[1, "ok"], [2, "ok"], [3, "ok"]]'
    holds "all(.results[]; (.log_likelihood - ($whole) | fabs) < 1e-9)"
    holds '.results[0].full.speedup == 1 and all(.results[]; .gradient.speedup > 0)'
}

# splits_with_fault STATUS FAULT MESSAGE
splits_with_fault() {
    local rank=("$bench" --split "${quick[@]}" "${small[@]}")
    ends_with "$1" launch_each 2 "${rank[@]}" // "${spoiled[@]}" "FAULT=$2" "${rank[@]}"
    grep -E '^ +1  cpu:0 .* ok$' report
    grep -E "$3" report
}

# A stand-in for srun, which checks its options and starts two ranks.
runs_the_slurm_script() {
    mkdir -p commands
    cat >commands/srun <<END
#!/bin/bash
$(declare -f launch)
[ "\$1 \$2 \$3" = "--mpi=pmix --kill-on-bad-exit=1 --cpus-per-task=1" ] && launch -n 2 "\${@:4}"
END
    chmod +x commands/srun
    PATH=$PWD/commands:$PATH HMSX_BENCH=$bench \
        bash "$HMSX_SOURCE_DIR/benchmarks/hmsx-bench.sbatch" --device cpu "${small[@]}" >report
    grep '^Rank 1 on ' report
    grep -E '^  2 ranks: full [0-9.]+x' report
}

check "each rank keeps to its own cores and GPU" keeps_to_its_own
check "slow, wrong and failed ranks are marked" marks_bad_ranks
check "--split gives the whole log-likelihood" splits --alignment dna.fasta --tree tree.nwk
check "--split with more ranks than patterns" splits --taxa 3 --sites 1
check "--split notices a wrong rank" splits_with_fault 3 sites '^WRONG: 2 ranks'
check "--split survives a device that fails" splits_with_fault 1 device '^Failed: 2 ranks: rank 1: '
check "the Slurm script" runs_the_slurm_script
finish
