/* exp(Q d) and its derivative, from the exponential of a matrix of twice the size. */
#ifndef HMSX_PRECISION_STUDY_EXPONENTIAL_H
#define HMSX_PRECISION_STUDY_EXPONENTIAL_H

#include <stddef.h>

/* The largest magnitude on Q's diagonal. */
double rate_matrix_speed(size_t states, const double *q);

/*
 * Writes [S][S] probabilities. If `by_entries` is not NULL, it holds a function's derivatives by
 * them, none negative, and is replaced by those by the entries of Q.
 */
void exponentiate_with_derivative(size_t states, const double *q, long double distance,
                                  long double *probabilities, long double *by_entries);

#endif
