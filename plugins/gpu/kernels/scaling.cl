/* Exact rescaling by powers of two. Every stored row has its largest magnitude near 1. */

#if GPU_DOUBLES
FUNCTION double double_power_of_two(int exponent)
{
    return as_double((u64)(exponent + 1023) << 52);
}
#endif

FUNCTION float float_power_of_two(int exponent)
{
    return as_float((u32)(exponent + 127) << 23);
}

/* A magnitude is a number's top 32 bits without the sign, since integer maxima are quicker. */
#if GPU_REAL_BITS == 64
enum { EXPONENT_BIAS = 1023, EXPONENT_SHIFT = 20 };
#define magnitude_of(value) ((u32)(as_ulong(value) >> 32) & 0x7fffffffu)
#define power_of_two double_power_of_two
#else
enum { EXPONENT_BIAS = 127, EXPONENT_SHIFT = 23 };
#define magnitude_of(value) (as_uint(value) & 0x7fffffffu)
#define power_of_two float_power_of_two
#endif

#if GPU_DOUBLES
enum { WIDE_RANGE = 1022 };
#define wide_power_of_two double_power_of_two
#else
enum { WIDE_RANGE = 126 };
#define wide_power_of_two float_power_of_two
#endif

FUNCTION real not_a_number(void)
{
    return as_float(0x7fc00000u);
}

FUNCTION u32 magnitude_of_tile(tile values)
{
    return max(max(magnitude_of(values.at[0]), magnitude_of(values.at[1])),
               max(magnitude_of(values.at[2]), magnitude_of(values.at[3])));
}

FUNCTION tile tile_of(real value)
{
    tile values = {{value, value, value, value}};
    return values;
}

FUNCTION tile tile_product(tile first, tile second)
{
    for (int i = 0; i < TILE; i++)
        first.at[i] *= second.at[i];
    return first;
}

/* sum + values * factor. Spelled out, so that every copy of a formula rounds alike. */
FUNCTION tile tile_fma(tile values, real factor, tile sum)
{
    for (int i = 0; i < TILE; i++)
        sum.at[i] = fma(values.at[i], factor, sum.at[i]);
    return sum;
}

/* What to multiply a row by, and the exponent that it then has. */
typedef struct rescaling {
    real factor;
    int exponent;
} rescaling;

FUNCTION rescaling rescale(u32 largest_magnitude, i64 exponent)
{
    const int found = (int)(largest_magnitude >> EXPONENT_SHIFT) - EXPONENT_BIAS;
    const int shift = largest_magnitude == 0 ? 0 : min(found, EXPONENT_BIAS - 1);
    exponent += shift;

    /* Only a buffer that is multiplied by itself again and again leaves the range. */
    const bool fits = exponent == (int)exponent || largest_magnitude == 0;
    rescaling result = {fits ? power_of_two(-shift) : not_a_number(), (int)exponent};
    return result;
}

/* ---- Sums whose terms lie further apart than any float spans ---- */

/* value * 2^exponent */
typedef struct scaled {
    wide value;
    i64 exponent;
} scaled;

FUNCTION scaled scaled_of(wide value, i64 exponent)
{
    scaled number = {value, exponent};
    return number;
}

/* Two factors reach from any normal value to 0 or infinity, in fewer steps than ldexp(). */
FUNCTION wide times_power_of_two(wide value, i64 exponent)
{
    const i64 reach = 2 * WIDE_RANGE;
    const int whole = (int)max(-reach, min(exponent, reach)), first = whole >> 1;
    return value * wide_power_of_two(first) * wide_power_of_two(whole - first);
}

/* A zero never sets the exponent: it would wipe out smaller terms. */
FUNCTION scaled scaled_sum(scaled first, scaled second)
{
    if (second.value == 0)
        return first;
    if (first.value == 0)
        return second;
    scaled high = first.exponent >= second.exponent ? first : second;
    scaled low = first.exponent >= second.exponent ? second : first;
    high.value += times_power_of_two(low.value, low.exponent - high.exponent);
    return high;
}

FUNCTION wide scaled_ratio(scaled numerator, scaled denominator)
{
    return times_power_of_two(numerator.value / denominator.value,
                              numerator.exponent - denominator.exponent);
}
