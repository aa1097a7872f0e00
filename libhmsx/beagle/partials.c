/* Partials, set and read by the client. */
#include <float.h>
#include <math.h>

#include "arguments.h"

/* BEAST X's Hessian multiplies entries of three buffers, and the product must not underflow. */
enum { SMALLEST_PLAIN_EXPONENT = -300 };

int beagleSetPartials(int instance, int buffer, const double *partials)
{
    FRONT_ENTER(instance);
    size_t size = front_partials_size(&self->shape);
    return front_result(self, hmsx_set_partials(self->handle, buffer, partials, size));
}

static bool is_zero(const double *row, size_t states)
{
    for (size_t s = 0; s < states; s++) {
        if (row[s] != 0)
            return false;
    }
    return true;
}

/* The power of two to take out of one pattern: 0, unless all its categories are tiny. */
static int64_t pattern_shift(const front_shape *shape, const double *partials,
                             const int32_t *exponents, size_t pattern)
{
    int64_t largest = INT64_MIN;
    for (size_t c = 0; c < (size_t)shape->categories; c++) {
        size_t row = c * shape->patterns + pattern;
        if (exponents[row] > largest && !is_zero(partials + row * shape->states, shape->states))
            largest = exponents[row];
    }
    return largest != INT64_MIN && largest <= SMALLEST_PLAIN_EXPONENT ? largest : 0;
}

static void scale_row(double *row, size_t states, int64_t exponent)
{
    if (exponent >= DBL_MIN_EXP && exponent < DBL_MAX_EXP) {
        double factor = ldexp(1, (int)exponent);
        for (size_t s = 0; s < states; s++)
            row[s] *= factor;
    } else {
        for (size_t s = 0; s < states; s++)
            row[s] = scalbln(row[s], exponent);
    }
}

/*
 * Clients ask for no scaling until they see an underflow, which hmsx never shows them. They sample
 * ancestral states from ratios within a pattern, so those are kept where true values would be 0.
 */
static void apply_exponents(const front_shape *shape, double *partials, const int32_t *exponents)
{
    for (size_t p = 0; p < (size_t)shape->patterns; p++) {
        int64_t shift = pattern_shift(shape, partials, exponents, p);
        for (size_t c = 0; c < (size_t)shape->categories; c++) {
            size_t row = c * shape->patterns + p;
            scale_row(partials + row * shape->states, shape->states, exponents[row] - shift);
        }
    }
}

static bool has_any_value(const front_shape *shape, const double *partials)
{
    for (size_t p = 0; p < (size_t)shape->patterns; p++) {
        if (!isnan(partials[p * shape->states]))
            return true;
    }
    return false;
}

int beagleGetPartials(int instance, int buffer, int scale, double *partials)
{
    FRONT_ENTER(instance);
    if (!check_scale(self, scale))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    const front_shape *shape = &self->shape;
    size_t rows = 0;
    int32_t *exponents = NULL;
    if (scale == BEAGLE_OP_NONE) {
        rows = (size_t)shape->categories * shape->patterns;
        exponents = front_scratch(self, rows, sizeof *exponents);
        if (!exponents)
            return BEAGLE_ERROR_OUT_OF_MEMORY;
    }

    hmsx_status status = hmsx_get_partials(self->handle, buffer, partials,
                                           front_partials_size(shape), exponents, rows);
    /* Partitions switch buffers on their own, so some may never have written this one. */
    if (status == HMSX_ERROR_NOT_FINITE ||
        (status == HMSX_ERROR_UNSET && has_any_value(shape, partials)))
        status = HMSX_OK;
    if (status == HMSX_OK && exponents)
        apply_exponents(shape, partials, exponents);
    return front_result(self, status);
}
