/*
 * How small a matrix may be. Devices hold matrices unscaled, so past these limits their entries, or
 * the product of two edges, would underflow unseen. Overflow needs no limit: it shows in the
 * result.
 */
#ifndef HMSX_MATRIX_RANGE_H
#define HMSX_MATRIX_RANGE_H

#include "instance.h"

static inline taint range_taint(double magnitude, double least, int32_t matrix)
{
    if (__builtin_expect(magnitude >= least || magnitude == 0, 1))
        return 0;
    return make_taint(TAINT_SMALL_MATRIX, matrix);
}

/* For any use of a matrix of this magnitude. */
static inline taint holding_taint(const instance *self, double magnitude, int32_t matrix)
{
    return range_taint(magnitude, self->shape.precision == HMSX_SINGLE ? 1e-30 : 1e-250, matrix);
}

/* What spoils a matrix for an operation on partials, where it meets a second one. */
static inline taint operation_taint(const instance *self, int32_t matrix)
{
    const matrix_record *held = &self->matrices[matrix];
    double least = self->shape.precision == HMSX_SINGLE ? 1e-10 : 1e-100;
    return held->use.cause ? held->use.cause : range_taint(held->magnitude, least, matrix);
}

spectrum spectrum_of(const hmsx_eigen_system *system, size_t states);

/* Ordinary probabilities, which are nearly all matrices, have the magnitude 1. */
static inline bool may_be_small(const instance *self, const hmsx_matrix_step *step)
{
    return step->order > 0 || step->category_eigens ||
           self->models.eigen_records[step->eigen].eigenvalues.decay > 0;
}

/* An estimate for a step whose slots are not tainted. */
double computed_magnitude(const instance *self, const hmsx_matrix_step *step);

#endif
