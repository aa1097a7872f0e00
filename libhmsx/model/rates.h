/* Recovers the rate matrix Q = V L W from an eigen system, and tells its zeros from its noise. */
#ifndef HMSX_MODEL_RATES_H
#define HMSX_MODEL_RATES_H

#include "generator.h"

typedef struct recovery {
    bool inverts;   /* V W is the identity, but for rounding. */
    double fastest; /* No eigenvalue is larger. */
    bool has_rates; /* It inverts, and only noise is negative. The fields below need this. */
    bool has_zeros;
    double speed;      /* No state is left, or entered from one state, at a greater rate. */
    double least_rate; /* Of those that are not 0; one below its noise counts as that noise. */
    double loss, gain; /* The most by which a row's sum is below 0, and above. */
} recovery;

size_t rates_working_bytes(size_t states);

/* out = V M W, for a middle factor M in the form of the eigenvalues. Leaves M W in `weighed`. */
void multiply_out(const generator *self, const double *real, const double *imaginary,
                  double *weighed, double *out);

/* Writes `rates`, and marks as `conserving` each row that sums to 0. Overwrites `jumps`. */
recovery recover_rates(generator *self, void *working_space);

/* The same from a Q that was given directly. */
recovery adopt_rates(generator *self);

#endif
