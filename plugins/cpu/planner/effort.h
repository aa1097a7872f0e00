/* Choices that follow from the amount of work: the layout, and the number of threads. */
#ifndef HMSX_CPU_EFFORT_H
#define HMSX_CPU_EFFORT_H

#include "plugins/cpu/kernels/dispatch.h"

/* Whether the partitions are so short that finding repeats would cost more than it saves. */
bool suits_dense(const hmsx_shape *shape, size_t partition_count);

/* Multiply-adds, a few microseconds' worth, that make it worth handing work to one more thread. */
#define WORK_PER_THREAD 60e3

static inline int threads_for(const hmsx_shape *shape, double work)
{
    if (work < 2 * WORK_PER_THREAD)
        return 1;
    const double threads = work / WORK_PER_THREAD;
    return threads >= shape->thread_limit ? shape->thread_limit : (int)threads;
}

/* With few states, a row's way to another core takes longer than its arithmetic. */
static inline bool rows_are_worth_sharing(const struct engine *engine)
{
    return engine->geometry.states >= 16;
}

/* `rows_are_shared` if other threads will read the matrices anyway. */
static inline int threads_for_matrices(const hmsx_shape *shape, const struct engine *engine,
                                       const hmsx_plan *plan, bool rows_are_shared)
{
    /* A small matrix is built in about the time that it takes to reach another core. */
    if (engine->geometry.states <= MAX_CUBE_STATES && !rows_are_shared)
        return 1;
    return threads_for(
        shape, (double)(2 * plan->matrix_count * engine->geometry.states * row_work(engine)));
}

static inline bool is_gradient(const hmsx_plan *plan)
{
    return plan->derivatives || plan->cross_products || plan->adjoints;
}

static inline size_t gradient_edges(const hmsx_plan *plan)
{
    if (plan->adjoints)
        return plan->adjoints->edge_count;
    if (plan->derivatives)
        return plan->derivatives->edge_count;
    return plan->cross_products ? plan->cross_products->edge_count : 0;
}

/* How many operations on all patterns a plan is worth. */
static inline double passes_of(const hmsx_plan *plan, size_t partition_count)
{
    return (double)(plan->partials_count + 2 * plan->likelihood_count) / (double)partition_count +
           2.0 * (double)gradient_edges(plan);
}

#endif
