/* Row kernels for any number of states. A matrix is [category][child state][stride]. */
#ifndef HMSX_CPU_GENERAL_H
#define HMSX_CPU_GENERAL_H

#include "multiply.h"

INLINE void pack_of(const struct geometry *geometry, const struct product *shared, int factors,
                    size_t category, size_t first, size_t count, real *packed)
{
    const struct product product = *shared;
    const size_t stride = geometry->stride, row_length = geometry->categories * stride;
    for (size_t k = 0; k < count; k++) {
        struct cursor cursor = locate(&product, factors, row_length, first + k);
        for (size_t s = 0; s < stride; s += LANES)
            store(packed + k * stride + s, load_product(&cursor, factors, category * stride + s));
    }
}

/* Multiplies one category of the chunk's items out, into its `packed` scratch. */
static void pack(const struct geometry *geometry, const struct product *product, size_t category,
                 const struct chunk *chunk)
{
    if (product->count == 2)
        pack_of(geometry, product, 2, category, chunk->first, chunk->count, chunk->packed);
    else
        pack_of(geometry, product, product->count, category, chunk->first, chunk->count,
                chunk->packed);
}

INLINE bool category_is_unsafe(const real *values, size_t stride)
{
    vector_bits marks = {0};
    for (size_t s = 0; s < stride; s += LANES)
        marks |= range_marks(load(values + s));
    return any_unsafe(marks);
}

/* A piece is one category of one row. */
static size_t general_find_unsafe(const struct geometry *geometry, const struct chunk *chunk)
{
    const size_t stride = geometry->stride, total = chunk->count * geometry->categories;
    size_t found = 0;
    for (size_t k = 0; k < total; k++) {
        chunk->pieces[found] = (uint32_t)k;
        found += category_is_unsafe((const real *)chunk->out + k * stride, stride);
    }
    return found;
}

/* Lists the cache lines of some items, followed by a margin. Returns how many, without it. */
static size_t list_lines(const struct geometry *geometry, const struct product *product,
                         size_t first, size_t count, const void **lines)
{
    const size_t row_bytes = geometry->categories * geometry->stride * sizeof(real);
    size_t listed = 0;
    for (size_t k = first; k < first + count; k++) {
        for (int f = 0; f < product->count; f++) {
            const struct factor *factor = &product->factors[f];
            const char *row = (const char *)factor->values + factor->rows[k] * row_bytes;
            for (size_t at = 0; at < row_bytes; at += CACHE_LINE_BYTES)
                lines[listed++] = row + at;
        }
    }
    for (size_t margin = 0; listed > 0 && margin < geometry->states; margin++)
        lines[listed + margin] = lines[0];
    return listed;
}

static size_t general_propagate(const struct geometry *geometry, const struct product *product,
                                const void *matrix, const struct chunk *chunk)
{
    const size_t stride = geometry->stride;
    struct matrix_product job = {
        .a = chunk->packed,
        .rows = chunk->count,
        .depth = geometry->states,
        .width = stride,
        .a_row = stride,
        .a_depth = 1,
        .b_stride = stride,
        .out_stride = geometry->categories * stride,
        .wanted = chunk->lines,
        .wanted_count =
            chunk->used_next
                ? list_lines(geometry, chunk->used_next, chunk->first, chunk->count, chunk->lines)
                : list_lines(geometry, product, chunk->first + chunk->count, chunk->following,
                             chunk->lines),
    };
    vector_bits marks = {0};
    for (size_t c = 0; c < geometry->categories; c++) {
        pack(geometry, product, c, chunk);
        job.b = (const real *)matrix + c * geometry->states * stride;
        job.out = (real *)chunk->out + c * stride;
        marks |= multiply_and_mark(&job);
    }
    if (chunk->exponents)
        product_exponents(product, geometry->categories, chunk->first, chunk->count,
                          chunk->exponents);
    return chunk->pieces && any_unsafe(marks) ? general_find_unsafe(geometry, chunk) : 0;
}

static size_t general_select_columns(const struct geometry *geometry, const int32_t *states,
                                     const void *matrix, const struct chunk *chunk)
{
    const size_t stride = geometry->stride;
    vector_bits marks = {0};
    real *to = chunk->out;
    for (size_t k = chunk->first; k < chunk->first + chunk->count; k++) {
        for (size_t c = 0; c < geometry->categories; c++, to += stride) {
            const real *column = (const real *)matrix + (c * geometry->states + states[k]) * stride;
            for (size_t s = 0; s < stride; s += LANES) {
                marks |= range_marks(load(column + s));
                store(to + s, load(column + s));
            }
        }
    }
    return any_unsafe(marks) ? general_find_unsafe(geometry, chunk) : 0;
}

