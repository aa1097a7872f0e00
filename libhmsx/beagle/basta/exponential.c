#include "exponential.h"

#include <stdlib.h>
#include <string.h>

/* Each squaring doubles the rounding error. */
enum { MOST_SQUARINGS = 30 };

/* A change may take a step for each deme. After so many more, a term is below its rounding. */
enum { FURTHER_TERMS = 19 };

/* Products with less would be denormal, and so very slow. */
#define FAINTEST_WEIGHT 0x1p-960

static size_t square_size(const exponential *self)
{
    return self->state->demes * self->state->stride;
}

static double *square_at(const exponential *self, double *squares, size_t index)
{
    return squares + index * square_size(self);
}

/* ---- Squares ---- */

static void multiply(const exponential *self, const double *left, const double *right, double *out)
{
    const size_t demes = self->state->demes, stride = self->state->stride;
    for (size_t i = 0; i < demes; i++)
        self->state->kernels->combine(right, left + i * stride, demes, stride, out + i * stride);
}

/* out += transposed left x right */
static void add_transposed_product(const exponential *self, const double *left, const double *right,
                                   double *out)
{
    const size_t demes = self->state->demes, stride = self->state->stride;
    for (size_t k = 0; k < demes; k++)
        self->state->kernels->spread(out, left + k * stride, demes, stride, right + k * stride);
}

static void transpose(const exponential *self, const double *square, double *out)
{
    const size_t demes = self->state->demes, stride = self->state->stride;
    for (size_t i = 0; i < demes; i++)
        for (size_t j = 0; j < demes; j++)
            out[j * stride + i] = square[i * stride + j];
}

/* ---- The powers ---- */

bool exponential_init(exponential *self, const basta *state, const double *rates)
{
    const size_t demes = state->demes, stride = state->stride, terms = demes + FURTHER_TERMS;
    const size_t squares = 2 * terms + MOST_SQUARINGS + 1 + 3;
    *self = (exponential){.state = state,
                          .term_count = terms,
                          .memory = basta_allocate_rows(state, squares * demes),
                          .weights = calloc(terms, sizeof(double))};
    if (!self->memory || !self->weights)
        return false;
    memset(self->memory, 0, squares * square_size(self) * sizeof(double));
    self->powers = self->memory;
    self->by_powers = square_at(self, self->powers, terms);
    self->squared = square_at(self, self->by_powers, terms);
    for (size_t k = 0; k < 3; k++)
        self->spares[k] = square_at(self, self->squared, MOST_SQUARINGS + 1 + k);

    for (size_t k = 0; k < demes * demes; k++)
        self->speed = fmax(self->speed, fabs(rates[k]));
    self->speed = self->speed > 0 ? self->speed : 1;
    double *jumps = square_at(self, self->powers, 1);
    for (size_t i = 0; i < demes; i++) {
        for (size_t j = 0; j < demes; j++)
            jumps[i * stride + j] = rates[i * demes + j] / self->speed + (i == j);
        self->powers[i * stride + i] = 1;
    }
    for (size_t k = 2; k < terms; k++)
        multiply(self, square_at(self, self->powers, k - 1), jumps,
                 square_at(self, self->powers, k));
    return true;
}

void exponential_free(exponential *self)
{
    aligned_free(self->memory);
    free(self->weights);
}

const double *exponential_finish(exponential *self)
{
    double *by_jumps = self->spares[0], *transposed = self->spares[1], *product = self->spares[2];
    memset(by_jumps, 0, square_size(self) * sizeof(double));
    transpose(self, square_at(self, self->powers, 1), transposed);
    for (size_t k = self->term_count - 1; k > 0; k--) {
        const double *by_power = square_at(self, self->by_powers, k);
        add_transposed_product(self, square_at(self, self->powers, k - 1), by_power, by_jumps);
        multiply(self, by_power, transposed, product);
        self->state->kernels->spread(square_at(self, self->by_powers, k - 1), (const double[]){1},
                                     1, square_size(self), product);
    }
    for (size_t k = 0; k < square_size(self); k++)
        by_jumps[k] /= self->speed;
    return by_jumps;
}

/* ---- One length ---- */

static void build(exponential *self, double mean, int squarings)
{
    const size_t size = square_size(self);
    self->weights[0] = exp(-mean);
    for (size_t k = 1; k < self->term_count; k++) {
        const double weight = self->weights[k - 1] * mean / (double)k;
        self->weights[k] = weight > FAINTEST_WEIGHT ? weight : 0;
    }
    memset(self->squared, 0, size * sizeof(double));
    for (size_t k = 0; k < self->term_count; k++)
        self->state->kernels->spread(self->squared, &self->weights[k], 1, size,
                                     square_at(self, self->powers, k));
    for (size_t k = 0; k < (size_t)squarings; k++) {
        const double *root = square_at(self, self->squared, k);
        multiply(self, root, root, square_at(self, self->squared, k + 1));
    }
}

static bool has_entries(const exponential *self, const double *square, const double *entries)
{
    const size_t demes = self->state->demes, stride = self->state->stride;
    for (size_t i = 0; i < demes; i++) {
        for (size_t j = 0; j < demes; j++) {
            if (!(fabs(square[i * stride + j] - entries[i * demes + j]) < 1e-6))
                return false;
        }
    }
    return true;
}

bool exponential_add(exponential *self, double length, const double *entries, double *by_square)
{
    length = length < 0 ? 0 : length;
    int squarings = 0;
    for (; squarings <= MOST_SQUARINGS && !(self->speed * length <= 1); squarings++)
        length /= 2;
    if (squarings > MOST_SQUARINGS)
        return false;
    build(self, self->speed * length, squarings);
    if (!has_entries(self, square_at(self, self->squared, (size_t)squarings), entries))
        return false;

    double *transposed = self->spares[0], *by_root = self->spares[1];
    while (squarings-- > 0) {
        const double *root = square_at(self, self->squared, (size_t)squarings);
        transpose(self, root, transposed);
        multiply(self, by_square, transposed, by_root);
        add_transposed_product(self, root, by_square, by_root);
        memcpy(by_square, by_root, square_size(self) * sizeof(double));
    }
    self->state->kernels->spread(self->by_powers, self->weights, self->term_count,
                                 square_size(self), by_square);
    return true;
}
