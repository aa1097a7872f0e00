/* Partial likelihoods, post-order and pre-order. */
#include "reference.h"

#include <string.h>

/* ---- Rows ---- */

static scaled *row_of(const hmsx_state *state, int32_t index, size_t category, size_t pattern)
{
    return &state->buffers[index].values[(category * state->patterns + pattern) * state->states];
}

void ref_read_row(const hmsx_state *state, int32_t index, size_t category, size_t pattern,
                  scaled *row)
{
    size_t states = state->states;
    const buffer *source = &state->buffers[index];
    if (source->states == NULL) {
        memcpy(row, row_of(state, index, category, pattern), states * sizeof *row);
        return;
    }
    size_t observed = source->states[pattern];
    for (size_t i = 0; i < states; i++)
        row[i] = scaled_from(observed == i || observed == states);
}

void ref_read_across(const hmsx_state *state, int32_t matrix_index, int32_t index, size_t category,
                     size_t pattern, scaled *row)
{
    size_t states = state->states;
    const scaled *entries = entries_of(state, matrix_index, category);
    const buffer *source = &state->buffers[index];
    if (source->states == NULL) {
        const scaled *child = row_of(state, index, category, pattern);
        for (size_t i = 0; i < states; i++)
            row[i] = dot(&entries[i * states], child, 1, states);
        return;
    }
    size_t observed = source->states[pattern];
    for (size_t i = 0; i < states; i++)
        row[i] = observed == states ? state->matrices[matrix_index].row_sum
                                    : entries[i * states + observed];
}

/* ---- Whole buffers ---- */

hmsx_status ref_set_buffer(hmsx_state *state, int32_t index, hmsx_buffer_form form,
                           const void *data)
{
    if (form == HMSX_BUFFER_STATES) {
        hmsx_status status = ref_hold_states(state, index);
        if (status == HMSX_OK)
            memcpy(state->buffers[index].states, data, state->patterns * sizeof(int32_t));
        return status;
    }

    hmsx_status status = ref_hold_values(state, index);
    if (status != HMSX_OK)
        return status;
    const double *values = data;
    for (size_t c = 0; c < state->categories; c++) {
        for (size_t p = 0; p < state->patterns; p++) {
            size_t position = form == HMSX_BUFFER_TIP_PARTIALS ? p : c * state->patterns + p;
            for (size_t i = 0; i < state->states; i++)
                row_of(state, index, c, p)[i] = scaled_from(values[position * state->states + i]);
        }
    }
    return HMSX_OK;
}

/** Writes a row as doubles that share the exponent of the largest, and returns that exponent. */
static int32_t share_exponent(const scaled *row, size_t states, double *values)
{
    scaled largest = {0, 0};
    for (size_t i = 0; i < states; i++)
        if (!is_within(row[i], 1, largest))
            largest = row[i];

    int shift = 0;
    if (isfinite(largest.value))
        frexpl(largest.value, &shift);
    scaled unit = {ldexpl(1, shift), largest.steps};
    long double exponent = (long double)largest.steps * STEP_BITS + shift;

    /* Only a buffer that is multiplied by itself again and again fails this. */
    bool fits = exponent >= INT32_MIN && exponent <= INT32_MAX;
    for (size_t i = 0; i < states; i++)
        values[i] = fits ? (double)unscaled(over(row[i], unit)) : NAN;
    return fits ? (int32_t)exponent : 0;
}

hmsx_status ref_get_buffer(hmsx_state *state, int32_t index, double *values, int32_t *exponents)
{
    const buffer *source = &state->buffers[index];
    if (source->states == NULL && source->values == NULL)
        return HMSX_OK;

    for (size_t c = 0; c < state->categories; c++) {
        for (size_t p = 0; p < state->patterns; p++) {
            size_t position = c * state->patterns + p;
            ref_read_row(state, index, c, p, state->first_row);
            exponents[position] =
                share_exponent(state->first_row, state->states, &values[position * state->states]);
        }
    }
    return HMSX_OK;
}

/* ---- Steps ---- */

static void postorder_row(hmsx_state *state, const hmsx_partials_step *step, size_t c, size_t p)
{
    scaled *left = state->first_row, *right = state->second_row;
    ref_read_across(state, step->first_matrix, step->first, c, p, left);
    ref_read_across(state, step->second_matrix, step->second, c, p, right);

    scaled *result = row_of(state, step->destination, c, p);
    for (size_t i = 0; i < state->states; i++)
        result[i] = times(left[i], right[i]);
}

static void preorder_row(hmsx_state *state, const hmsx_partials_step *step, size_t c, size_t p)
{
    size_t states = state->states;
    scaled *parent = state->first_row, *sibling = state->second_row;
    ref_read_row(state, step->first, c, p, parent);
    ref_read_across(state, step->second_matrix, step->second, c, p, sibling);
    for (size_t i = 0; i < states; i++)
        parent[i] = times(parent[i], sibling[i]);

    const scaled *entries = entries_of(state, step->first_matrix, c);
    scaled *result = row_of(state, step->destination, c, p);
    for (size_t j = 0; j < states; j++)
        result[j] = dot(parent, &entries[j], states, states);
}

static void root_preorder_row(hmsx_state *state, const hmsx_models *models,
                              const hmsx_partials_step *step, size_t c, size_t p)
{
    scaled *result = row_of(state, step->destination, c, p);
    const double *frequencies =
        models->frequencies[step->first].values + c * models->frequency_steps[step->first];
    for (size_t i = 0; i < state->states; i++)
        result[i] = scaled_from(frequencies[i]);
}

hmsx_status ref_update_partials(hmsx_state *state, const hmsx_models *models,
                                const hmsx_partials_step *step)
{
    hmsx_status status = ref_hold_values(state, step->destination);
    if (status != HMSX_OK)
        return status;

    for (size_t c = 0; c < state->categories; c++) {
        for (size_t p = 0; p < state->patterns; p++) {
            if (state->partitions[p] != step->partition)
                continue;
            if (step->kind == HMSX_STEP_POSTORDER)
                postorder_row(state, step, c, p);
            else if (step->kind == HMSX_STEP_PREORDER)
                preorder_row(state, step, c, p);
            else
                root_preorder_row(state, models, step, c, p);
        }
    }
    return HMSX_OK;
}