/* Brings one category near 1, and returns the power of two that was taken out. */
INLINE int32_t rescale_category(real *values, size_t stride)
{
    vector_bits tops = {0};
    for (size_t s = 0; s < stride; s += LANES)
        tops = larger_field(tops, exponent_fields(load(values + s)));
    real_bits top = 0;
    for (int lane = 0; lane < LANES; lane++)
        top = tops[lane] > top ? tops[lane] : top;

    const vector_integer shift = rescaling_shift((vector_bits){0} + top);
    const vector factor = rescaling_factor(shift);
    for (size_t s = 0; s < stride; s += LANES)
        store(values + s, load(values + s) * factor);
    return (int32_t)shift[0];
}

static void general_rescale(const struct geometry *geometry, void *rows, int32_t *exponents,
                            const uint32_t *pieces, size_t count)
{
    const size_t stride = geometry->stride;
    for (size_t i = 0; i < count; i++)
        exponents[pieces[i]] += rescale_category((real *)rows + pieces[i] * stride, stride);
}

static void general_pull_back(const struct geometry *geometry, const struct pull *job,
                              const struct chunk *chunk)
{
    const struct product *x = &job->x;
    const size_t stride = geometry->stride, row_length = geometry->categories * stride;
    /* This comes first, since below[0] may be the rows above. */
    const real *factor = job->above ? job->above : chunk->out;
    for (size_t c = 0; c < geometry->categories; c++) {
        pack(geometry, x, c, chunk);
        real *sums = (real *)job->outer + c * geometry->states * stride;
        multiply(&(struct matrix_product){.a = chunk->packed,
                                          .b = factor + c * stride,
                                          .out = sums,
                                          .rows = geometry->states,
                                          .depth = chunk->count,
                                          .width = stride,
                                          .a_row = 1,
                                          .a_depth = stride,
                                          .b_stride = row_length,
                                          .out_stride = stride,
                                          .addend = sums});
    }
    for (int f = 0; f < 2; f++) {
        const bool replaces = f == 0 && job->replaces_first;
        for (size_t k = 0; job->below[f] && k < chunk->count; k++) {
            const struct cursor cursor = locate(x, 2, row_length, chunk->first + k);
            const real *a = (const real *)chunk->out + k * row_length;
            real *to = (real *)job->below[f] + x->factors[f].rows[chunk->first + k] * row_length;
            for (size_t s = 0; s < row_length; s += LANES)
                store(to + s, multiply_add(load(a + s), load(cursor.rows[!f] + s),
                                           replaces ? (vector){0} : load(to + s)));
        }
    }
}

INLINE void general_dot_of(const struct geometry *geometry, const struct product *shared,
                           int factors, const real *weights, size_t step, size_t first,
                           size_t count, double (*terms)[MAX_BLOCK])
{
    const struct product product = *shared;
    const size_t stride = geometry->stride, categories = geometry->categories;
    for (size_t k = 0; k < count; k++) {
        struct cursor cursor = locate(&product, factors, categories * stride, first + k);
        for (size_t c = 0; c < categories; c++) {
            vector sums = {0};
            for (size_t s = 0; s < stride; s += LANES)
                sums = multiply_add(load_lifted(&cursor, factors, c * stride + s, DOT_LIFT),
                                    load(weights + c * step + s), sums);
            terms[c][k] = (double)sum_of_lanes(sums) / DOT_LIFT;
        }
    }
}

static void general_dot(const struct geometry *geometry, const struct product *product,
                        const void *weights, bool by_category, size_t first, size_t count,
                        double (*terms)[MAX_BLOCK])
{
    const size_t step = by_category ? geometry->stride : 0;
    if (product->count == 2)
        general_dot_of(geometry, product, 2, weights, step, first, count, terms);
    else if (product->count == 3)
        general_dot_of(geometry, product, 3, weights, step, first, count, terms);
    else
        general_dot_of(geometry, product, product->count, weights, step, first, count, terms);
}

INLINE void general_weigh_of(const struct product *shared, int factors, size_t row_length,
                             const real *weights, size_t first, size_t count, real *out)
{
    enum { AT_ONCE = 2 }; /* One sum would wait for itself. */
    const struct product product = *shared;
    for (size_t k = 0; k < count; k += AT_ONCE) {
        struct cursor cursors[AT_ONCE];
        vector sums[AT_ONCE] = {{0}};
#pragma GCC unroll 2
        for (int p = 0; p < AT_ONCE; p++)
            cursors[p] = locate(&product, factors, row_length, first + k + p);
        for (size_t at = 0; at < row_length; at += LANES) {
#pragma GCC unroll 2
            for (int p = 0; p < AT_ONCE; p++)
                sums[p] = multiply_add(load_product(&cursors[p], factors, at), load(weights + at),
                                       sums[p]);
        }
#pragma GCC unroll 2
        for (int p = 0; p < AT_ONCE; p++)
            out[k + p] = sum_of_lanes(sums[p]);
    }
}

