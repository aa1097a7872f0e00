/*
 * The vector type of one compilation. The build defines KERNEL_SET; the including file defines
 * REAL_BYTES and LANES.
 */
#ifndef HMSX_CPU_VECTOR_H
#define HMSX_CPU_VECTOR_H

#include "kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#define PASTE_NAME(set, name) cpu_##set##_##name
#define EXPAND_NAME(set, name) PASTE_NAME(set, name)
#define KERNEL_NAME(name) EXPAND_NAME(KERNEL_SET, name)

/*
 * Stored entries that are not 0 stay within SAFE_SPAN binary orders around 1, unless their category
 * was just rescaled. That leaves room for a product of four rows, or two and a matrix entry.
 */
#if REAL_BYTES == 8
typedef double real;
typedef uint64_t real_bits;
typedef int64_t real_integer;
enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023, SAFE_SPAN = 512 };
#else
typedef float real;
typedef uint32_t real_bits;
typedef int32_t real_integer;
enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, SAFE_SPAN = 64 };
#endif

#define EXPONENT_MASK ((real_bits)(2 * EXPONENT_BIAS + 1) << MANTISSA_BITS)

typedef real vector __attribute__((vector_size(LANES * REAL_BYTES)));
typedef real_bits vector_bits __attribute__((vector_size(LANES * REAL_BYTES)));
typedef real_integer vector_integer __attribute__((vector_size(LANES * REAL_BYTES)));

INLINE vector load(const real *from)
{
    return *(const vector *)from;
}

INLINE void store(real *to, vector value)
{
    *(vector *)to = value;
}

/* Takes `chosen` in lanes where the comparison `mask` held. */
INLINE vector_bits choose(vector_integer mask, vector_bits chosen, vector_bits otherwise)
{
    return ((vector_bits)mask & chosen) | (~(vector_bits)mask & otherwise);
}

/* Lanes whose value is outside the safe span get a bit of UNSAFE_BITS. Marks may be ORed. */
#define UNSAFE_BITS (EXPONENT_MASK & ~(((real_bits)SAFE_SPAN << MANTISSA_BITS) - 1))

INLINE vector_bits range_marks(vector value)
{
    const real_bits lowest_safe = (real_bits)(EXPONENT_BIAS + 1 - SAFE_SPAN / 2) << MANTISSA_BITS;
    return ((vector_bits)value - lowest_safe) & (vector_bits)(value != 0);
}

INLINE bool any_unsafe(vector_bits marks)
{
    real_bits all = 0;
    for (int lane = 0; lane < LANES; lane++)
        all |= marks[lane];
    return (all & UNSAFE_BITS) != 0;
}

/* A rescaled category's largest entry is in [2, 4): the one range whose factor always exists. */
enum { RESCALED_EXPONENT = EXPONENT_BIAS + 1 };

/* Where each factor of a product holds one item. */
struct cursor {
    const real *rows[MAX_FACTORS];
};

INLINE struct cursor locate(const struct product *product, int factors, size_t row_length,
                            size_t item)
{
    struct cursor cursor = {{NULL}};
    for (int f = 0; f < factors; f++) {
        const struct factor *factor = &product->factors[f];
        cursor.rows[f] = (const real *)factor->values + factor->rows[item] * row_length;
    }
    return cursor;
}

INLINE vector load_product(const struct cursor *cursor, int factors, size_t offset)
{
    vector value = load(cursor->rows[0] + offset);
    for (int f = 1; f < factors; f++)
        value *= load(cursor->rows[f] + offset);
    return value;
}

#endif
