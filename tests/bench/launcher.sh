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
