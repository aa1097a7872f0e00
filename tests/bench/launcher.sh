# shellcheck shell=bash
# Open MPI's mpirun, on this machine alone.

has_open_mpi() {
    mpirun --version 2>/dev/null | grep -q 'Open MPI'
}

# Containers run tests as root and on few cores. Naming the transport skips a search for networks.
launch() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1 \
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0 \
        timeout 120 mpirun --oversubscribe --bind-to none "$@"
}

# run_own_command COMMAND... [// COMMAND...]...
run_own_command() {
    local word rank=0 command=()
    for word in "$@"; do
        if [ "$word" = // ]; then
            rank=$((rank + 1))
        elif [ "$rank" -eq "$OMPI_COMM_WORLD_RANK" ]; then
            command+=("$word")
        fi
    done
    exec "${command[@]}"
}

# launch_each COUNT COMMAND... [// COMMAND...]...
# Gives each rank its own command. Open MPI 5.0.7 crashes on its own way of doing so, "A : B".
launch_each() {
    launch -n "$1" bash -c "$(declare -f run_own_command); run_own_command \"\$@\"" rank "${@:2}"
}
