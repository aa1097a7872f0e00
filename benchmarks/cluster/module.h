/* All that is asked of MPI. It is a module, so that the tool starts where there is no MPI. */
#ifndef HMSX_BENCH_MPI_MODULE_H
#define HMSX_BENCH_MPI_MODULE_H

/* An error in any of these ends the job, as is MPI's default. */
struct mpi_module {
    void (*start)(int *rank, int *size);
    void (*gather)(const void *own, int bytes, void *all);
    void (*sum)(double *values, int count);
    void (*finish)(void);
};

extern __attribute__((visibility("default"))) const struct mpi_module hmsx_bench_mpi;

#endif
