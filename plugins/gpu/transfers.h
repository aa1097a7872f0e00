/* Moving bytes between the host and the device, through pinned memory. */
#ifndef HMSX_GPU_TRANSFERS_H
#define HMSX_GPU_TRANSFERS_H

#include "state.h"

/* Lends up to staging_bytes of pinned memory, for one transfer. It may wait for earlier ones. */
hmsx_status transfer_stage(hmsx_state *state, uint64_t bytes, char **staged);

/* Copies the data, and queues its upload. */
hmsx_status transfer_in(hmsx_state *state, memory_name memory, uint64_t offset, const void *data,
                        uint64_t bytes);

/* Waits for all queued work, and for the data. */
hmsx_status transfer_out(hmsx_state *state, memory_name memory, uint64_t offset, void *data,
                         uint64_t bytes);

/* Waits for a word of the results to have the latest ticket, and gives its low half. */
hmsx_status transfer_receive(hmsx_state *state, const u64 *word, uint64_t *half);

/*
 * Reading the records of the latest launch: open them once, then add any to `sums`. Sums
 * go in the order of the groups, so they have the same bits on every run.
 */
hmsx_status records_open(hmsx_state *state, uint32_t group_count);
hmsx_status records_sum(hmsx_state *state, uint32_t first, uint32_t count, uint32_t sum_count,
                        double *sums);

#endif
