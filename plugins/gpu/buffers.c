/* Setting and reading whole buffers. The host converts between the client's layout and ours. */
#include "common/magnitude.h"
#include "plugins/gpu/lean/lean.h"
#include "transfers.h"

#include <math.h>

/* A row of the buffer in the scratch space. Its values lie strip_width apart. */
typedef struct row {
    char *values;
    int32_t *exponent;
} row;

static row scratch_row(const hmsx_state *state, size_t category, size_t pattern)
{
    const struct frame *frame = &state->layout.frame;
    char *strip = state->scratch + pattern / STRIP * frame->strip_bytes;
    const size_t first = category * frame->row_length * frame->strip_width + pattern % STRIP;
    return (row){strip + first * state->layout.real_bytes,
                 (int32_t *)(strip + frame->exponents_at) + category * frame->strip_width +
                     pattern % STRIP};
}

static uint64_t tip_offset(const struct frame *frame, int32_t tip)
{
    return frame->tips_at + (uint64_t)tip * frame->patterns * sizeof(u16);
}

typedef struct location {
    memory_name memory;
    uint64_t offset;
} location;

static location location_of(const struct frame *frame, uint32_t place)
{
    return place < frame->annex_start
               ? (location){MEMORY_PARTIALS, place * frame->buffer_bytes}
               : (location){MEMORY_ANNEX, (place - frame->annex_start) * frame->buffer_bytes};
}

/* ---- Setting ---- */

static hmsx_status set_states(hmsx_state *state, int32_t tip, const int32_t *states)
{
    const struct frame *frame = &state->layout.frame;
    TRY(lean_prepare_states(state, tip));
    state->holds_states[tip] = true;
    u16 *narrow = (u16 *)state->scratch;
    for (size_t p = 0; p < frame->patterns; p++)
        narrow[p] = states[p];
    return transfer_in(state, MEMORY_STORE, tip_offset(frame, tip), narrow,
                       frame->patterns * sizeof *narrow);
}

/* Scaling here lets single precision take any values that a double can hold. */
static void put_row(const hmsx_state *state, row target, const double *values, int32_t exponent)
{
    const struct frame *frame = &state->layout.frame;
    const double largest = largest_magnitude(values, frame->states);
    int shift = largest == 0 || largest == 1 ? 0 : ilogb(largest);

    /* A pattern without a value may come back from get_buffer with any exponent. */
    if (isinf(largest) || __builtin_add_overflow(exponent, shift, target.exponent)) {
        shift = 0;
        *target.exponent = exponent;
    }
    const size_t states = frame->states, stride = frame->strip_width;
    const size_t real_bytes = state->layout.real_bytes;
    for (size_t i = 0, length = frame->row_length; i < length; i++) {
        const double value = i < states ? values[i] : 0;
        put_number(target.values, real_bytes, i * stride, times_power_of_two(value, -shift));
    }
}

/* `exponents` may be NULL. */
static hmsx_status set_values(hmsx_state *state, int32_t buffer, const double *values,
                              const int32_t *exponents, bool by_category)
{
    const struct frame *frame = &state->layout.frame;
    TRY(lean_prepare_buffer(state, buffer));
    const uint32_t place = place_of_buffer(state, buffer);
    if (address_of(state, place).form == FORM_STATES)
        state->holds_states[buffer] = false;

    for (size_t c = 0; c < frame->categories; c++) {
        for (size_t p = 0; p < frame->patterns; p++) {
            const size_t index = (by_category ? c * frame->patterns : 0) + p;
            put_row(state, scratch_row(state, c, p), &values[index * frame->states],
                    exponents != NULL ? exponents[index] : 0);
        }
    }
    const location target = location_of(frame, place);
    return transfer_in(state, target.memory, target.offset, state->scratch, frame->buffer_bytes);
}

hmsx_status gpu_set_buffer(hmsx_state *state, int32_t buffer, hmsx_buffer_form form,
                           const void *data)
{
    if (form == HMSX_BUFFER_STATES)
        RETURN_ENTERED(state, set_states(state, buffer, data));
    RETURN_ENTERED(state, set_values(state, buffer, data, NULL, form == HMSX_BUFFER_PARTIALS));
}

hmsx_status gpu_set_scaled_buffer(hmsx_state *state, int32_t buffer, const double *values,
                                  const int32_t *exponents)
{
    RETURN_ENTERED(state, set_values(state, buffer, values, exponents, true));
}

/* ---- Reading ---- */

static hmsx_status get_states(hmsx_state *state, int32_t tip, double *values, int32_t *exponents)
{
    const struct frame *frame = &state->layout.frame;
    const u16 *observed = (const u16 *)state->scratch;
    TRY(transfer_out(state, MEMORY_STORE, tip_offset(frame, tip), state->scratch,
                     frame->patterns * sizeof *observed));

    for (size_t c = 0; c < frame->categories; c++) {
        for (size_t p = 0; p < frame->patterns; p++) {
            *exponents++ = 0;
            for (size_t i = 0; i < frame->states; i++)
                *values++ = observed[p] == i || observed[p] == frame->states;
        }
    }
    return HMSX_OK;
}

static hmsx_status get_values(hmsx_state *state, uint32_t place, double *values, int32_t *exponents)
{
    const struct frame *frame = &state->layout.frame;
    const location stored = location_of(frame, place);
    TRY(transfer_out(state, stored.memory, stored.offset, state->scratch, frame->buffer_bytes));

    for (size_t c = 0; c < frame->categories; c++) {
        for (size_t p = 0; p < frame->patterns; p++) {
            const row source = scratch_row(state, c, p);
            *exponents++ = *source.exponent;
            for (size_t i = 0; i < frame->states; i++)
                *values++ =
                    get_number(source.values, state->layout.real_bytes, i * frame->strip_width);
        }
    }
    return HMSX_OK;
}

static hmsx_status get_buffer(hmsx_state *state, int32_t buffer, double *values, int32_t *exponents)
{
    const uint32_t place = place_of_buffer(state, buffer);
    if (address_of(state, place).form == FORM_STATES)
        return get_states(state, buffer, values, exponents);
    TRY(lean_recompute(state, buffer));
    return get_values(state, place, values, exponents);
}

hmsx_status gpu_get_buffer(hmsx_state *state, int32_t buffer, double *values, int32_t *exponents)
{
    RETURN_ENTERED(state, get_buffer(state, buffer, values, exponents));
}
