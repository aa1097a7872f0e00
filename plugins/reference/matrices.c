/* Transition matrices. */
#include "reference.h"

#include <complex.h>

hmsx_status ref_set_matrix(hmsx_state *state, int32_t index, const double *values, double row_sum)
{
    hmsx_status status = ref_hold_matrix(state, index);
    if (status != HMSX_OK)
        return status;
    matrix *target = &state->matrices[index];
    for (size_t i = 0; i < state->categories * state->states * state->states; i++)
        target->values[i] = values[i];
    target->row_sum = row_sum;
    return HMSX_OK;
}

hmsx_status ref_get_matrix(hmsx_state *state, int32_t index, double *values)
{
    const matrix *source = &state->matrices[index];
    for (size_t i = 0; i < state->categories * state->states * state->states; i++)
        values[i] = (double)source->values[i];
    return HMSX_OK;
}

/** The derivative of the given order, by length, of exp(eigenvalue * rate * length). */
static long double complex exponential(long double complex eigenvalue, long double rate,
                                       const hmsx_matrix_step *step)
{
    long double complex value = cexpl(eigenvalue * rate * step->length);
    for (int32_t i = 0; i < step->order; i++)
        value *= eigenvalue * rate;
    return value;
}

/**
 * Writes the transpose of f(middle factor) x W, where f is exponential(). Blocks [[a, b], [-b, a]]
 * add and multiply as the numbers a + bi do, so f of a block is the block of f(a + bi).
 */
static void weigh_inverse(size_t states, const hmsx_eigen_system *eigen, long double rate,
                          const hmsx_matrix_step *step, long double *transposed)
{
    for (size_t k = 0; k < states; k++) {
        long double imaginary = eigen->imaginary != NULL ? eigen->imaginary[k] : 0;
        long double complex f = exponential(eigen->real[k] + imaginary * I, rate, step);
        const double *row = &eigen->inverse[k * states];

        if (imaginary == 0) {
            for (size_t j = 0; j < states; j++)
                transposed[j * states + k] = creall(f) * row[j];
            continue;
        }
        const double *next_row = row + states;
        for (size_t j = 0; j < states; j++) {
            transposed[j * states + k] = creall(f) * row[j] + cimagl(f) * next_row[j];
            transposed[j * states + k + 1] = creall(f) * next_row[j] - cimagl(f) * row[j];
        }
        k++;
    }
}

hmsx_status ref_build_matrix(hmsx_state *state, const hmsx_models *models,
                             const hmsx_matrix_step *step)
{
    hmsx_status status = ref_hold_matrix(state, step->matrix);
    if (status != HMSX_OK)
        return status;
    size_t states = state->states;
    matrix *target = &state->matrices[step->matrix];
    target->row_sum = step->order == 0 ? 1 : 0;

    for (size_t c = 0; c < state->categories; c++) {
        int32_t slot = step->category_eigens != NULL ? step->category_eigens[c] : step->eigen;
        const hmsx_eigen_system *eigen = &models->eigens[slot];
        double rate = models->category_rates[step->rates].values[c];
        weigh_inverse(states, eigen, rate, step, state->square);

        for (size_t i = 0; i < states; i++) {
            for (size_t j = 0; j < states; j++) {
                long double sum = 0;
                for (size_t k = 0; k < states; k++)
                    sum += eigen->vectors[i * states + k] * state->square[j * states + k];
                /* Not fmaxl(), which would turn NaN into a probability of 0. */
                if (step->order == 0 && sum < 0)
                    sum = 0;
                target->values[(c * states + i) * states + j] = sum;
            }
        }
    }
    return HMSX_OK;
}

static long double combined_entry(const hmsx_state *state, const hmsx_combination_step *step,
                                  size_t category, size_t i, size_t j)
{
    size_t states = state->states;
    size_t start = category * states * states;
    const long double *first = &state->matrices[step->first].values[start];
    if (step->kind == HMSX_MATRIX_TRANSPOSE)
        return first[j * states + i];

    const long double *second = &state->matrices[step->second].values[start];
    if (step->kind == HMSX_MATRIX_SUM)
        return first[i * states + j] + second[i * states + j];

    long double sum = 0;
    for (size_t k = 0; k < states; k++)
        sum += first[i * states + k] * second[k * states + j];
    return sum;
}

hmsx_status ref_combine_matrices(hmsx_state *state, const hmsx_combination_step *step)
{
    hmsx_status status = ref_hold_matrix(state, step->result);
    if (status != HMSX_OK)
        return status;
    size_t states = state->states;
    matrix *target = &state->matrices[step->result];
    target->row_sum = step->row_sum;

    for (size_t c = 0; c < state->categories; c++)
        for (size_t i = 0; i < states; i++)
            for (size_t j = 0; j < states; j++)
                target->values[(c * states + i) * states + j] =
                    combined_entry(state, step, c, i, j);
    return HMSX_OK;
}
