#include "partitions.h"

#include "plugins/gpu/lean/lean.h"
#include "transfers.h"

#include <stdlib.h>

void partitions_free(hmsx_state *state)
{
    free(state->partitions);
    gpu_host->release_memory((uint64_t)state->partition_count * sizeof(partition));
}

static void sort_patterns(hmsx_state *state, const int32_t *partitions)
{
    const uint32_t patterns = state->shape.pattern_count;
    partition *table = state->partitions;
    for (uint32_t p = 0; p < patterns; p++)
        table[partitions != NULL ? partitions[p] : 0].pattern_count++;

    uint32_t position = 0;
    for (uint32_t k = 0; k < state->partition_count; k++) {
        table[k].first_position = position;
        position += table[k].pattern_count;
        table[k].pattern_count = 0;
    }

    state->layout.frame.flags &= ~FRAME_UNSORTED;
    for (uint32_t p = 0; p < patterns; p++) {
        partition *owner = &table[partitions != NULL ? partitions[p] : 0];
        position = owner->first_position + owner->pattern_count++;
        state->sorted_patterns[position] = p;
        if (position != p)
            state->layout.frame.flags |= FRAME_UNSORTED;
    }
}

hmsx_status partitions_set(hmsx_state *state, uint32_t count, const int32_t *partitions)
{
    const uint64_t bytes = (uint64_t)count * sizeof(partition);
    TRY(gpu_host->reserve_memory(bytes));
    partition *table = calloc(count, sizeof *table);
    if (table == NULL) {
        gpu_host->release_memory(bytes);
        return gpu_host->fail(HMSX_ERROR_MEMORY, "the system refused a table of %u partitions",
                              (unsigned)count);
    }

    partitions_free(state);
    state->partitions = table;
    state->partition_count = count;
    sort_patterns(state, partitions);
    return HMSX_OK;
}

static hmsx_status store_everything(hmsx_state *state)
{
    RETURN_ENTERED(state, lean_stop_noting(state));
}

hmsx_status gpu_set_partitions(hmsx_state *state, int32_t partition_count,
                               const int32_t *partitions)
{
    if (partition_count > 1)
        TRY(store_everything(state));
    TRY(partitions_set(state, partition_count, partitions));
    RETURN_ENTERED(state, transfer_in(state, MEMORY_STORE, state->layout.frame.sorted_at,
                                      state->sorted_patterns,
                                      (uint64_t)state->shape.pattern_count * sizeof(uint32_t)));
}
