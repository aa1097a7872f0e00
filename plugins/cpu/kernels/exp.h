/* The exponential of a vector of doubles. */
#ifndef HMSX_CPU_EXP_H
#define HMSX_CPU_EXP_H

#include "vector.h"

#include <math.h>

/* exp(x) - 1, for magnitudes up to log(2) / 2. The two halves do not wait for each other. */
INLINE vector small_expm1(vector x)
{
    static const double inverse_factorials[] = {
        1. / 2,     1. / 6,      1. / 24,      1. / 120,      1. / 720,       1. / 5040,
        1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
    enum { TERMS = sizeof inverse_factorials / sizeof *inverse_factorials };
    const vector square = x * x;
    vector even = broadcast(inverse_factorials[TERMS - 2]);
    vector odd = broadcast(inverse_factorials[TERMS - 1]);
#pragma GCC unroll 8
    for (int n = TERMS - 4; n >= 0; n -= 2) {
        even = multiply_add(even, square, broadcast(inverse_factorials[n]));
        odd = multiply_add(odd, square, broadcast(inverse_factorials[n + 1]));
    }
    return multiply_add(multiply_add(odd, x, even), square, x);
}

/*
 * exp(x) - start, where start is 0, or 1 for a small x. One formula serves both, so a vector may
 * mix them. Near underflow only "almost 0" matters.
 */
INLINE vector exp_less(vector x, vector start)
{
    const double log_two_head = 0x1.62e42feep-1, log_two_tail = 0x1.a39ef35793c76p-33;
    const vector rounder = broadcast(0x1.8p52), overflowing = broadcast(710);
    const vector_integer vanishes = x < -700;
    x = choose_real(x > overflowing, overflowing, x);

    /* x = n log(2) + rest. Adding the rounder leaves n in the lowest bits. */
    const vector shifted = multiply_add(x, broadcast(M_LOG2E), rounder), n = shifted - rounder;
    const vector rest =
        multiply_add(n, broadcast(-log_two_tail), multiply_add(n, broadcast(-log_two_head), x));
    const vector power = (vector)(((vector_bits)shifted + EXPONENT_BIAS) << MANTISSA_BITS);
    return choose_real(vanishes, (vector){0},
                       multiply_add(power, small_expm1(rest), power - start));
}

#endif
