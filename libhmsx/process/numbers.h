/* Scans of arrays of doubles. */
#ifndef HMSX_NUMBERS_H
#define HMSX_NUMBERS_H

#include "common/sizes.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The tests below read bits, so they can run under a caller's floating-point traps. */
#define SIGN_BIT (UINT64_C(1) << 63)

static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Magnitudes are ordered as these are. */
static inline uint64_t magnitude_bits(double value)
{
    return bits_of(value) & ~SIGN_BIT;
}

static inline bool is_finite(double value)
{
    return magnitude_bits(value) <= bits_of(DBL_MAX);
}

static inline bool is_negative(double value)
{
    return bits_of(value) > SIGN_BIT;
}

/* All words of an array, ORed. Bytes past the last whole word count as low ones. */
static inline uint64_t bits_in_any(const void *bytes, size_t count)
{
    typedef uint64_t words __attribute__((vector_size(16)));
    enum { STRANDS = 4 };
    const char *next = bytes;
    words found[STRANDS] = {{0}}, read;
    for (; count >= sizeof found; count -= sizeof found) {
#pragma GCC unroll 4
        for (size_t strand = 0; strand < STRANDS; strand++, next += sizeof read) {
            memcpy(&read, next, sizeof read);
            found[strand] |= read;
        }
    }
    read = found[0] | found[1] | found[2] | found[3];
    uint64_t any = read[0] | read[1], word;
    for (; count >= sizeof word; count -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        any |= word;
    }
    while (count > 0)
        any |= (unsigned char)next[--count];
    return any;
}

static inline bool all_finite(const double *values, size_t count)
{
    /* Probabilities lack the first bit of the exponent, which is quick to see. */
    if (!(bits_in_any(values, count * sizeof *values) & SIGN_BIT >> 1))
        return true;
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= is_finite(values[i]);
    return finite;
}

static inline void fill(double *values, size_t count, double value)
{
    for (size_t i = 0; i < count; i++)
        values[i] = value;
}

#endif
