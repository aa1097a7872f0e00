#include "exponential.h"

#include "tools/common/allocate.h"

#include <math.h>
#include <string.h>

/* With at most one jump expected, the rest is below 2^-64 of an entry that takes few. */
enum { LEAST_TERMS = 24 };

/* The matrix [[diagonal, corner], [0, diagonal]]. Without a corner, it is only the diagonal. */
typedef struct blocks {
    size_t states;
    long double *diagonal, *corner;
} blocks;

static blocks blocks_create(size_t states, bool has_corner)
{
    long double *entries = NEW_ARRAY(long double, 2 * states * states);
    return (blocks){states, entries, has_corner ? entries + states * states : NULL};
}

static void add_product(size_t states, const long double *a, const long double *b, long double *sum)
{
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            long double dot = 0;
            for (size_t k = 0; k < states; k++)
                dot += a[i * states + k] * b[k * states + j];
            sum[i * states + j] += dot;
        }
    }
}

static void multiply_by(blocks *self, const blocks *factor)
{
    blocks product = blocks_create(self->states, self->corner != NULL);
    add_product(self->states, self->diagonal, factor->diagonal, product.diagonal);
    if (self->corner != NULL) {
        add_product(self->states, self->diagonal, factor->corner, product.corner);
        add_product(self->states, self->corner, factor->diagonal, product.corner);
    }
    free(self->diagonal);
    *self = product;
}

static void scale(blocks *self, long double factor)
{
    for (size_t at = 0; at < 2 * self->states * self->states; at++)
        self->diagonal[at] *= factor;
}

static void add_identity(blocks *self)
{
    for (size_t i = 0; i < self->states; i++)
        self->diagonal[i * self->states + i] += 1;
}

double rate_matrix_speed(size_t states, const double *q)
{
    double speed = 0;
    for (size_t i = 0; i < states; i++)
        speed = fmax(speed, fabs(q[i * states + i]));
    return speed;
}

/* A route through one rate may cross all states twice. */
static size_t terms_for(size_t states, const double *q)
{
    for (size_t at = 0; at < states * states; at++) {
        if (q[at] == 0)
            return LEAST_TERMS + 2 * states;
    }
    return LEAST_TERMS;
}

void exponentiate_with_derivative(size_t states, const double *q, long double distance,
                                  long double *probabilities, long double *by_entries)
{
    const double speed = rate_matrix_speed(states, q);
    const int squarings = speed * distance > 1 ? ilogbl(speed * distance) + 1 : 0;
    const long double step = ldexpl(distance, -squarings);

    /* Q's transpose, shifted so that no entry is negative. */
    blocks shifted = blocks_create(states, by_entries != NULL);
    for (size_t i = 0; i < states; i++)
        for (size_t j = 0; j < states; j++)
            shifted.diagonal[j * states + i] = (long double)q[i * states + j] + (i == j) * speed;
    if (by_entries != NULL)
        memcpy(shifted.corner, by_entries, states * states * sizeof *by_entries);

    blocks sum = blocks_create(states, by_entries != NULL);
    add_identity(&sum);
    for (size_t term = terms_for(states, q); term > 0; term--) {
        multiply_by(&sum, &shifted);
        scale(&sum, step / term);
        add_identity(&sum);
    }
    scale(&sum, expl(-speed * step));
    for (int done = 0; done < squarings; done++)
        multiply_by(&sum, &sum);

    for (size_t i = 0; i < states; i++)
        for (size_t j = 0; j < states; j++)
            probabilities[i * states + j] = sum.diagonal[j * states + i];
    if (by_entries != NULL)
        memcpy(by_entries, sum.corner, states * states * sizeof *by_entries);
    free(shifted.diagonal);
    free(sum.diagonal);
}
