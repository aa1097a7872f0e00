/*
 * Row kernels for four states, where a vector holds whole categories: "quads" of four lanes.
 *
 * A matrix is four diagonals, [k][category][i] = P[i ^ (k & 2)][i ^ (k & 1)]. Then y = P x takes
 * two shuffles, which never leave a quad: one of x, and one of the sum of the last two diagonals'
 * terms.
 */
#ifndef HMSX_CPU_FOUR_STATES_H
#define HMSX_CPU_FOUR_STATES_H

#include "vector.h"

enum { QUADS = LANES / 4, MAX_HELD_VECTORS = 4 };

#define QUAD(at, a, b, c, d) (at) + (a), (at) + (b), (at) + (c), (at) + (d)
#if LANES == 4
#define EACH_QUAD(...) QUAD(0, __VA_ARGS__)
#elif LANES == 8
#define EACH_QUAD(...) QUAD(0, __VA_ARGS__), QUAD(4, __VA_ARGS__)
#else
#define EACH_QUAD(...)                                                                             \
    QUAD(0, __VA_ARGS__), QUAD(4, __VA_ARGS__), QUAD(8, __VA_ARGS__), QUAD(12, __VA_ARGS__)
#endif

/* Fills each quad from four lanes of the same quad of x, or, counted from LANES, of y. */
#ifdef __clang__
#define SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, EACH_QUAD(__VA_ARGS__))
#else
#define SHUFFLE(x, y, ...) __builtin_shuffle(x, y, (vector_bits){EACH_QUAD(__VA_ARGS__)})
#endif

typedef real quad __attribute__((vector_size(4 * sizeof(real))));
typedef double wide_quad __attribute__((vector_size(4 * sizeof(double))));
typedef wide_quad unaligned_wide_quad __attribute__((aligned(sizeof(double))));

INLINE vector swap_neighbours(vector x)
{
    return SHUFFLE(x, x, 1, 0, 3, 2);
}

INLINE vector swap_pairs(vector x)
{
#if defined(__AVX__) && REAL_BYTES == 8 && LANES == 4
    return _mm256_permute2f128_pd(x, x,
                                  1); /* Compilers choose a shuffle that AMD's cores dislike. */
#else
    return SHUFFLE(x, x, 2, 3, 0, 1);
#endif
}

INLINE vector apply_diagonals(const vector *diagonals, size_t step, vector x)
{
    const vector swapped = swap_neighbours(x);
    const vector far = multiply_add(diagonals[3 * step], swapped, diagonals[2 * step] * x);
    return multiply_add(diagonals[step], swapped, multiply_add(diagonals[0], x, swap_pairs(far)));
}

typedef int32_t quad_exponents __attribute__((vector_size(QUADS * sizeof(int32_t))));

/* A piece is one vector. */
static size_t four_find_unsafe(const struct chunk *chunk, size_t vectors)
{
    size_t found = 0;
    for (size_t v = 0; v < chunk->count * vectors; v++) {
        chunk->pieces[found] = (uint32_t)v;
        found += any_unsafe(range_marks(load((const real *)chunk->out + v * LANES)));
    }
    return found;
}

/* Of two factors. With a constant number of categories, it is one addition of vectors. */
INLINE void four_sum_exponents(const struct product *product, size_t categories, size_t item,
                               int32_t *restrict out)
{
    static const int32_t zeros[MAX_HELD_VECTORS * QUADS];
    const int32_t *terms[2];
#pragma GCC unroll 2
    for (int f = 0; f < 2; f++) {
        const struct factor *factor = &product->factors[f];
        terms[f] = factor->exponents ? factor->exponents + factor->rows[item] * categories : zeros;
    }
    for (size_t c = 0; c < categories; c++)
        out[c] = terms[0][c] + terms[1][c];
}

