/* The sine and cosine of a vector of doubles, from one reduction. */
#ifndef HMSX_CPU_SINE_H
#define HMSX_CPU_SINE_H

#include "vector.h"

#include <math.h>

struct turn {
    vector sine, cosine;
};

/* For magnitudes up to pi / 4. */
INLINE struct turn small_turn(vector x)
{
    static const double odd[] = {
        -1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
        -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
    static const double even[] = {
        -1. / 2,       1. / 24,        -1. / 720,         1. / 40320,
        -1. / 3628800, 1. / 479001600, -1. / 87178291200, 1. / 20922789888000};
    enum { TERMS = sizeof odd / sizeof *odd };
    const vector square = x * x;
    vector sine = broadcast(odd[TERMS - 1]), cosine = broadcast(even[TERMS - 1]);
#pragma GCC unroll 8
    for (int n = TERMS - 2; n >= 0; n--) {
        sine = multiply_add(sine, square, broadcast(odd[n]));
        cosine = multiply_add(cosine, square, broadcast(even[n]));
    }
    return (struct turn){multiply_add(sine * square, x, x),
                         multiply_add(cosine, square, broadcast(1))};
}

INLINE struct turn turn_by(vector x)
{
    /* The first two have 33 bits, so their products with a count below 2^20 are exact. */
    static const double half_pi_parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
    const double most_reduced = 0x1p20;

    /* x = n pi / 2 + rest. Adding the rounder leaves n in the lowest bits. */
    const vector rounder = broadcast(0x1.8p52);
    const vector shifted = multiply_add(x, broadcast(M_2_PI), rounder), n = shifted - rounder;
    vector rest = x;
    for (int part = 0; part < 3; part++)
        rest = multiply_add(n, broadcast(-half_pi_parts[part]), rest);

    const struct turn near = small_turn(rest);
    const vector_bits quarters = (vector_bits)shifted;
    const vector_integer swaps = -(vector_integer)(quarters & 1);
    const vector_bits sine = (vector_bits)choose_real(swaps, near.cosine, near.sine);
    const vector_bits cosine = (vector_bits)choose_real(swaps, near.sine, near.cosine);
    struct turn found = {(vector)(sine ^ (quarters & 2) << 62),
                         (vector)(cosine ^ ((quarters + 1) & 2) << 62)};

    if (any_set((vector_bits)((x > most_reduced) | (x < -most_reduced)), 1)) {
        for (int lane = 0; lane < LANES; lane++) {
            if (fabs(x[lane]) > most_reduced) {
                found.sine[lane] = sin(x[lane]);
                found.cosine[lane] = cos(x[lane]);
            }
        }
    }
    return found;
}

#endif