static void general_weigh(const struct geometry *geometry, const struct product *product,
                          const void *weights, size_t first, size_t count, void *out)
{
    const size_t row_length = geometry->categories * geometry->stride;
    if (product->count == 3)
        general_weigh_of(product, 3, row_length, weights, first, count, out);
    else if (product->count == 2)
        general_weigh_of(product, 2, row_length, weights, first, count, out);
    else
        general_weigh_of(product, 1, row_length, weights, first, count, out);
}

static void general_expand(const struct geometry *geometry, const struct product *shared,
                           size_t first, size_t count, double *out)
{
    const struct product product = *shared;
    const size_t stride = geometry->stride, wide_stride = geometry->wide_stride;
    const size_t categories = geometry->categories;
    for (size_t k = 0; k < count; k++) {
        struct cursor cursor = locate(&product, product.count, categories * stride, first + k);
        for (size_t c = 0; c < categories; c++, out += wide_stride) {
            for (size_t s = 0; s < stride; s += LANES)
                store_wide(out + s, load_product(&cursor, product.count, c * stride + s));
            for (size_t s = stride; s < wide_stride; s++)
                out[s] = 0;
        }
    }
}

static void general_scatter(const struct geometry *geometry, const struct product *shared,
                            const struct scattering *shared_job)
{
    const struct product product = *shared;
    const struct scattering job = *shared_job;
    const size_t states = geometry->states, stride = geometry->stride;
    const size_t categories = geometry->categories;
    for (size_t k = 0; k < job.count; k++) {
        const struct cursor cursor =
            locate(&product, product.count, categories * stride, job.items[k]);
        double *to = job.out + (size_t)job.patterns[job.items[k]] * states;
        for (size_t c = 0; c < categories; c++, to += job.pattern_count * states) {
            size_t s = 0;
            for (; s + LANES <= states; s += LANES)
                store_wide(to + s, load_product(&cursor, product.count, c * stride + s));
            if (s == states)
                continue;
            const vector rest = load_product(&cursor, product.count, c * stride + s);
            for (int lane = 0; lane < LANES && s < states; lane++, s++)
                to[s] = rest[lane];
        }
    }
}

static void general_scale_category(void *values, size_t stride, size_t row_length,
                                   const double *factors, size_t count)
{
    real *row = values;
    for (size_t k = 0; k < count; k++, row += row_length)
        for (size_t s = 0; s < stride; s += LANES)
            store(row + s, load(row + s) * (real)factors[k]);
}

static void general_store_columns(const struct geometry *geometry, const double *columns,
                                  size_t category, void *matrix)
{
    const size_t states = geometry->states, stride = geometry->stride;
    const size_t wide_stride = geometry->wide_stride;
    real *to = (real *)matrix + category * states * stride;
    for (size_t j = 0; j < states; j++, to += stride, columns += wide_stride) {
        for (size_t i = 0; i < stride; i += LANES) {
            wide_vector entries;
            memcpy(&entries, columns + i, sizeof entries);
            store(to + i, CONVERT_LANES(entries, vector));
        }
    }
}

static void general_load_columns(const struct geometry *geometry, const void *matrix,
                                 size_t category, double *columns)
{
    const real *from = (const real *)matrix + category * geometry->states * geometry->stride;
    for (size_t j = 0; j < geometry->states; j++, from += geometry->stride)
        for (size_t i = 0; i < geometry->wide_stride; i++)
            *columns++ = i < geometry->states ? from[i] : 0;
}

static void general_transpose(const struct geometry *geometry, const void *matrix, void *out)
{
    const size_t states = geometry->states, stride = geometry->stride;
    real *to = out;
    for (size_t c = 0; c < geometry->categories; c++) {
        const real *from = (const real *)matrix + c * states * stride;
        for (size_t j = 0; j < states; j++, to += stride) {
            size_t i = 0;
            for (; i + LANES <= states; i += LANES) {
                vector entries = {0};
#pragma GCC unroll 16
                for (size_t lane = 0; lane < LANES; lane++)
                    entries[lane] = from[(i + lane) * stride + j];
                store(to + i, entries);
            }
            for (; i < stride; i++)
                to[i] = i < states ? from[i * stride + j] : 0;
        }
    }
}

#endif
