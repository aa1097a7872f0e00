/* Matrix products, in tiles that stay in registers. */
#ifndef HMSX_CPU_MULTIPLY_H
#define HMSX_CPU_MULTIPLY_H

#include "vector.h"

/* A tile's sums, one row of b and a broadcast must fit the 32 or 16 vector registers. */
#if defined(__AVX512F__) || defined(__aarch64__)
enum { TILE_ROWS = 4, TILE_VECTORS = 6 };
#else
enum { TILE_ROWS = 4, TILE_VECTORS = 3 };
#endif

/* Counts r and v. Fully unrolled, so that the sums are registers and not an array. */
#define FOR_EACH_IN_TILE(rows, vectors)                                                            \
    _Pragma("GCC unroll 8") for (int r = 0; r < (rows); r++)                                       \
        _Pragma("GCC unroll 8") for (int v = 0; v < (vectors); v++)

INLINE vector_bits multiply_tile(const struct matrix_product *job, size_t row, size_t column,
                                 int rows, int vectors, const void *const *wanted)
{
    const real *a = (const real *)job->a + row * job->a_row;
    const real *b = (const real *)job->b + column;
    real *out = (real *)job->out + row * job->out_stride + column;

    if (wanted) {
        FOR_EACH_IN_TILE (rows, vectors) {
            if (v * sizeof(vector) % CACHE_LINE_BYTES == 0)
                __builtin_prefetch(out + (r + rows) * job->out_stride + (size_t)v * LANES, 1);
        }
    }

    vector sums[TILE_ROWS][TILE_VECTORS];
    FOR_EACH_IN_TILE (rows, vectors)
        sums[r][v] = (vector){0};

    for (size_t d = 0; d < job->depth; d++, a += job->a_depth, b += job->b_stride) {
        if (wanted)
            __builtin_prefetch(wanted[d], 0, 2);
        FOR_EACH_IN_TILE (rows, vectors)
            sums[r][v] =
                multiply_add(broadcast(a[r * job->a_row]), load(b + (size_t)v * LANES), sums[r][v]);
    }

    if (job->addend) {
        const real *addend = (const real *)job->addend + row * job->out_stride + column;
        FOR_EACH_IN_TILE (rows, vectors)
            sums[r][v] += load(addend + r * job->out_stride + (size_t)v * LANES);
    }
    if (job->clamp) {
        FOR_EACH_IN_TILE (rows, vectors)
            sums[r][v] = clamped(sums[r][v]);
    }
    vector_bits marks = {0};
    FOR_EACH_IN_TILE (rows, vectors) {
        store(out + r * job->out_stride + (size_t)v * LANES, sums[r][v]);
        marks |= range_marks(sums[r][v]);
    }
    return marks;
}

INLINE vector_bits multiply_strip(struct matrix_product *shared, size_t column, int vectors)
{
    const struct matrix_product job = *shared; /* A copy, which no store can alias. */
    vector_bits marks = {0};
    size_t row = 0, fetched = 0;
    for (; row + TILE_ROWS <= job.rows && fetched < job.wanted_count; row += TILE_ROWS) {
        if (!job.wanted)
            __builtin_unreachable();
        marks |= multiply_tile(&job, row, column, TILE_ROWS, vectors, job.wanted + fetched);
        fetched += job.depth;
    }
    shared->wanted_count -= fetched < job.wanted_count ? fetched : job.wanted_count;
    if (fetched > 0)
        shared->wanted += fetched;
    for (; row + TILE_ROWS <= job.rows; row += TILE_ROWS)
        marks |= multiply_tile(&job, row, column, TILE_ROWS, vectors, NULL);
    for (; row < job.rows; row++)
        marks |= multiply_tile(&job, row, column, 1, vectors, NULL);
    return marks;
}

/* Returns the range marks of what it computed, and leaves the lines still wanted in the job. */
INLINE vector_bits multiply_and_mark(struct matrix_product *job)
{
    vector_bits marks = {0};
    size_t column = 0;
    for (size_t left = job->width / LANES; left > 0;) {
        /* Strips of even width: a narrow last one would wait on too few sums. */
        size_t strips = (left + TILE_VECTORS - 1) / TILE_VECTORS;
        size_t vectors = (left + strips - 1) / strips;
        if (vectors == 1)
            marks |= multiply_strip(job, column, 1);
        else if (vectors == 2)
            marks |= multiply_strip(job, column, 2);
        else if (TILE_VECTORS > 3 && vectors == 3)
            marks |= multiply_strip(job, column, 3);
        else if (TILE_VECTORS > 4 && vectors == 4)
            marks |= multiply_strip(job, column, 4);
        else if (TILE_VECTORS > 5 && vectors == 5)
            marks |= multiply_strip(job, column, 5);
        else
            marks |= multiply_strip(job, column, TILE_VECTORS);
        column += vectors * LANES;
        left -= vectors;
    }
    return marks;
}

static void multiply(const struct matrix_product *job)
{
    struct matrix_product own = *job;
    multiply_and_mark(&own);
}

#endif
