#include "module.h"

#include <mpi.h>
#include <stddef.h>

static void start(int *rank, int *size)
{
    int granted;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
}

static void gather(const void *own, int bytes, void *all)
{
    MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static void sum(double *values, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void finish(void)
{
    MPI_Finalize();
}

const struct mpi_module hmsx_bench_mpi = {start, gather, sum, finish};
