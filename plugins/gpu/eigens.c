#include "eigens.h"

#include "transfers.h"

#include <complex.h>
#include <string.h>

/* The other half of the pair that eigenvalue k is in, or k. */
static size_t partner_of(const hmsx_eigen_system *eigen, size_t k, size_t previous_partner)
{
    if (k > 0 && previous_partner == k)
        return k - 1;
    return eigen->imaginary != NULL && eigen->imaginary[k] != 0 ? k + 1 : k;
}

hmsx_status eigen_upload(hmsx_state *state, const hmsx_eigen_system *eigen, int32_t slot)
{
    const struct frame *frame = &state->layout.frame;
    const size_t states = frame->states, length = frame->column_length;
    double *vectors = (double *)state->scratch, *inverse = vectors + states * length;
    double *real = inverse + states * states, *imaginary = real + states;
    double *partners = imaginary + states;

    memcpy(inverse, eigen->inverse, states * states * sizeof *inverse);
    for (size_t k = 0, partner = 0; k < states; k++) {
        for (size_t i = 0; i < length; i++)
            vectors[k * length + i] = i < states ? eigen->vectors[i * states + k] : 0;
        partner = partner_of(eigen, k, partner);
        partners[k] = partner;
        real[k] = eigen->real[k];
        imaginary[k] = eigen->imaginary != NULL ? eigen->imaginary[k] : 0;
    }
    state->models[slot].eigen_version = eigen->version;
    return transfer_in(state, MEMORY_STORE, frame->eigens_at + slot * frame->eigen_bytes, vectors,
                       frame->eigen_bytes);
}

/* f(eigenvalues) W, where f is the derivative of the step's order of exp(eigenvalue rate t). */
static void weigh_inverse(size_t states, const hmsx_eigen_system *eigen, double rate,
                          const hmsx_matrix_step *step, double *weighed)
{
    for (size_t k = 0, partner = 0; k < states; k++) {
        partner = partner_of(eigen, k, partner);
        const double complex scaled =
            CMPLX(eigen->real[k] * rate, partner != k ? eigen->imaginary[k] * rate : 0);
        double complex factor = cexp(scaled * step->length);
        for (int32_t order = 0; order < step->order; order++)
            factor *= scaled;

        for (size_t j = 0; j < states; j++)
            weighed[k * states + j] = creal(factor) * eigen->inverse[k * states + j] +
                                      cimag(factor) * eigen->inverse[partner * states + j];
    }
}

static void multiply_row(size_t states, const double *row, const double *matrix, double *product)
{
    memset(product, 0, states * sizeof *product);
    for (size_t k = 0; k < states; k++)
        for (size_t j = 0; j < states; j++)
            product[j] += row[k] * matrix[k * states + j];
}

const double *eigen_exponential(hmsx_state *state, const hmsx_models *models,
                                const hmsx_matrix_step *step)
{
    const size_t states = state->shape.state_count, categories = state->shape.category_count;
    double *weighed = state->square, *values = weighed + states * states;

    for (size_t c = 0; c < categories; c++) {
        const int32_t slot = step->category_eigens != NULL ? step->category_eigens[c] : step->eigen;
        const hmsx_eigen_system *eigen = &models->eigens[slot];
        weigh_inverse(states, eigen, models->category_rates[step->rates].values[c], step, weighed);
        for (size_t i = 0; i < states; i++)
            multiply_row(states, &eigen->vectors[i * states], weighed,
                         &values[(c * states + i) * states]);
    }

    /* Not fmax(), which would turn NaN into a probability of 0. */
    for (size_t k = 0; step->order == 0 && k < categories * states * states; k++)
        if (values[k] < 0)
            values[k] = 0;
    return values;
}
