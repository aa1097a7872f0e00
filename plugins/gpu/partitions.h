/*
 * Buffers keep the client's order of patterns. A partition is a stretch of a list of the patterns,
 * sorted by partition, so that changing the partitions moves no data.
 */
#ifndef HMSX_GPU_PARTITIONS_H
#define HMSX_GPU_PARTITIONS_H

#include "state.h"

/* The host's side only. NULL puts every pattern in partition 0. */
hmsx_status partitions_set(hmsx_state *state, uint32_t count, const int32_t *partitions);

void partitions_free(hmsx_state *state);

#endif
