/*
 * Site kernels, in the instruction set's widest vectors of doubles.
 *
 * A sum rounds the same whether or not its block carries exponents, since that depends on the
 * patterns beside it.
 */
#define REAL_BYTES 8
#define LANES WIDEST_DOUBLE_LANES
#include "exp.h"
#include "log.h"
#include "sine.h"

typedef int32_t narrow_integer __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef vector unaligned_vector __attribute__((aligned(sizeof(double))));

/* Far below any real exponent, so that a zero never sets the scale of a sum. */
#define EXPONENT_OF_ZERO (-((int64_t)1 << 40))

struct scaled {
    vector value;
    vector_integer exponent;
};

INLINE vector_integer choose_integer(vector_integer mask, vector_integer chosen, int64_t otherwise)
{
    return (vector_integer)choose(mask, (vector_bits)chosen,
                                  (vector_bits){0} + (real_bits)otherwise);
}

/* Brings the value into [1, 2). Zero, infinity and NaN stay as they are. */
INLINE struct scaled normalized(vector value, vector_integer exponent)
{
    const vector_bits field = (vector_bits)value & EXPONENT_MASK;
    const vector_bits one = (vector_bits){0} + ((real_bits)EXPONENT_BIAS << MANTISSA_BITS);
    const vector_integer nonzero = field != 0;
    const vector_integer ordinary = nonzero & (field != EXPONENT_MASK);
    exponent += (vector_integer)(field >> MANTISSA_BITS) - EXPONENT_BIAS;
    return (struct scaled){choose_real(ordinary, (vector)((vector_bits)value - field + one), value),
                           choose_integer(nonzero, exponent, EXPONENT_OF_ZERO)};
}

INLINE vector_integer greater(vector_integer x, vector_integer y)
{
#if defined(__AVX512F__)
    return (vector_integer)_mm512_max_epi64((__m512i)x, (__m512i)y);
#else
    return (vector_integer)choose(x > y, (vector_bits)x, (vector_bits)y);
#endif
}

/* For exponents up to that of infinity. Is 0 below the range of a double. */
INLINE vector fraction_of_two(vector_integer exponent)
{
    const vector_integer field = greater(exponent + EXPONENT_BIAS, (vector_integer){0});
    return (vector)((vector_bits)field << MANTISSA_BITS);
}

INLINE vector power_of_two(vector_integer exponent)
{
    return fraction_of_two(choose_integer(exponent <= EXPONENT_BIAS, exponent, EXPONENT_BIAS + 1));
}

INLINE struct scaled load_sum(const struct site_sums *sums, size_t at)
{
    const vector_integer none = {0};
    return normalized(load(sums->value + at),
                      sums->scaled ? *(const vector_integer *)(sums->exponent + at) : none);
}

INLINE void store_sum(struct site_sums *sums, size_t at, struct scaled sum)
{
    store(sums->value + at, sum.value);
    *(vector_integer *)(sums->exponent + at) = sum.exponent;
}

static void exp_in_place(double *values, size_t count, bool less_one)
{
    for (size_t i = 0; i < count; i += LANES) {
        const vector x = load(values + i);
        store(values + i, less_one ? small_expm1(x) : exp_less(x, (vector){0}));
    }
}

/* Lanes past the count repeat the first. */
INLINE vector load_some(const double *values, size_t count)
{
    if (count >= LANES)
        return *(const unaligned_vector *)values;
    vector some = broadcast(values[0]);
#pragma GCC unroll 8
    for (size_t lane = 1; lane < LANES; lane++)
        some[lane] = lane < count ? values[lane] : values[0];
    return some;
}

static void weigh_slices(const struct cube *cube, const double *distances, size_t count,
                         struct cube_weights *weights)
{
    const size_t states = 4;
    const double *eigenvalues = cube->eigenvalues, fastest = cube->fastest;
    for (size_t i = 0; i < count; i += LANES) {
        const vector distance = load_some(distances + i, count - i);
        const vector_integer is_short = fastest * distance <= SHORT_DISTANCE;
        const vector start = choose_real(is_short, broadcast(1), (vector){0});
        store(&weights->of_slice[states][i], start);

        const bool any_long = any_set(~(vector_bits)is_short, 1);
        for (size_t m = 0; m < states; m++) {
            const vector x = eigenvalues[m] * distance;
            store(&weights->of_slice[m][i], eigenvalues[m] == 0 ? 1 - start
                                            : any_long          ? exp_less(x, start)
                                                                : small_expm1(x));
        }
    }
}

static void sin_cos(const double *angles, double *sines, double *cosines, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        const struct turn found = turn_by(load(angles + i));
        store(sines + i, found.sine);
        store(cosines + i, found.cosine);
    }
}

