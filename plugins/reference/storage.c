/* An instance's memory. Buffers and matrices are dense, and are allocated on their first write. */
#include "reference.h"

#include <inttypes.h>
#include <stdlib.h>

const hmsx_host *ref_host;

/* ---- Sizes ---- */

static hmsx_state dimensions_of(const hmsx_shape *shape)
{
    return (hmsx_state){
        .states = shape->state_count,
        .patterns = shape->pattern_count,
        .categories = shape->category_count,
        .buffer_count = shape->buffer_count,
        .matrix_count = shape->matrix_count,
        .model_count = shape->model_count,
    };
}

static uint64_t states_bytes(const hmsx_state *state)
{
    return (uint64_t)state->patterns * sizeof(int32_t);
}

static uint64_t values_bytes(const hmsx_state *state)
{
    return (uint64_t)state->categories * state->patterns * state->states * sizeof(scaled);
}

static uint64_t square_bytes(const hmsx_state *state)
{
    return (uint64_t)state->states * state->states * sizeof(scaled);
}

static uint64_t matrix_bytes(const hmsx_state *state)
{
    return state->categories * square_bytes(state);
}

static uint64_t routes_bytes(const hmsx_state *state)
{
    return (uint64_t)state->states * (state->states + 1) * sizeof(uint32_t);
}

/** What ref_create() allocates. */
static uint64_t fixed_bytes(const hmsx_state *state)
{
    return (uint64_t)state->buffer_count * sizeof(buffer) +
           (uint64_t)state->matrix_count * sizeof(matrix) +
           (uint64_t)state->model_count * sizeof(powers) +
           (uint64_t)state->patterns *
               (sizeof(int32_t) + SITE_ORDERS * sizeof(double) + sizeof(scaled)) +
           2 * (state->states * sizeof(scaled) + square_bytes(state)) + routes_bytes(state);
}

hmsx_status ref_check(const hmsx_shape *shape, hmsx_memory_need *need)
{
    hmsx_state sizes = dimensions_of(shape);
    need->least = fixed_bytes(&sizes) + values_bytes(&sizes) + matrix_bytes(&sizes);
    need->most = fixed_bytes(&sizes) + sizes.buffer_count * values_bytes(&sizes) +
                 sizes.matrix_count * matrix_bytes(&sizes) +
                 square_bytes(&sizes) * BATCH * (KEPT_BATCHES + 1) * sizes.model_count;
    return HMSX_OK;
}

/* ---- Allocation ---- */

/** Returns zeroed memory, or NULL with the thread's error message set. */
static void *allocate(hmsx_state *state, uint64_t bytes)
{
    if (ref_host->reserve_memory(bytes) != HMSX_OK)
        return NULL;
    void *memory = bytes == (size_t)bytes ? calloc(1, bytes) : NULL;
    if (memory == NULL) {
        ref_host->release_memory(bytes);
        ref_host->fail(HMSX_ERROR_MEMORY, "the system refused %" PRIu64 " bytes", bytes);
        return NULL;
    }
    state->memory_bytes += bytes;
    return memory;
}

static void release(hmsx_state *state, void *memory, uint64_t bytes)
{
    if (memory == NULL)
        return;
    free(memory);
    ref_host->release_memory(bytes);
    state->memory_bytes -= bytes;
}

hmsx_status ref_create(const hmsx_shape *shape, hmsx_state **result)
{
    hmsx_state *state = malloc(sizeof *state);
    if (state == NULL)
        return ref_host->fail(HMSX_ERROR_MEMORY, "the system refused %zu bytes", sizeof *state);
    *state = dimensions_of(shape);

    uint64_t row_bytes = state->states * sizeof(scaled);
    uint64_t patterns = state->patterns;
    if (!(state->buffers = allocate(state, (uint64_t)state->buffer_count * sizeof(buffer))) ||
        !(state->matrices = allocate(state, (uint64_t)state->matrix_count * sizeof(matrix))) ||
        !(state->powers = allocate(state, (uint64_t)state->model_count * sizeof(powers))) ||
        !(state->partitions = allocate(state, patterns * sizeof(int32_t))) ||
        !(state->sites = allocate(state, patterns * SITE_ORDERS * sizeof(double))) ||
        !(state->shares = allocate(state, patterns * sizeof(scaled))) ||
        !(state->first_row = allocate(state, row_bytes)) ||
        !(state->second_row = allocate(state, row_bytes)) ||
        !(state->square = allocate(state, square_bytes(state))) ||
        !(state->product = allocate(state, square_bytes(state))) ||
        !(state->routes = allocate(state, routes_bytes(state)))) {
        ref_destroy(state);
        return HMSX_ERROR_MEMORY;
    }
    *result = state;
    return HMSX_OK;
}

void ref_destroy(hmsx_state *state)
{
    for (size_t i = 0; state->buffers != NULL && i < state->buffer_count; i++) {
        free(state->buffers[i].states);
        free(state->buffers[i].values);
    }
    for (size_t i = 0; state->matrices != NULL && i < state->matrix_count; i++)
        free(state->matrices[i].values);
    for (size_t i = 0; state->powers != NULL && i < state->model_count; i++)
        for (size_t k = 0; k <= KEPT_BATCHES; k++)
            free(state->powers[i].batches[k]);
    free(state->buffers);
    free(state->matrices);
    free(state->powers);
    free(state->partitions);
    free(state->sites);
    free(state->shares);
    free(state->first_row);
    free(state->second_row);
    free(state->square);
    free(state->product);
    free(state->routes);
    ref_host->release_memory(state->memory_bytes);
    free(state);
}

/* ---- Making room before a write. The old contents go only once the new room exists. ---- */

hmsx_status ref_hold_states(hmsx_state *state, int32_t index)
{
    buffer *target = &state->buffers[index];
    if (target->states != NULL)
        return HMSX_OK;
    int32_t *states = allocate(state, states_bytes(state));
    if (states == NULL)
        return HMSX_ERROR_MEMORY;
    release(state, target->values, values_bytes(state));
    *target = (buffer){.states = states};
    return HMSX_OK;
}

hmsx_status ref_hold_values(hmsx_state *state, int32_t index)
{
    buffer *target = &state->buffers[index];
    if (target->values != NULL)
        return HMSX_OK;
    scaled *values = allocate(state, values_bytes(state));
    if (values == NULL)
        return HMSX_ERROR_MEMORY;
    release(state, target->states, states_bytes(state));
    *target = (buffer){.values = values};
    return HMSX_OK;
}

hmsx_status ref_hold_matrix(hmsx_state *state, int32_t index)
{
    matrix *target = &state->matrices[index];
    if (target->values == NULL)
        target->values = allocate(state, matrix_bytes(state));
    return target->values != NULL ? HMSX_OK : HMSX_ERROR_MEMORY;
}

hmsx_status ref_hold_batch(hmsx_state *state, scaled **batch)
{
    if (*batch == NULL)
        *batch = allocate(state, BATCH * square_bytes(state));
    return *batch != NULL ? HMSX_OK : HMSX_ERROR_MEMORY;
}
