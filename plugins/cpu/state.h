/* The CPU plugin's record of an instance. */
#ifndef HMSX_CPU_STATE_H
#define HMSX_CPU_STATE_H

#include "layout.h"
#include "matrices.h"
#include "pacing.h"
#include "workspace.h"

struct hmsx_state {
    hmsx_shape shape;
    struct engine engine;
    struct account account;
    struct matrix_store matrices;
    struct pattern_order order;
    struct segment_list segments;
    struct pacing pacing;
    bool takes_gradients;  /* Then its cut is fixed, it has no trunks, and no matrix stays factored.
                            */
    uint64_t data_version; /* Changes whenever the client sets a buffer. */
    struct workspace *workspaces; /* One for each thread. */
    size_t workspace_count;
    void *plan_scratch; /* Grown to fit; see schedule.c. */
    size_t plan_scratch_bytes;
};

#endif
