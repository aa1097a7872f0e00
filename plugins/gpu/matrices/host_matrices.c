#include "host_matrices.h"

#include "common/matrix_step.h"
#include "eigens.h"

#include <complex.h>
#include <string.h>

/* One category of a step. */
typedef struct job {
    size_t states;
    double rate;
    const hmsx_matrix_step *step;
    double *square, *spare; /* [S][S]: the result, and working space. */
} job;

static void fill_diagonal(const job *self, double value)
{
    memset(self->square, 0, self->states * self->states * sizeof *self->square);
    for (size_t i = 0; i < self->states; i++)
        self->square[i * self->states + i] = value;
}

/* square += factor left x spare. Most jumps are 0, and are passed over. */
static void add_product(const job *self, double factor, const double *left)
{
    const size_t states = self->states;
    for (size_t i = 0; i < states; i++) {
        for (size_t k = 0; k < states; k++) {
            const double entry = factor * left[i * states + k];
            for (size_t j = 0; entry != 0 && j < states; j++)
                self->square[i * states + j] += entry * self->spare[k * states + j];
        }
    }
}

/* ---- From an eigen system ---- */

static double complex exp_less_one(double complex z)
{
    const double half_sine = sin(cimag(z) / 2);
    return expm1(creal(z)) * cos(cimag(z)) - 2 * half_sine * half_sine +
           exp(creal(z)) * sin(cimag(z)) * I;
}

/* spare = f(eigenvalues) W, for the step's derivative f of exp(eigenvalue rate t). */
static void weigh_inverse(const job *self, const hmsx_eigen_system *eigen, bool is_short)
{
    const size_t states = self->states;
    for (size_t k = 0, partner = 0; k < states; k++) {
        partner = partner_of(eigen, k, partner);
        const double complex scaled =
            (eigen->real[k] + (partner != k ? eigen->imaginary[k] : 0) * I) * self->rate;
        const double complex power = scaled * self->step->length;
        double complex factor = is_short ? exp_less_one(power) : cexp(power);
        for (int32_t order = 0; order < self->step->order; order++)
            factor *= scaled;

        for (size_t j = 0; j < states; j++)
            self->spare[k * states + j] = creal(factor) * eigen->inverse[k * states + j] +
                                          cimag(factor) * eigen->inverse[partner * states + j];
    }
}

static void build_from_eigen(const job *self, const hmsx_models *models, int32_t slot)
{
    const int32_t order = self->step->order;
    const bool is_short = order == 0 && self->rate * self->step->length <=
                                            eigen_longest_short(models, slot, self->states);
    weigh_inverse(self, &models->eigens[slot], is_short);
    fill_diagonal(self, is_short ? 1 : 0);
    add_product(self, 1, models->eigens[slot].vectors);

    /* Not fmax(), which would turn NaN into a probability of 0. */
    for (size_t k = 0; order == 0 && k < self->states * self->states; k++)
        if (self->square[k] < 0)
            self->square[k] = 0;
}

/* ---- From a series ---- */

/* square = diagonal I + factor left x square. With `left` as spare, it multiplies by itself. */
static void multiply_in_place(const job *self, double diagonal, double factor, const double *left)
{
    memcpy(self->spare, self->square, self->states * self->states * sizeof *self->spare);
    fill_diagonal(self, diagonal);
    add_product(self, factor, left);
}

static void normalise_row(double *row, size_t states)
{
    double sum = 0;
    for (size_t j = 0; j < states; j++)
        sum += row[j];
    for (size_t j = 0; j < states; j++)
        row[j] /= sum;
}

static void build_from_series(const job *self, const hmsx_generator *generator, hmsx_series series)
{
    double weights[HMSX_MOST_TERMS];
    weights_of_terms(series, weights);
    fill_diagonal(self, weights[series.terms - 1]);
    for (int32_t k = series.terms - 2; k >= 0; k--)
        multiply_in_place(self, weights[k], 1, generator->jumps);

    for (int32_t k = 0; k < series.squarings; k++) {
        multiply_in_place(self, 0, 1, self->spare);
        for (size_t i = 0; i < self->states; i++)
            if (generator->conserving[i])
                normalise_row(self->square + i * self->states, self->states);
    }
    for (int32_t k = 0; k < self->step->order; k++)
        multiply_in_place(self, 0, self->rate, generator->rates);
}

const double *host_matrix(hmsx_state *state, const hmsx_models *models,
                          const hmsx_matrix_step *step, const hmsx_series *series)
{
    const size_t states = state->shape.state_count;
    for (int32_t c = 0; c < state->shape.category_count; c++) {
        const int32_t slot = slot_of_category(step, c);
        const job category = {states, models->category_rates[step->rates].values[c], step,
                              &state->host.values[c * states * states], state->host.spare};
        if (series != NULL && series[c].terms > 0)
            build_from_series(&category, &models->generators[slot], series[c]);
        else
            build_from_eigen(&category, models, slot);
    }
    return state->host.values;
}
