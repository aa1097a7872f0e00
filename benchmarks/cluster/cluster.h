/* The ranks of an MPI job. Without a launcher there is one, and MPI is never loaded. */
#ifndef HMSX_BENCH_CLUSTER_H
#define HMSX_BENCH_CLUSTER_H

#include <stdbool.h>
#include <stddef.h>

void cluster_start(void);
int cluster_rank(void);
int cluster_size(void);

/* ---- Every rank must call these, and gets the same answer. ---- */

/* Each rank's bytes in turn, for free(). */
void *cluster_gather(const void *own, size_t bytes);
void cluster_sum(double *values, int count);
bool cluster_any(bool condition);

/* Rank 0's clock. */
double cluster_seconds(void);

void cluster_finish(void);

#endif
