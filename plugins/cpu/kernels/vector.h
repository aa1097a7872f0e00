/*
 * The vector type of one compilation. The build defines KERNEL_SET; the including file defines
 * REAL_BYTES and LANES.
 */
#ifndef HMSX_CPU_VECTOR_H
#define HMSX_CPU_VECTOR_H

#include "kernels.h"

#include <string.h>

#ifdef __AVX__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline))

#define PASTE_NAME(set, name) cpu_##set##_##name
#define EXPAND_NAME(set, name) PASTE_NAME(set, name)
#define KERNEL_NAME(name) EXPAND_NAME(KERNEL_SET, name)

/*
 * A stored entry that is not 0 lies in the SAFE_SPAN binary orders from 2^-SAFE_DEPTH up, unless
 * its category was just rescaled. That leaves room for the product of two rows and a matrix entry,
 * and, once lifted by DOT_LIFT, for that of three rows and a frequency.
 */
#if REAL_BYTES == 8
typedef double real;
typedef uint64_t real_bits;
typedef int64_t real_integer;
enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023, SAFE_SPAN = 512, SAFE_DEPTH = 255, PEAK = -1 };
#define DOT_LIFT 1.0
#else
typedef float real;
typedef uint32_t real_bits;
typedef int32_t real_integer;
enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, SAFE_SPAN = 64, SAFE_DEPTH = 40, PEAK = 10 };
#define DOT_LIFT 0x1p40f
#endif

#define EXPONENT_MASK ((real_bits)(2 * EXPONENT_BIAS + 1) << MANTISSA_BITS)

typedef real vector __attribute__((vector_size(LANES * REAL_BYTES)));
typedef real_bits vector_bits __attribute__((vector_size(LANES * REAL_BYTES)));
typedef real_integer vector_integer __attribute__((vector_size(LANES * REAL_BYTES)));

/* Converts each lane to that of another type of vector. GCC has this from version 9 on. */
#if defined(__clang__) || __GNUC__ >= 9
#define CONVERT_LANES __builtin_convertvector
#else
#define CONVERT_LANES(value, type)                                                                 \
    ({                                                                                             \
        const __auto_type given_lanes = (value);                                                   \
        type new_lanes = {0};                                                                      \
        for (size_t lane = 0; lane < sizeof new_lanes / sizeof new_lanes[0]; lane++)               \
            new_lanes[lane] = given_lanes[lane];                                                   \
        new_lanes;                                                                                 \
    })
#endif

#define STRIDE_OF(states) (((size_t)(states) + LANES - 1) / LANES * LANES)

INLINE vector load(const real *from)
{
    return *(const vector *)from;
}

INLINE void store(real *to, vector value)
{
    *(vector *)to = value;
}

/*
 * a * b + c. Left to itself, a compiler may fuse some copies of a kernel and not others, and which
 * copy a row meets depends on the cut.
 */
INLINE vector multiply_add(vector a, vector b, vector c)
{
#if defined(__FMA__) && REAL_BYTES == 8 && LANES == 8
    return _mm512_fmadd_pd(a, b, c);
#elif defined(__FMA__) && REAL_BYTES == 8 && LANES == 4
    return _mm256_fmadd_pd(a, b, c);
#elif defined(__FMA__) && REAL_BYTES == 8 && LANES == 2
    return _mm_fmadd_pd(a, b, c);
#elif defined(__FMA__) && REAL_BYTES == 4 && LANES == 16
    return _mm512_fmadd_ps(a, b, c);
#elif defined(__FMA__) && REAL_BYTES == 4 && LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__FMA__) && REAL_BYTES == 4 && LANES == 4
    return _mm_fmadd_ps(a, b, c);
#elif defined(__aarch64__) && REAL_BYTES == 8 && LANES == 2
    return vfmaq_f64(c, a, b);
#elif defined(__aarch64__) && REAL_BYTES == 4 && LANES == 4
    return vfmaq_f32(c, a, b);
#elif (defined(__FMA__) || defined(__FP_FAST_FMA) || defined(__aarch64__)) && LANES == 1
    return (vector){REAL_BYTES == 8 ? __builtin_fma(a[0], b[0], c[0])
                                    : __builtin_fmaf((float)a[0], (float)b[0], (float)c[0])};
#else
    return a * b + c;
#endif
}

/* Subtracting 0, unlike adding it, leaves every value as it is, and so costs nothing. */
INLINE vector broadcast(real value)
{
    return value - (vector){0};
}

INLINE real sum_of_lanes(vector value)
{
    real sum = value[0];
    for (int lane = 1; lane < LANES; lane++)
        sum += value[lane];
    return sum;
}

typedef double wide_vector __attribute__((vector_size(LANES * sizeof(double))));

INLINE void store_wide(double *to, vector value)
{
    const wide_vector converted = CONVERT_LANES(value, wide_vector);
    memcpy(to, &converted, sizeof converted);
}

/* Takes `chosen` in lanes where the comparison `mask` held. */
INLINE vector_bits choose(vector_integer mask, vector_bits chosen, vector_bits otherwise)
{
    /* With one lane, GCC 12 for aarch64 can leave a mask's upper bits unset. */
    if (LANES == 1)
        return mask[0] ? chosen : otherwise;
    return ((vector_bits)mask & chosen) | (~(vector_bits)mask & otherwise);
}

INLINE vector choose_real(vector_integer mask, vector chosen, vector otherwise)
{
    return (vector)choose(mask, (vector_bits)chosen, (vector_bits)otherwise);
}

