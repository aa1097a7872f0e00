/* A plan's partials and likelihoods: as a rule, one launch of the walk. */
#ifndef HMSX_GPU_WALK_H
#define HMSX_GPU_WALK_H

#include "plugins/gpu/state.h"

/* The steps name places, and the queries indices. Leaves the message empty, and so every matrix
 * built. */
hmsx_status walk_run(hmsx_state *state, const hmsx_plan *plan);

#endif
