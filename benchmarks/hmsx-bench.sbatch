#!/bin/bash
#SBATCH --job-name=hmsx-bench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --time=00:10:00
#SBATCH --output=hmsx-bench-%j.out

# Compares the nodes of a job, then spreads one alignment over them. Arguments go to hmsx-bench:
#
#     sbatch --nodes=16 hmsx-bench.sbatch --alignment data.fasta --model 'GTR+F+G4'
#     sbatch --ntasks-per-node=4 --gpus-per-task=1 hmsx-bench.sbatch --sites 100000
#
# HMSX_BENCH names the program, if it is not on the PATH. SLURM_MPI_TYPE names another of the types
# that "srun --mpi=list" shows.

launch=(srun "--mpi=${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit=1)
# Some versions of srun do not inherit this from sbatch.
launch+=("--cpus-per-task=${SLURM_CPUS_PER_TASK:-1}")
bench=${HMSX_BENCH:-hmsx-bench}

echo "== Each rank alone"
"${launch[@]}" "$bench" --seconds 2 "$@" || exit

echo
echo "== One alignment over all ranks"
"${launch[@]}" "$bench" --seconds 2 --split "$@"