/* Lets NaN through. */
INLINE vector clamped(vector value)
{
#if defined(__AVX__) && REAL_BYTES == 8 && LANES == 4
    return _mm256_max_pd((vector){0}, value);
#elif defined(__AVX__) && REAL_BYTES == 8 && LANES == 2
    return _mm_max_pd((vector){0}, value);
#else
    return (vector)choose(value < 0, (vector_bits){0}, (vector_bits)value);
#endif
}

/* Lanes whose value is outside the safe span get a bit of UNSAFE_BITS. Marks may be ORed. */
#define UNSAFE_BITS (EXPONENT_MASK & ~(((real_bits)SAFE_SPAN << MANTISSA_BITS) - 1))

INLINE vector_bits range_marks_with_zeros(vector value)
{
    return (vector_bits)value - ((real_bits)(EXPONENT_BIAS - SAFE_DEPTH) << MANTISSA_BITS);
}

INLINE vector_bits range_marks(vector value)
{
    return choose(value != 0, range_marks_with_zeros(value), (vector_bits){0});
}

INLINE bool any_set(vector_bits lanes, real_bits bits)
{
    const vector_bits mask = (vector_bits){0} + bits;
#if defined(__AVX512F__) && LANES * REAL_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)lanes, (__m512i)mask) != 0;
#elif defined(__AVX__) && LANES * REAL_BYTES == 32
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)mask);
#elif defined(__AVX__) && LANES * REAL_BYTES == 16
    return !_mm_testz_si128((__m128i)lanes, (__m128i)mask);
#else
    real_bits all = 0;
    for (int lane = 0; lane < LANES; lane++)
        all |= lanes[lane] & mask[lane];
    return all != 0;
#endif
}

INLINE bool any_unsafe(vector_bits marks)
{
    return any_set(marks, UNSAFE_BITS);
}

/* Doubles are seldom unsafe, and have a cheaper test that may raise a false alarm. */
struct quick_marks {
    vector_bits in_all, in_any;
};

#define NO_QUICK_MARKS ((struct quick_marks){~(vector_bits){0}, {0}})

INLINE void add_quick_marks(struct quick_marks *marks, vector value)
{
    marks->in_all &= (vector_bits)value;
    marks->in_any |= (vector_bits)value;
}

/* The exponents of the safe doubles below 2, and no others, start with the bits 011. */
INLINE bool may_be_unsafe(struct quick_marks marks)
{
    const real_bits first_bit = (real_bits)(EXPONENT_BIAS + 1) << MANTISSA_BITS;
    return any_set(marks.in_any, first_bit) ||
           any_set(~marks.in_all, first_bit / 2 | first_bit / 4);
}

/* For exponent fields only: those of doubles are compared by their upper halves. */
INLINE vector_bits larger_field(vector_bits x, vector_bits y)
{
#if defined(__AVX512F__) && LANES * REAL_BYTES == 64
    return (vector_bits)_mm512_max_epi32((__m512i)x, (__m512i)y);
#elif defined(__AVX2__) && LANES * REAL_BYTES == 32
    return (vector_bits)_mm256_max_epi32((__m256i)x, (__m256i)y);
#else
    return choose((vector_integer)x > (vector_integer)y, x, y);
#endif
}

INLINE vector_bits exponent_fields(vector value)
{
    return (vector_bits)value & EXPONENT_MASK;
}

/*
 * The power of two to take out of a category whose largest exponent field is `top`, so that this
 * entry comes to 2^PEAK, or as near as one factor can bring it. A category of zeros is left alone.
 * So is one of doubles that peaks at 1: no probability then has an exponent above 0, which bounds
 * what an underflow can lose.
 */
INLINE vector_integer rescaling_shift(vector_bits top)
{
    const vector_integer shift = (vector_integer)(top >> MANTISSA_BITS) - (EXPONENT_BIAS + PEAK);
    const vector_bits most = (vector_bits){0} + (EXPONENT_BIAS - 1);
    const vector_bits limited = PEAK < 0
                                    ? choose(shift >= EXPONENT_BIAS, most, (vector_bits)shift)
                                    : choose(shift <= -EXPONENT_BIAS, -most, (vector_bits)shift);
    const vector_integer moves = PEAK < 0 ? (top != 0) & (shift != -PEAK) : top != 0;
    return (vector_integer)choose(moves, limited, (vector_bits){0});
}

INLINE vector rescaling_factor(vector_integer shift)
{
    return (vector)((vector_bits)(EXPONENT_BIAS - shift) << MANTISSA_BITS);
}

/* Where each factor of a product holds one item. */
struct cursor {
    const real *rows[MAX_FACTORS];
};

INLINE struct cursor locate(const struct product *product, int factors, size_t row_length,
                            size_t item)
{
    struct cursor cursor = {{NULL}};
#pragma GCC unroll 4
    for (int f = 0; f < factors; f++) {
        const struct factor *factor = &product->factors[f];
        cursor.rows[f] = (const real *)factor->values + factor->rows[item] * row_length;
    }
    return cursor;
}

/* `lift` is a constant power of two. */
INLINE vector load_lifted(const struct cursor *cursor, int factors, size_t offset, real lift)
{
    vector value = load(cursor->rows[0] + offset) * lift;
#pragma GCC unroll 4
    for (int f = 1; f < factors; f++)
        value *= load(cursor->rows[f] + offset);
    return value;
}

INLINE vector load_product(const struct cursor *cursor, int factors, size_t offset)
{
    return load_lifted(cursor, factors, offset, 1);
}

#endif
