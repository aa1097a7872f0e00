#include "transfers.h"

#include <string.h>

enum { STAGING_ALIGNMENT = 64 };

static hmsx_status finish(hmsx_state *state)
{
    end_stay(state);
    state->staging_used = 0;
    return device_finish(state->queue);
}

hmsx_status transfer_stage(hmsx_state *state, uint64_t bytes, char **staged)
{
    end_stay(state);
    if (state->staging_used + bytes > state->layout.staging_bytes)
        TRY(finish(state));
    *staged = state->staging + state->staging_used;
    state->staging_used += round_up(bytes, STAGING_ALIGNMENT);
    return HMSX_OK;
}

hmsx_status transfer_in(hmsx_state *state, memory_name memory, uint64_t offset, const void *data,
                        uint64_t bytes)
{
    for (uint64_t done = 0, piece; done < bytes; done += piece) {
        char *staged;
        piece = smaller(bytes - done, state->layout.staging_bytes);
        TRY(transfer_stage(state, piece, &staged));
        memcpy(staged, (const char *)data + done, piece);
        TRY(device_upload(state->queue, state->memories[memory], offset + done, staged, piece));
    }
    return HMSX_OK;
}

hmsx_status transfer_out(hmsx_state *state, memory_name memory, uint64_t offset, void *data,
                         uint64_t bytes)
{
    for (uint64_t done = 0, piece; done < bytes; done += piece) {
        char *staged;
        piece = smaller(bytes - done, state->layout.staging_bytes);
        TRY(transfer_stage(state, piece, &staged));
        TRY(device_download(state->queue, state->memories[memory], offset + done, staged, piece));
        TRY(finish(state));
        memcpy((char *)data + done, staged, piece);
    }
    return HMSX_OK;
}

hmsx_status records_open(hmsx_state *state, uint32_t group_count)
{
    if (!state->results_mapped)
        TRY(device_download(state->queue, state->memories[MEMORY_RESULTS], record_at(0),
                            state->results + record_at(0), group_count * sizeof(struct record)));
    /* Spinning would take a core from a device that is the CPU. */
    const bool spins = !state->limits.is_cpu || state->stay.is_on;
    return !state->results_mapped || !spins ? finish(state) : HMSX_OK;
}

hmsx_status transfer_receive(hmsx_state *state, const u64 *word, uint64_t *half)
{
    enum { HIGH_HALF = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ };
    const uint32_t ticket = state->parameters.frame.ticket;
    u64 bits = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    if (bits >> 32 != ticket && state->results_mapped) {
        TRY(device_await(state->queue, (const volatile uint32_t *)word + HIGH_HALF, ticket));
        bits = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    }
    *half = bits & UINT32_MAX;
    return HMSX_OK;
}

hmsx_status records_sum(hmsx_state *state, uint32_t first, uint32_t count, uint32_t sum_count,
                        double *sums)
{
    const struct record *records = (const struct record *)(state->results + record_at(first));
    for (uint32_t k = 0; k < count; k++) {
        for (size_t index = 0; index < sum_count; index++) {
            uint64_t low, high;
            TRY(transfer_receive(state, &records[k].words[2 * index], &low));
            TRY(transfer_receive(state, &records[k].words[2 * index + 1], &high));
            double value;
            memcpy(&value, &(uint64_t){high << 32 | low}, sizeof value);
            sums[index] += value;
        }
    }

    /* The kernel has run, so the uploads before it are over. */
    if (count > 0)
        state->staging_used = 0;
    return HMSX_OK;
}
