#include "cluster.h"

#include "benchmarks/failure.h"
#include "common/clock.h"
#include "common/system/system.h"
#include "module.h"

#include <dlfcn.h>
#include <hmsx/hmsx.h>
#include <stdlib.h>
#include <string.h>

#define REMEDY "; or give --alone, for a report from each process"

static const struct mpi_module *mpi;
static int own_rank, rank_count = 1;

/* A batch script has SLURM_NTASKS too, but only the tasks that srun starts have a step. */
static long launched_ranks(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = getenv(names[i]);
        if (text != NULL)
            return strtol(text, NULL, 10);
    }
    return 1;
}

/* It is found from libhmsx, which holds the version's text, so the prefix can move. */
static void *open_module(void)
{
    Dl_info library;
    if (dladdr(hmsx_version(), &library) == 0)
        fail(EXIT_CANNOT_RUN, "cannot tell where libhmsx is");
    char *path = NULL;
    append_text(&path, "%.*s" LIBRARY_TO_PRIVATE_FOLDER "/hmsx-bench-mpi" PLUGIN_SUFFIX,
                (int)(base_name(library.dli_fname) - library.dli_fname), library.dli_fname);
    /* Open MPI's own components need its symbols to be global. */
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    free(path);
    return module;
}

void cluster_start(void)
{
    long launched = launched_ranks();
    if (launched <= 1)
        return;
    if (!getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMI_SIZE") && !getenv("PMIX_RANK"))
        fail(EXIT_CANNOT_RUN, "srun started %ld tasks without MPI; use srun --mpi=pmix" REMEDY,
             launched);

    void *module = open_module();
    mpi = module ? dlsym(module, "hmsx_bench_mpi") : NULL;
    if (mpi == NULL)
        fail(EXIT_CANNOT_RUN,
             "%ld ranks need an hmsx that was built with MPI, and its libmpi (%s)" REMEDY, launched,
             dlerror());
    mpi->start(&own_rank, &rank_count);
    if (rank_count != launched)
        fail(EXIT_CANNOT_RUN,
             "the launcher started %ld ranks, but MPI sees %d; use the launcher of the MPI that "
             "hmsx was built with" REMEDY,
             launched, rank_count);
}

int cluster_rank(void)
{
    return own_rank;
}

int cluster_size(void)
{
    return rank_count;
}

void *cluster_gather(const void *own, size_t bytes)
{
    void *all = allocate((size_t)rank_count, bytes);
    if (mpi != NULL)
        mpi->gather(own, (int)bytes, all);
    else
        memcpy(all, own, bytes);
    return all;
}

void cluster_sum(double *values, int count)
{
    if (mpi != NULL)
        mpi->sum(values, count);
}

bool cluster_any(bool condition)
{
    double count = condition;
    cluster_sum(&count, 1);
    return count > 0;
}

double cluster_seconds(void)
{
    double seconds = own_rank == 0 ? clock_seconds() : 0;
    cluster_sum(&seconds, 1);
    return seconds;
}

void cluster_finish(void)
{
    if (mpi != NULL)
        mpi->finish();
}
