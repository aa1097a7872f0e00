/*
 * From derivatives by transition matrices to those by Q, and by the distances.
 *
 * A matrix is a weighted sum of the powers of the jumps. So all branches' derivatives by each power
 * add up, and go back through the powers once. That needs no eigen system, so equal eigenvalues and
 * defective matrices are nothing special.
 */
#ifndef HMSX_MODEL_ADJOINT_H
#define HMSX_MODEL_ADJOINT_H

#include "generator.h"

/* Its matrices are transposed, as the tables of hmsx_adjoint_query are. */
typedef struct adjoint {
    const generator *source;
    size_t states, length; /* The second is that of a padded matrix. */
    size_t term_count;     /* Of the powers that are computed, and of the sums by them. */
    double *powers, *by_powers;
    double *table, *spares[3];
} adjoint;

/* The generator has jumps. */
uint64_t adjoint_bytes(const generator *source);
adjoint adjoint_start(const generator *source, void *space);

/*
 * Takes the derivatives by one category of a matrix, and returns that by its distance, which is
 * rate x length. They count `weight` times towards those by Q.
 */
double adjoint_add(adjoint *self, const double *table, double rate, double length, double weight);

/* Adds the derivatives by Q to [S][S] values, and starts their sum again. */
void adjoint_finish(adjoint *self, double *by_rates);

#endif
