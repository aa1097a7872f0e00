/* Numbers with an exponent of their own, for sums whose terms lie further apart than any float. */
#ifndef HMSX_REFERENCE_SCALED_H
#define HMSX_REFERENCE_SCALED_H

#include <limits.h>
#include <math.h>
#include <stdint.h>

/** value * 2^exponent */
typedef struct scaled {
    long double value;
    int64_t exponent;
} scaled;

static inline long double times_power_of_two(long double value, int64_t exponent)
{
    if (exponent < INT_MIN)
        exponent = INT_MIN;
    if (exponent > INT_MAX)
        exponent = INT_MAX;
    return exponent == 0 ? value : ldexpl(value, (int)exponent);
}

/** Adds value * 2^exponent. A zero never sets the exponent: it would wipe out smaller terms. */
static inline void scaled_add(scaled *sum, long double value, int64_t exponent)
{
    if (value == 0)
        return;
    if (sum->value == 0) {
        *sum = (scaled){value, exponent};
    } else if (exponent > sum->exponent) {
        sum->value = times_power_of_two(sum->value, sum->exponent - exponent) + value;
        sum->exponent = exponent;
    } else {
        sum->value += times_power_of_two(value, exponent - sum->exponent);
    }
}

static inline long double scaled_ratio(scaled numerator, scaled denominator)
{
    return times_power_of_two(numerator.value / denominator.value,
                              numerator.exponent - denominator.exponent);
}

static inline long double scaled_log(scaled number)
{
    const long double log_of_two = 0.693147180559945309417232121458176568L;
    return logl(number.value) + (long double)number.exponent * log_of_two;
}

#endif
