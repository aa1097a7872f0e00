/* Comparing and rounding sizes and counts, which are never negative. */
#ifndef HMSX_COMMON_SIZES_H
#define HMSX_COMMON_SIZES_H

#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* How many pieces of a size cover the total. */
static inline uint64_t pieces(uint64_t total, uint64_t piece)
{
    return (total + piece - 1) / piece;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    return pieces(value, unit) * unit;
}

#endif
