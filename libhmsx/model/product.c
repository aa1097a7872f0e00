#include "product.h"

#include "common/sizes.h"

#include <string.h>

enum { LANES = 4, TILE_ROWS = 4, TILE_VECTORS = 3, TILE_COLUMNS = TILE_VECTORS * LANES };

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

#define INLINE static inline __attribute__((always_inline))

/* Fully unrolled, so that the sums are registers. */
#define FOR_EACH_IN_TILE(rows, vectors)                                                            \
    _Pragma("GCC unroll 4") for (size_t r = 0; r < (rows); r++)                                    \
        _Pragma("GCC unroll 4") for (size_t v = 0; v < (vectors); v++)

INLINE void multiply_tile(const double *a, const double *b, size_t size, double *out)
{
    vector sums[TILE_ROWS][TILE_VECTORS] = {{{0}}};
    for (size_t k = 0; k < size; k++) {
        FOR_EACH_IN_TILE (TILE_ROWS, TILE_VECTORS) {
            vector entries;
            memcpy(&entries, b + k * size + v * LANES, sizeof entries);
            sums[r][v] += a[r * size + k] * entries;
        }
    }
    FOR_EACH_IN_TILE (TILE_ROWS, TILE_VECTORS) {
        const vector entries = sums[r][v];
        memcpy(out + r * size + v * LANES, &entries, sizeof entries);
    }
}

/* The last tile in each direction overlaps the one before it. */
INLINE void multiply_in_tiles(const double *a, const double *b, size_t size, double *out)
{
    for (size_t column = 0; column < size; column += TILE_COLUMNS) {
        const size_t j = smaller(column, size - TILE_COLUMNS);
        for (size_t row = 0; row < size; row += TILE_ROWS) {
            const size_t i = smaller(row, size - TILE_ROWS);
            multiply_tile(a + i * size, b + j, size, out + i * size + j);
        }
    }
}

#ifdef __x86_64__
/* A GPU waits for this product, which in SSE2 would take as long as its whole evaluation. */
__attribute__((target("avx2,fma"))) static void multiply_in_avx2(const double *a, const double *b,
                                                                 size_t size, double *out)
{
    multiply_in_tiles(a, b, size, out);
}
#endif

static void multiply_by_entry(const double *a, const double *b, size_t size, double *out)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            double sum = 0;
            for (size_t k = 0; k < size; k++)
                sum += a[i * size + k] * b[k * size + j];
            out[i * size + j] = sum;
        }
    }
}

void multiply_squares(const double *a, const double *b, size_t size, double *out)
{
    if (size < TILE_COLUMNS)
        multiply_by_entry(a, b, size, out);
#ifdef __x86_64__
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        multiply_in_avx2(a, b, size, out);
#endif
    else
        multiply_in_tiles(a, b, size, out);
}

/* ---- One array against many ---- */

INLINE void dot_and_spread_in_vectors(const double *values, size_t length, const double *rows,
                                      const double *weights, size_t count, double *dots,
                                      double *sums)
{
    typedef vector unaligned __attribute__((aligned(sizeof(double))));
    const unaligned *given = (const unaligned *)values;
    for (size_t k = 0; k < count; k++) {
        const unaligned *row = (const unaligned *)(rows + k * length);
        unaligned *sum = (unaligned *)(sums + k * length);
        const double weight = weights[k];
        vector even = {0}, odd = {0};
        for (size_t v = 0; v < length / LANES; v += 2) {
            const vector first = given[v], second = given[v + 1];
            even += first * row[v];
            odd += second * row[v + 1];
            sum[v] += weight * first;
            sum[v + 1] += weight * second;
        }
        even += odd;
        dots[k] = (even[0] + even[2]) + (even[1] + even[3]);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void
dot_and_spread_in_avx2(const double *values, size_t length, const double *rows,
                       const double *weights, size_t count, double *dots, double *sums)
{
    dot_and_spread_in_vectors(values, length, rows, weights, count, dots, sums);
}
#endif

void dot_and_spread(const double *values, size_t length, const double *rows, const double *weights,
                    size_t count, double *dots, double *sums)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        dot_and_spread_in_avx2(values, length, rows, weights, count, dots, sums);
        return;
    }
#endif
    dot_and_spread_in_vectors(values, length, rows, weights, count, dots, sums);
}
