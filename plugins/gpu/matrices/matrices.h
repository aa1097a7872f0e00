/* Matrices wait in the message as recipes, until a launch needs them. */
#ifndef HMSX_GPU_MATRICES_H
#define HMSX_GPU_MATRICES_H

#include "plugins/gpu/state.h"

/* Adds recipes for the plan's matrix steps, and runs its combinations. */
hmsx_status matrices_update(hmsx_state *state, const hmsx_plan *plan);

/* Takes [C][S][S] values that were not made on the device. */
hmsx_status matrices_give(hmsx_state *state, int32_t matrix, const double *values, double row_sum);

/* Whether the walk can build the waiting matrices itself, and save a launch. */
bool matrices_suit_walk(const hmsx_state *state);

/* Builds the waiting matrices. The first leaves the message for a walk; the second clears it. */
hmsx_status matrices_build(hmsx_state *state);
hmsx_status matrices_flush(hmsx_state *state);

#endif
