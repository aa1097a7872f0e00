/* Partial likelihoods, post-order and pre-order. Every row is rescaled whenever it is written. */
#include "reference.h"

#include <math.h>
#include <string.h>

/* ---- Rows ---- */

int64_t ref_read_row(const hmsx_state *state, int32_t index, size_t category, size_t pattern,
                     long double *row)
{
    size_t states = state->states;
    const buffer *source = &state->buffers[index];
    if (source->states != NULL) {
        size_t observed = source->states[pattern];
        for (size_t i = 0; i < states; i++)
            row[i] = observed == i || observed == states;
        return 0;
    }
    size_t position = category * state->patterns + pattern;
    memcpy(row, &source->values[position * states], states * sizeof *row);
    return source->exponents[position];
}

int64_t ref_read_across(const hmsx_state *state, int32_t matrix_index, int32_t index,
                        size_t category, size_t pattern, long double *row)
{
    size_t states = state->states;
    const matrix *edge = &state->matrices[matrix_index];
    const long double *entries = &edge->values[category * states * states];
    const buffer *source = &state->buffers[index];
    if (source->states != NULL) {
        size_t observed = source->states[pattern];
        for (size_t i = 0; i < states; i++)
            row[i] = observed == states ? edge->row_sum : entries[i * states + observed];
        return 0;
    }
    size_t position = category * state->patterns + pattern;
    for (size_t i = 0; i < states; i++)
        row[i] = dot(&entries[i * states], &source->values[position * states], states);
    return source->exponents[position];
}

/** Stores row * 2^exponent, with the largest magnitude brought into [0.5, 1). */
static void write_row(hmsx_state *state, int32_t index, size_t category, size_t pattern,
                      const long double *row, int64_t exponent)
{
    long double largest = 0;
    for (size_t i = 0; i < state->states; i++)
        if (fabsl(row[i]) > largest)
            largest = fabsl(row[i]);

    long double power_of_two = 1;
    if (largest > 0 && isfinite(largest)) {
        int shift;
        power_of_two = largest / frexpl(largest, &shift);
        exponent += shift;
    } else {
        exponent = 0;
    }
    /* Only a buffer that is multiplied by itself again and again gets this far. */
    if (exponent < INT32_MIN || exponent > INT32_MAX) {
        power_of_two = NAN;
        exponent = 0;
    }

    buffer *target = &state->buffers[index];
    size_t position = category * state->patterns + pattern;
    for (size_t i = 0; i < state->states; i++)
        target->values[position * state->states + i] = row[i] / power_of_two;
    target->exponents[position] = (int32_t)exponent;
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
                state->first_row[i] = values[position * state->states + i];
            write_row(state, index, c, p, state->first_row, 0);
        }
    }
    return HMSX_OK;
}

hmsx_status ref_get_buffer(hmsx_state *state, int32_t index, double *values, int32_t *exponents)
{
    const buffer *source = &state->buffers[index];
    if (source->states == NULL && source->values == NULL)
        return HMSX_OK;

    for (size_t c = 0; c < state->categories; c++) {
        for (size_t p = 0; p < state->patterns; p++) {
            size_t position = c * state->patterns + p;
            exponents[position] = (int32_t)ref_read_row(state, index, c, p, state->first_row);
            for (size_t i = 0; i < state->states; i++)
                values[position * state->states + i] = (double)state->first_row[i];
        }
    }
    return HMSX_OK;
}

/* ---- Steps ---- */

static void postorder_row(hmsx_state *state, const hmsx_partials_step *step, size_t c, size_t p)
{
    long double *left = state->first_row;
    long double *right = state->second_row;
    int64_t exponent = ref_read_across(state, step->first_matrix, step->first, c, p, left) +
                       ref_read_across(state, step->second_matrix, step->second, c, p, right);
    for (size_t i = 0; i < state->states; i++)
        left[i] *= right[i];
    write_row(state, step->destination, c, p, left, exponent);
}

static void preorder_row(hmsx_state *state, const hmsx_partials_step *step, size_t c, size_t p)
{
    size_t states = state->states;
    long double *parent = state->first_row;
    long double *sibling = state->second_row;
    int64_t exponent = ref_read_row(state, step->first, c, p, parent) +
                       ref_read_across(state, step->second_matrix, step->second, c, p, sibling);
    for (size_t i = 0; i < states; i++)
        parent[i] *= sibling[i];

    const long double *entries = &state->matrices[step->first_matrix].values[c * states * states];
    long double *result = state->second_row;
    for (size_t j = 0; j < states; j++) {
        long double sum = 0;
        for (size_t i = 0; i < states; i++)
            sum += parent[i] * entries[i * states + j];
        result[j] = sum;
    }
    write_row(state, step->destination, c, p, result, exponent);
}

static void root_preorder_row(hmsx_state *state, const hmsx_models *models,
                              const hmsx_partials_step *step, size_t c, size_t p)
{
    for (size_t i = 0; i < state->states; i++)
        state->first_row[i] = models->frequencies[step->first].values[i];
    write_row(state, step->destination, c, p, state->first_row, 0);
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