/* Floats need rescaling in most chunks, so their pieces are listed on the way. */
INLINE size_t four_propagate_of(const struct product *shared, int factors, const vector *diagonals,
                                size_t vectors, bool sums_exponents,
                                const struct chunk *shared_chunk)
{
    /* Copies, which no store can alias. */
    const struct product product = *shared;
    const struct chunk chunk = *shared_chunk;

    if (chunk.exponents && !sums_exponents)
        product_exponents(shared, vectors * QUADS, chunk.first, chunk.count, chunk.exponents);

    struct quick_marks marks = NO_QUICK_MARKS;
    size_t piece = 0, found = 0;
    for (size_t k = chunk.first; k < chunk.first + chunk.count; k++) {
        struct cursor cursor = locate(&product, factors, vectors * LANES, k);
        if (sums_exponents)
            four_sum_exponents(&product, vectors * QUADS, k, chunk.exponents + piece * QUADS);
#pragma GCC unroll 4
        for (size_t v = 0; v < vectors; v++, piece++) {
            const vector x = load_product(&cursor, factors, v * LANES);
            const vector y = apply_diagonals(diagonals + v, vectors, x);
            store((real *)chunk.out + piece * LANES, y);
            if (sizeof(real) == sizeof(float)) {
                chunk.pieces[found] = (uint32_t)piece;
                found += any_unsafe(range_marks_with_zeros(y));
            } else {
                add_quick_marks(&marks, y);
            }
        }
    }
    if (sizeof(real) == sizeof(float))
        return found;
    return may_be_unsafe(marks) && chunk.pieces ? four_find_unsafe(&chunk, vectors) : 0;
}

/* With a constant number of vectors in a row, the matrix can stay in registers. */
INLINE size_t four_propagate_held(const struct product *product, const vector *matrix,
                                  size_t vectors, const struct chunk *chunk)
{
    vector held[4 * MAX_HELD_VECTORS];
#pragma GCC unroll 16
    for (size_t i = 0; i < 4 * vectors; i++)
        held[i] = matrix[i];
    if (product->count == 1)
        return four_propagate_of(product, 1, held, vectors, false, chunk);
    if (chunk->exponents)
        return four_propagate_of(product, 2, held, vectors, true, chunk);
    return four_propagate_of(product, 2, held, vectors, false, chunk);
}

static size_t four_propagate(const struct geometry *geometry, const struct product *product,
                             const void *matrix, const struct chunk *chunk)
{
    const size_t vectors = geometry->categories / QUADS;
    if (product->count <= 2) {
        if (vectors == 1)
            return four_propagate_held(product, matrix, 1, chunk);
        if (vectors == 2)
            return four_propagate_held(product, matrix, 2, chunk);
        if (vectors == 4)
            return four_propagate_held(product, matrix, 4, chunk);
    }
    if (product->count == 2)
        return four_propagate_of(product, 2, matrix, vectors, false, chunk);
    return four_propagate_of(product, product->count, matrix, vectors, false, chunk);
}

INLINE quad_exponents first_of_each_quad(vector_integer lanes)
{
#if LANES == 16
    return (quad_exponents)_mm512_castsi512_si128(
        _mm512_maskz_compress_epi32(0x1111, (__m512i)lanes));
#else
    quad_exponents firsts = {0};
    for (int q = 0; q < QUADS; q++)
        firsts[q] = (int32_t)lanes[4 * q];
    return firsts;
#endif
}

INLINE vector_bits largest_field_of_quads(vector_bits fields)
{
    fields = larger_field(fields, (vector_bits)swap_neighbours((vector)fields));
    return larger_field(fields, (vector_bits)swap_pairs((vector)fields));
}

/* All categories of a piece are rescaled, which puts off the next time for the others too. */
static void four_rescale(const struct geometry *geometry, void *rows, int32_t *exponents,
                         const uint32_t *pieces, size_t count)
{
    (void)geometry;
    for (size_t i = 0; i < count; i++) {
        real *values = (real *)rows + (size_t)pieces[i] * LANES;
        const vector_integer shifts =
            rescaling_shift(largest_field_of_quads(exponent_fields(load(values))));
        store(values, load(values) * rescaling_factor(shifts));

        quad_exponents sums;
        memcpy(&sums, exponents + (size_t)pieces[i] * QUADS, sizeof sums);
        sums += first_of_each_quad(shifts);
        memcpy(exponents + (size_t)pieces[i] * QUADS, &sums, sizeof sums);
    }
}

/* Lane p of each quad becomes the sum of that quad of x[p]. */
INLINE vector sum_quads(const vector x[4])
{
    vector low = SHUFFLE(x[0], x[1], 0, LANES, 2, LANES + 2) +
                 SHUFFLE(x[0], x[1], 1, LANES + 1, 3, LANES + 3);
    vector high = SHUFFLE(x[2], x[3], 0, LANES, 2, LANES + 2) +
                  SHUFFLE(x[2], x[3], 1, LANES + 1, 3, LANES + 3);
    return SHUFFLE(low, high, 0, 1, LANES, LANES + 1) +
           SHUFFLE(low, high, 2, 3, LANES + 2, LANES + 3);
}

