/* The pruning steps, within one segment. Those that allocate fail only for lack of memory. */
#ifndef HMSX_CPU_PARTIALS_H
#define HMSX_CPU_PARTIALS_H

#include "matrices.h"
#include "segment.h"

/* One thread's view of a plan, while it works on one segment. */
struct walk {
    struct segment *segment;
    const struct workspace *workspace;
    const struct matrix *matrices;
    const hmsx_models *models;
};

/* Returns a reference to matrix x buffer, computed unless a buffer still holds it; or NULL. */
struct rows *edge_product(const struct walk *walk, int32_t buffer, int32_t matrix);

bool run_partials_step(const struct walk *walk, const hmsx_partials_step *step);

#endif
