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

/* These two stop at UINT64_MAX, which no budget grants. */
static inline uint64_t size_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t size_sum(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* Stops at 0. */
static inline uint64_t size_difference(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

#endif