static void add_scaled_terms(struct site_sums *sums, const double (*terms)[MAX_BLOCK],
                             const int32_t (*exponents)[MAX_BLOCK], const double *weights,
                             size_t categories, size_t count)
{
    if (!sums->scaled) {
        for (size_t i = 0; i < count; i += LANES)
            store_sum(sums, i, load_sum(sums, i));
    }
    for (size_t c = 0; c < categories; c++) {
        const struct scaled weight = normalized((vector){0} + weights[c], (vector_integer){0});
        for (size_t i = 0; i < count; i += LANES) {
            const narrow_integer exponent =
                exponents ? *(const narrow_integer *)&exponents[c][i] : (narrow_integer){0};
            const struct scaled term =
                normalized(weight.value * load(&terms[c][i]),
                           weight.exponent + CONVERT_LANES(exponent, vector_integer));
            const struct scaled sum = {load(sums->value + i),
                                       *(const vector_integer *)(sums->exponent + i)};
            const vector_integer common = greater(term.exponent, sum.exponent);
            store_sum(sums, i,
                      (struct scaled){sum.value * fraction_of_two(sum.exponent - common) +
                                          term.value * fraction_of_two(term.exponent - common),
                                      common});
        }
    }
    sums->scaled = true;
}

/* Keeps a product from being fused into the next addition, as it cannot be in the scaled path. */
INLINE vector rounded(vector product)
{
    return choose_real(product != 0, product, (vector){0});
}

static void add_terms(struct site_sums *sums, const double (*terms)[MAX_BLOCK],
                      const int32_t (*exponents)[MAX_BLOCK], const double *weights,
                      size_t categories, size_t count)
{
    bool plain = !exponents && !sums->scaled;
    for (size_t c = 0; c < categories; c++)
        plain = plain &&
                (weights[c] == 0 || (fabs(weights[c]) > 0x1p-200 && fabs(weights[c]) < 0x1p200));
    if (!plain) {
        add_scaled_terms(sums, terms, exponents, weights, categories, count);
        return;
    }
    for (size_t i = 0; i < count; i += LANES) {
        vector sum = load(sums->value + i);
        for (size_t c = 0; c < categories; c++)
            sum += rounded(weights[c] * load(&terms[c][i]));
        store(sums->value + i, sum);
    }
}

INLINE void log_of_sums_at(const struct site_sums *sums, size_t at, int count, double *out)
{
    vector logs[LOGS_AT_ONCE], exponents[LOGS_AT_ONCE];
    FOR_EACH_LOG (count) {
        const struct scaled sum = load_sum(sums, at + (size_t)i * LANES);
        logs[i] = sum.value;
        exponents[i] = CONVERT_LANES(CONVERT_LANES(sum.exponent, narrow_integer), vector);
    }
    take_logs(logs, count);
    FOR_EACH_LOG (count)
        store(out + at + (size_t)i * LANES, multiply_add(exponents[i], broadcast(M_LN2), logs[i]));
}

static void log_of_sums(const struct site_sums *sums, double *out, size_t count)
{
    size_t at = 0;
    for (; at + LOG_STEP <= count; at += LOG_STEP)
        log_of_sums_at(sums, at, LOGS_AT_ONCE, out);
    for (; at < count; at += LANES)
        log_of_sums_at(sums, at, 1, out);
}

static void divide(const struct site_sums *above, const struct site_sums *below, double *out,
                   size_t count)
{
    const bool is_plain = !above->scaled && !below->scaled;
    for (size_t i = 0; is_plain && i < count; i += LANES)
        store(out + i, load(above->value + i) / load(below->value + i));
    for (size_t i = 0; !is_plain && i < count; i += LANES) {
        const struct scaled x = load_sum(above, i), y = load_sum(below, i);
        store(out + i, x.value / y.value * power_of_two(x.exponent - y.exponent));
    }
}

INLINE vector weighed(vector weight, vector value)
{
    return choose_real(weight != 0, weight * value, (vector){0});
}

static double weighted_sum(const double *weights, const double *values, size_t count)
{
    vector sums = {0};
    for (size_t i = 0; i < count; i += LANES)
        sums += weighed(load(weights + i), load(values + i));
    return sum_of_lanes(sums);
}

static void add_moments(const double *weights, const double *values, size_t count,
                        double moments[2])
{
    vector sums = {0}, squares = {0};
    for (size_t i = 0; i < count; i += LANES) {
        const vector weight = load(weights + i), value = load(values + i);
        sums += weighed(weight, value);
        squares += weighed(weight, value * value);
    }
    moments[0] += sum_of_lanes(sums);
    moments[1] += sum_of_lanes(squares);
}