INLINE void four_dot_of(const struct product *shared, int factors, size_t vectors,
                        const vector *weights, size_t step, size_t first, size_t count,
                        double (*terms)[MAX_BLOCK])
{
    const struct product product = *shared;
    for (size_t k = 0; k < count; k += 4) {
        struct cursor cursors[4];
#pragma GCC unroll 4
        for (int p = 0; p < 4; p++)
            cursors[p] = locate(&product, factors, vectors * LANES, first + k + p);
        for (size_t v = 0; v < vectors; v++) {
            vector x[4];
#pragma GCC unroll 4
            for (int p = 0; p < 4; p++)
                x[p] = load_lifted(&cursors[p], factors, v * LANES, DOT_LIFT) * weights[v * step];
            const vector sums = sum_quads(x);
#pragma GCC unroll 4
            for (int q = 0; q < QUADS; q++) {
                const quad part = {sums[4 * q], sums[4 * q + 1], sums[4 * q + 2], sums[4 * q + 3]};
                *(wide_quad *)&terms[v * QUADS + q][k] = CONVERT_LANES(part, wide_quad) / DOT_LIFT;
            }
        }
    }
}

static void four_dot(const struct geometry *geometry, const struct product *product,
                     const void *weights, bool by_category, size_t first, size_t count,
                     double (*terms)[MAX_BLOCK])
{
    const size_t vectors = geometry->categories / QUADS;
    vector repeated = {0};
    for (int lane = 0; lane < LANES; lane++)
        repeated[lane] = ((const real *)weights)[lane % 4];
    if (by_category)
        four_dot_of(product, product->count, vectors, weights, 1, first, count, terms);
    else if (product->count == 2 && vectors == 1)
        four_dot_of(product, 2, 1, &repeated, 0, first, count, terms);
    else if (product->count == 2)
        four_dot_of(product, 2, vectors, &repeated, 0, first, count, terms);
    else if (product->count == 3 && vectors == 1)
        four_dot_of(product, 3, 1, &repeated, 0, first, count, terms);
    else if (product->count == 3)
        four_dot_of(product, 3, vectors, &repeated, 0, first, count, terms);
    else
        four_dot_of(product, product->count, vectors, &repeated, 0, first, count, terms);
}

INLINE void four_weigh_of(const struct product *shared, int factors, size_t vectors,
                          const real *restrict weights, size_t first, size_t count,
                          real *restrict out)
{
    const struct product product = *shared;
    for (size_t k = 0; k < count; k += 4) {
        vector x[4];
#pragma GCC unroll 4
        for (int p = 0; p < 4; p++) {
            const struct cursor cursor = locate(&product, factors, vectors * LANES, first + k + p);
            x[p] = (vector){0};
#pragma GCC unroll 4
            for (size_t at = 0; at < vectors * LANES; at += LANES)
                x[p] = multiply_add(load_product(&cursor, factors, at), load(weights + at), x[p]);
        }
        const vector sums = sum_quads(x);
        quad total = {sums[0], sums[1], sums[2], sums[3]};
        for (int q = 1; q < QUADS; q++)
            total += (quad){sums[4 * q], sums[4 * q + 1], sums[4 * q + 2], sums[4 * q + 3]};
        *(quad *)(out + k) = total;
    }
}

INLINE void four_weigh_rows(const struct product *product, size_t vectors, const real *weights,
                            size_t first, size_t count, real *out)
{
    if (product->count == 3)
        four_weigh_of(product, 3, vectors, weights, first, count, out);
    else if (product->count == 2)
        four_weigh_of(product, 2, vectors, weights, first, count, out);
    else
        four_weigh_of(product, 1, vectors, weights, first, count, out);
}

static void four_weigh(const struct geometry *geometry, const struct product *product,
                       const void *weights, size_t first, size_t count, void *out)
{
    const size_t vectors = geometry->categories / QUADS;
    if (vectors == 1)
        four_weigh_rows(product, 1, weights, first, count, out);
    else if (vectors == 4 / QUADS)
        four_weigh_rows(product, 4 / QUADS, weights, first, count, out);
    else
        four_weigh_rows(product, vectors, weights, first, count, out);
}

INLINE void four_expand_of(const struct product *shared, int factors, size_t row_length,
                           size_t first, size_t count, double *out)
{
    const struct product product = *shared;
    for (size_t k = 0; k < count; k++, out += row_length) {
        struct cursor cursor = locate(&product, factors, row_length, first + k);
        for (size_t at = 0; at < row_length; at += LANES)
            store_wide(out + at, load_product(&cursor, factors, at));
    }
}

