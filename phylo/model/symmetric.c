/* Householder's reflections make the matrix tridiagonal, and shifted QR steps diagonal. */
#include "symmetric.h"

#include "phylo/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Throughout, the work in hand equals basis x the given matrix x basis, transposed. */
typedef struct solver {
    size_t size;
    double *matrix, *basis;
    double *diagonal, *beside; /* beside[k] joins k and k + 1. */
    double *mirror, *spare;
} solver;

static double dot(const double *one, const double *other, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += one[i] * other[i];
    return sum;
}

/* ---- Reflections, I - mirror x mirror, transposed, on the rows from `first` on ---- */

static void reflect_matrix(const solver *self, size_t first)
{
    const size_t n = self->size;
    const double *mirror = self->mirror;
    double *image = self->spare;
    for (size_t i = first; i < n; i++)
        image[i] = dot(self->matrix + i * n, mirror, first, n);
    const double along = dot(image, mirror, first, n) / 2;
    for (size_t i = first; i < n; i++)
        image[i] -= along * mirror[i];
    for (size_t i = first; i < n; i++)
        for (size_t j = first; j < n; j++)
            self->matrix[i * n + j] -= mirror[i] * image[j] + image[i] * mirror[j];
}

static void reflect_basis(const solver *self, size_t first)
{
    const size_t n = self->size;
    double *along = memset(self->spare, 0, n * sizeof *along);
    for (size_t i = first; i < n; i++)
        for (size_t j = 0; j < n; j++)
            along[j] += self->mirror[i] * self->basis[i * n + j];
    for (size_t i = first; i < n; i++)
        for (size_t j = 0; j < n; j++)
            self->basis[i * n + j] -= self->mirror[i] * along[j];
}

/* Leaves row k with nothing past its neighbour. */
static void clear_row(const solver *self, size_t k, double negligible)
{
    const size_t n = self->size, first = k + 1;
    const double *row = self->matrix + k * n;
    self->beside[k] = row[first];
    if (sqrt(dot(row, row, first + 1, n)) <= negligible)
        return;

    const double length = copysign(sqrt(dot(row, row, first, n)), row[first]);
    const double scale = 1 / sqrt(length * (length + row[first]));
    for (size_t i = first; i < n; i++)
        self->mirror[i] = scale * (row[i] + (i == first ? length : 0));
    self->beside[k] = -length;
    reflect_matrix(self, first);
    reflect_basis(self, first);
}

/* ---- Rotations ---- */

static void rotate(const solver *self, size_t k, double cosine, double sine)
{
    const double upper = self->diagonal[k], lower = self->diagonal[k + 1], joint = self->beside[k];
    const double moved = sine * (sine * (lower - upper) + 2 * cosine * joint);
    self->diagonal[k] = upper + moved;
    self->diagonal[k + 1] = lower - moved;
    self->beside[k] = cosine * sine * (lower - upper) + (cosine * cosine - sine * sine) * joint;

    double *one = self->basis + k * self->size, *other = one + self->size;
    for (size_t j = 0; j < self->size; j++) {
        const double former = one[j];
        one[j] = cosine * former + sine * other[j];
        other[j] = cosine * other[j] - sine * former;
    }
}

/* With Wilkinson's shift. Each rotation moves the one stray entry a row down. */
static void take_qr_step(const solver *self, size_t first, size_t last)
{
    const double half_gap = (self->diagonal[last - 1] - self->diagonal[last]) / 2;
    const double joint = self->beside[last - 1];
    const double shift = self->diagonal[last] -
                         joint * joint / (half_gap + copysign(hypot(half_gap, joint), half_gap));
    double kept = self->diagonal[first] - shift, stray = self->beside[first];
    for (size_t k = first; k < last; k++) {
        const double length = hypot(kept, stray);
        const double cosine = length > 0 ? kept / length : 1,
                     sine = length > 0 ? stray / length : 0;
        if (k > first)
            self->beside[k - 1] = length;
        rotate(self, k, cosine, sine);
        kept = self->beside[k];
        stray = sine * self->beside[k + 1];
        self->beside[k + 1] *= cosine;
    }
}

/* Between equal eigenvalues, a joint below their rounding can shrink no further. */
static bool is_split(const solver *self, size_t k, double negligible)
{
    const double rounding = DBL_EPSILON * (fabs(self->diagonal[k]) + fabs(self->diagonal[k + 1]));
    return fabs(self->beside[k]) <= fmax(negligible, rounding);
}

static bool diagonalise(const solver *self, double negligible)
{
    enum { MOST_STEPS_FOR_EACH = 40 };
    size_t steps_left = MOST_STEPS_FOR_EACH * self->size;
    for (size_t last = self->size - 1; last > 0 && steps_left > 0; steps_left--) {
        size_t first = last;
        while (first > 0 && !is_split(self, first - 1, negligible))
            first--;
        if (first == last)
            last--;
        else
            take_qr_step(self, first, last);
    }
    return steps_left > 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the solver writes to it.
bool decompose_symmetric(size_t size, double *matrix, double *values, double *basis,
                         struct phylo_error *error)
{
    double *vectors;
    if (!ALLOCATE(vectors, 3 * size, error))
        return false;
    const solver self = {size, matrix, basis, values, vectors, vectors + size, vectors + 2 * size};
    double largest = 0;
    for (size_t at = 0; at < size * size; at++) {
        basis[at] = at % (size + 1) == 0;
        largest = fmax(largest, fabs(matrix[at]));
    }

    const double negligible = largest * DBL_EPSILON / 8;
    for (size_t k = 0; k < size; k++) {
        values[k] = matrix[k * size + k];
        if (k + 1 < size)
            clear_row(&self, k, negligible);
    }
    const bool has_converged = diagonalise(&self, negligible);
    free(vectors);
    return has_converged ||
           phylo_fail(error, PHYLO_CANNOT_COMPUTE, "the rate matrix could not be decomposed");
}
