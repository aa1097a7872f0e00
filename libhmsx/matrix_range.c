#include "matrix_range.h"

#include "common/magnitude.h"

#include <float.h>

spectrum spectrum_of(const hmsx_eigen_system *system, size_t states)
{
    double fastest = largest_magnitude(system->real, states);
    if (system->imaginary)
        fastest = larger_magnitude(fastest, largest_magnitude(system->imaginary, states));
    return (spectrum){fastest, rate_of_decay(system->real, states)};
}

/* The fastest change to the power of the order, times the share that has not died out. */
static double category_magnitude(spectrum eigenvalues, double rate, const hmsx_matrix_step *step)
{
    double magnitude = 1;
    for (int32_t order = 0; order < step->order; order++)
        magnitude *= eigenvalues.fastest * rate;
    if (eigenvalues.decay == 0 || magnitude == 0)
        return magnitude;
    return fmax(magnitude * exp(-eigenvalues.decay * rate * step->length), DBL_MIN);
}

double computed_magnitude(const instance *self, const hmsx_matrix_step *step)
{
    const double *rates = self->models.rates.slots[step->rates].values;
    double largest = 0;
    for (int32_t category = 0; category < self->shape.category_count; category++) {
        int32_t slot = step->category_eigens ? step->category_eigens[category] : step->eigen;
        spectrum eigenvalues = self->models.eigen_records[slot].eigenvalues;
        largest = larger_magnitude(largest, category_magnitude(eigenvalues, rates[category], step));
    }
    return largest;
}
