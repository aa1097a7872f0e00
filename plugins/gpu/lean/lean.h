/*
 * A lean instance stores fewer than half of its inner nodes. The child with more tips is seldom
 * read again, so it is only noted. It is computed in registers on the way to a stored ancestor, and
 * again if it is wanted.
 *
 * Work that this does not suit, such as gradients and partitions, has every value stored from then
 * on. The room for them is the annex, which is allocated when the first places run out.
 *
 * Each function but lean_walk does nothing for an instance that is not lean.
 */
#ifndef HMSX_GPU_LEAN_H
#define HMSX_GPU_LEAN_H

#include "plugins/gpu/state.h"

/* Each is due before what it names is overwritten. */
hmsx_status lean_prepare_plan(hmsx_state *state, const hmsx_plan *plan);
hmsx_status lean_prepare_matrix(hmsx_state *state, int32_t matrix);
hmsx_status lean_prepare_states(hmsx_state *state, int32_t tip);
hmsx_status lean_prepare_buffer(hmsx_state *state, int32_t buffer);

/* In the place of walk_run. */
hmsx_status lean_walk(hmsx_state *state, const hmsx_plan *plan);

/* If the buffer's value is only noted, computes it into the first spare. */
hmsx_status lean_recompute(hmsx_state *state, int32_t buffer);

hmsx_status lean_stop_noting(hmsx_state *state);

#endif
