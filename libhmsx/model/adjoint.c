#include "adjoint.h"

#include "common/magnitude.h"
#include "common/sizes.h"
#include "product.h"
#include "series.h"

enum { MOST_TERMS = 2 * HMSX_MOST_TERMS + 2, SINGLE_MATRICES = 4 };

/* A derivative by a rate counts the routes through it, which may be twice as long as any other. */
static size_t terms_beyond(const generator *source, int32_t terms)
{
    return smaller((size_t)terms + (size_t)source->most_hops + 2, MOST_TERMS);
}

static size_t padded_length(size_t states)
{
    return round_up(states * states, PRODUCT_PADDING);
}

uint64_t adjoint_bytes(const generator *source)
{
    const uint64_t matrices = 2 * terms_beyond(source, HMSX_MOST_TERMS) + SINGLE_MATRICES;
    return matrices * padded_length(source->states) * sizeof(double);
}

adjoint adjoint_start(const generator *source, void *space)
{
    const size_t length = padded_length(source->states);
    double *table = memset(space, 0, SINGLE_MATRICES * length * sizeof *table);
    double *powers = table + SINGLE_MATRICES * length;
    return (adjoint){
        .source = source,
        .states = source->states,
        .length = length,
        .powers = powers,
        .by_powers = powers + terms_beyond(source, HMSX_MOST_TERMS) * length,
        .table = table,
        .spares = {table + length, table + 2 * length, table + 3 * length},
    };
}

static void extend_powers(adjoint *self, size_t count)
{
    const size_t states = self->states, length = self->length;
    for (; self->term_count < count; self->term_count++) {
        const size_t k = self->term_count;
        double *power = memset(self->powers + k * length, 0, length * sizeof *power);
        memset(self->by_powers + k * length, 0, length * sizeof *power);
        if (k > 1)
            multiply_squares(power - length, self->powers + length, states, power);
        for (size_t i = 0; k <= 1 && i < states; i++)
            for (size_t j = 0; j < states; j++)
                power[j * states + i] = k == 0 ? i == j : self->source->jumps[i * states + j];
    }
}

/* ---- Long branches ---- */

/* This one is not transposed. */
static void sum_series(const adjoint *self, const double *weights, size_t terms, double *matrix)
{
    const size_t states = self->states;
    double *sum = memset(self->spares[1], 0, states * states * sizeof *sum);
    for (size_t k = 0; k < terms; k++)
        for (size_t at = 0; at < states * states; at++)
            sum[at] += weights[k] * self->powers[k * self->length + at];
    for (size_t i = 0; i < states; i++)
        for (size_t j = 0; j < states; j++)
            matrix[i * states + j] = sum[j * states + i];
}

/* Each squaring would double the error of a row's sum. */
static void square_matrix(const adjoint *self, double *matrix)
{
    const size_t states = self->states;
    const double *row = self->spares[1];
    multiply_squares(matrix, matrix, states, self->spares[1]);
    for (size_t i = 0; i < states; i++, row += states) {
        double sum = 0;
        for (size_t j = 0; j < states; j++)
            sum += row[j];
        for (size_t j = 0; j < states; j++)
            matrix[i * states + j] = self->source->conserving[i] ? row[j] / sum : row[j];
    }
}

/* Takes the table back through the squarings, halved for each. They commute, so any order serves.
 */
static void undo_squarings(const adjoint *self, const double *weights, size_t terms, int32_t count)
{
    const size_t states = self->states;
    double *matrix = self->spares[0], *left = self->spares[1], *right = self->spares[2];
    sum_series(self, weights, terms, matrix);
    for (int32_t done = 0; done < count; done++) {
        if (done > 0)
            square_matrix(self, matrix);
        multiply_squares(matrix, self->table, states, left);
        multiply_squares(self->table, matrix, states, right);
        for (size_t at = 0; at < states * states; at++)
            self->table[at] = (left[at] + right[at]) / 2;
    }
}

/* ---- Any branch ---- */

double adjoint_add(adjoint *self, const double *table, double rate, double length, double weight)
{
    const hmsx_series series = series_for(self->source, rate, length);
    const size_t terms = terms_beyond(self->source, series.terms);
    extend_powers(self, terms);
    double weights[MOST_TERMS], shares[MOST_TERMS], dots[MOST_TERMS];
    weights[0] = exp(-series.mean);
    for (size_t k = 1; k < terms; k++)
        weights[k] = weights[k - 1] * (series.mean / (double)k);

    memcpy(self->table, table, self->states * self->states * sizeof *table);
    if (series.squarings > 0)
        undo_squarings(self, weights, terms, series.squarings);

    /* A matrix at distance 0 does not depend on Q, even if its table has overflowed. */
    const bool is_still = series.mean == 0;
    if (is_still)
        return self->source->view.speed *
               (dot_product(self->table, self->powers + self->length, self->length) -
                dot_product(self->table, self->powers, self->length));

    weight = times_power_of_two(weight, series.squarings);
    for (size_t k = 0; k < terms; k++)
        shares[k] = weight * weights[k];
    dot_and_spread(self->table, self->length, self->powers, shares, terms, dots, self->by_powers);

    double slope = 0;
    for (size_t k = terms; k > 1; k--)
        slope += weights[k - 2] * (dots[k - 1] - dots[k - 2]);
    return self->source->view.speed * slope;
}

/* The derivative by the jumps is the sum of J^a by_powers[a + b + 1] J^b: Horner's rule twice. */
void adjoint_finish(adjoint *self, double *by_rates)
{
    const size_t states = self->states, square = states * states;
    const double *jumps = self->source->jumps;
    double *inner = memset(self->spares[0], 0, square * sizeof *inner);
    double *outer = memset(self->spares[1], 0, square * sizeof *outer);
    double *product = self->spares[2];
    for (size_t k = self->term_count; k-- > 1;) {
        multiply_squares(jumps, inner, states, product);
        for (size_t at = 0; at < square; at++)
            inner[at] = product[at] + self->by_powers[k * self->length + at];
        multiply_squares(outer, jumps, states, product);
        for (size_t at = 0; at < square; at++)
            outer[at] = product[at] + inner[at];
    }

    for (size_t i = 0; i < states; i++)
        for (size_t j = 0; j < states; j++)
            by_rates[i * states + j] += outer[j * states + i] / self->source->view.speed;
    memset(self->by_powers, 0, self->term_count * self->length * sizeof *self->by_powers);
}
