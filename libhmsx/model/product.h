/* Products of plain doubles. */
#ifndef HMSX_MODEL_PRODUCT_H
#define HMSX_MODEL_PRODUCT_H

#include <stddef.h>

/* Independent sums do not wait for each other. */
static inline double dot_product(const double *a, const double *b, size_t count)
{
    enum { STRANDS = 4 };
    double sums[STRANDS] = {0};
    size_t i = 0;
    for (; i + STRANDS <= count; i += STRANDS)
        for (size_t strand = 0; strand < STRANDS; strand++)
            sums[strand] += a[i + strand] * b[i + strand];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* out = a x b, each [size][size]. */
void multiply_squares(const double *a, const double *b, size_t size, double *out);

/* Arrays for the function below are padded to a multiple of this. */
enum { PRODUCT_PADDING = 8 };

/* For each of `count` rows k: dots[k] = values . rows[k], and sums[k] += weights[k] * values. */
void dot_and_spread(const double *values, size_t length, const double *rows, const double *weights,
                    size_t count, double *dots, double *sums);

#endif