INLINE vector add_logs(vector sums, const double *weights, double *values, int count)
{
    vector logs[LOGS_AT_ONCE];
    FOR_EACH_LOG (count)
        logs[i] = load(values + (size_t)i * LANES);
    take_logs(logs, count);
    FOR_EACH_LOG (count) {
        store(values + (size_t)i * LANES, logs[i]);
        sums += weighed(load(weights + (size_t)i * LANES), logs[i]);
    }
    return sums;
}

static double sum_logs(const double *weights, double *values, size_t count)
{
    for (size_t i = count; i % LANES != 0; i++)
        values[i] = 1;
    vector sums = {0};
    size_t at = 0;
    for (; at + LOG_STEP <= count; at += LOG_STEP)
        sums = add_logs(sums, weights + at, values + at, LOGS_AT_ONCE);
    for (; at < count; at += LANES)
        sums = add_logs(sums, weights + at, values + at, 1);
    return sum_of_lanes(sums);
}

static void scale_columns(const double *restrict rows, const double *restrict weights,
                          const double *restrict other_rows, const double *restrict other_weights,
                          size_t row_count, size_t stride, double *restrict out)
{
    for (size_t s = 0; s < stride; s += LANES) {
        const vector weight = load(weights + s);
        const vector other_weight = other_rows ? load(other_weights + s) : (vector){0};
        for (size_t at = s; at < row_count * stride; at += stride) {
            vector value = weight * load(rows + at);
            store(out + at, other_rows ? value + other_weight * load(other_rows + at) : value);
        }
    }
}

/* The sums of a strip fill most of the registers. */
enum { MOST_STRIP_VECTORS = 8, SHARED_STRIP_VECTORS = 3 };

/* Counts i and v. Fully unrolled, so that the sums are registers and not an array. */
#define FOR_EACH_IN_STRIP(count, vectors)                                                          \
    _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++)                                      \
        _Pragma("GCC unroll 8") for (int v = 0; v < (vectors); v++)

/* From the last row to the first, since in a series the small terms come last. */
INLINE void combine_strip(const double *rows, const double (*weights)[SUMS_AT_ONCE],
                          size_t row_count, size_t length, double *const *out, int count, size_t at,
                          int vectors)
{
    vector sums[SUMS_AT_ONCE][MOST_STRIP_VECTORS];
    FOR_EACH_IN_STRIP (count, vectors)
        sums[i][v] = (vector){0};
    for (size_t k = row_count; k > 0; k--) {
        const unaligned_vector *row = (const unaligned_vector *)(rows + (k - 1) * length + at);
        FOR_EACH_IN_STRIP (count, vectors)
            sums[i][v] = multiply_add(broadcast(weights[k - 1][i]), row[v], sums[i][v]);
    }
    FOR_EACH_IN_STRIP (count, vectors)
        ((unaligned_vector *)(out[i] + at))[v] = sums[i][v];
}

INLINE void combine_rows_of(const double *rows, const double (*weights)[SUMS_AT_ONCE],
                            size_t row_count, size_t length, double *const *out, int count,
                            int vectors)
{
    const size_t strip = (size_t)vectors * LANES;
    size_t at = 0;
    for (; at + strip <= length; at += strip)
        combine_strip(rows, weights, row_count, length, out, count, at, vectors);
    for (; at + LANES <= length; at += LANES)
        combine_strip(rows, weights, row_count, length, out, count, at, 1);
    for (; at < length; at++) {
        for (int i = 0; i < count; i++) {
            vector sum = {0};
            for (size_t k = row_count; k-- > 0;)
                sum = multiply_add(broadcast(weights[k][i]), broadcast(rows[k * length + at]), sum);
            out[i][at] = sum[0];
        }
    }
}

static void combine_rows(const double *rows, const double (*weights)[SUMS_AT_ONCE],
                         size_t row_count, size_t length, double *const *out, size_t count)
{
    if (count == 1)
        combine_rows_of(rows, weights, row_count, length, out, 1, MOST_STRIP_VECTORS);
    else
        combine_rows_of(rows, weights, row_count, length, out, SUMS_AT_ONCE, SHARED_STRIP_VECTORS);
}

const struct site_kernels KERNEL_NAME(sites) = {
    .exp = exp_in_place,
    .weigh_slices = weigh_slices,
    .sin_cos = sin_cos,
    .add_terms = add_terms,
    .log = log_of_sums,
    .divide = divide,
    .weighted_sum = weighted_sum,
    .add_moments = add_moments,
    .sum_logs = sum_logs,
    .scale_columns = scale_columns,
    .combine_rows = combine_rows,
};