static void four_expand(const struct geometry *geometry, const struct product *product,
                        size_t first, size_t count, double *out)
{
    const size_t row_length = 4 * geometry->categories;
    if (product->count == 1)
        four_expand_of(product, 1, row_length, first, count, out);
    else if (product->count == 2)
        four_expand_of(product, 2, row_length, first, count, out);
    else
        four_expand_of(product, product->count, row_length, first, count, out);
}

INLINE void four_scatter_of(const struct product *shared, int factors, size_t categories,
                            struct scattering job)
{
    const struct product product = *shared;
    for (size_t k = 0; k < job.count; k++) {
        const struct cursor cursor = locate(&product, factors, 4 * categories, job.items[k]);
        double *to = job.out + 4 * (size_t)job.patterns[job.items[k]];
#pragma GCC unroll 4
        for (size_t c = 0; c < categories; c++, to += 4 * job.pattern_count) {
            quad entries = ((const quad *)cursor.rows[0])[c];
            for (int f = 1; f < factors; f++)
                entries *= ((const quad *)cursor.rows[f])[c];
            *(unaligned_wide_quad *)to = CONVERT_LANES(entries, wide_quad);
        }
    }
}

static void four_scatter(const struct geometry *geometry, const struct product *product,
                         const struct scattering *job)
{
    if (product->count == 2 && geometry->categories == 4)
        four_scatter_of(product, 2, 4, *job);
    else if (product->count == 2)
        four_scatter_of(product, 2, geometry->categories, *job);
    else
        four_scatter_of(product, product->count, geometry->categories, *job);
}

static void four_scale_category(void *values, size_t stride, size_t row_length,
                                const double *factors, size_t count)
{
    (void)stride;
    for (size_t k = 0; k < count; k++)
        *(quad *)((real *)values + k * row_length) *= (real)factors[k];
}

INLINE size_t entry_at(const struct geometry *geometry, size_t category, size_t parent,
                       size_t child)
{
    const struct diagonal_place place = place_on_diagonals(parent, child);
    return (place.diagonal * geometry->categories + category) * 4 + place.lane;
}

static void four_store_columns(const struct geometry *geometry, const double *columns,
                               size_t category, void *matrix)
{
    for (size_t j = 0; j < 4; j++)
        for (size_t i = 0; i < 4; i++)
            ((real *)matrix)[entry_at(geometry, category, i, j)] = (real)columns[4 * j + i];
}

static void four_load_columns(const struct geometry *geometry, const void *matrix, size_t category,
                              double *columns)
{
    for (size_t j = 0; j < 4; j++)
        for (size_t i = 0; i < 4; i++)
            columns[4 * j + i] = ((const real *)matrix)[entry_at(geometry, category, i, j)];
}

static void four_transpose(const struct geometry *geometry, const void *matrix, void *out)
{
    const size_t vectors = geometry->categories / QUADS;
    const vector *from = matrix;
    vector *to = out;
    for (size_t v = 0; v < vectors; v++, from++, to++) {
        to[0] = from[0];
        to[vectors] = swap_neighbours(from[vectors]);
        to[2 * vectors] = swap_pairs(from[2 * vectors]);
        to[3 * vectors] = swap_pairs(swap_neighbours(from[3 * vectors]));
    }
}

extern const struct site_kernels KERNEL_NAME(sites);

static void four_build_from_cube(const struct geometry *geometry, const struct cube *cube,
                                 const struct cube_batch *batch)
{
    typedef real_integer quad_integer __attribute__((vector_size(sizeof(quad))));
    const wide_quad *slices = (const wide_quad *)cube->slices;
    const size_t categories = geometry->categories;
    const size_t count = batch->count;
    double distances[CUBE_BATCH];
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < categories; c++)
            distances[filled++] = batch->rates[c] * batch->items[i].length;
    if (filled == 0)
        return;
    struct cube_weights weights;
    KERNEL_NAME(sites).weigh_slices(cube, distances, filled, &weights);
    for (size_t i = 0, item = 0; i < count; i++) {
        quad *matrix = batch->items[i].matrix;
        for (size_t c = 0; c < categories; c++, item++) {
            double own[5];
#pragma GCC unroll 5
            for (size_t m = 0; m < 5; m++)
                own[m] = weights.of_slice[m][item];
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++) {
                wide_quad sum = own[0] * slices[k];
#pragma GCC unroll 4
                for (size_t m = 1; m < 5; m++)
                    sum += own[m] * slices[4 * m + k];
                const quad entries = CONVERT_LANES(sum, quad);
                matrix[k * categories + c] = (quad)((quad_integer)entries & ~(entries < 0));
            }
        }
    }
}

#endif
