/* Sorts a plan's work by partition, so that each segment finds its own at once. */
#ifndef HMSX_CPU_SCHEDULE_H
#define HMSX_CPU_SCHEDULE_H

#include "state.h"

#define END_OF_LIST SIZE_MAX

/* An edge's derivative is taken as soon as its buffers are ready, while they are in the cache. */
struct pending_edge {
    size_t edge;
    size_t after_steps; /* How many of the plan's steps come first. */
};

/* The arrays live in the state's plan_scratch. */
struct schedule {
    size_t *first_step;                    /* By partition. */
    size_t *next_step;                     /* By step: the next in the same partition. */
    const hmsx_likelihood_query **queries; /* By partition; NULL for none. */
    struct pending_edge *edges;            /* In the order in which they become ready. */
    size_t edge_count;
    double *block_sums;
};

bool schedule_plan(hmsx_state *state, const hmsx_plan *plan, struct schedule *schedule);

#endif
