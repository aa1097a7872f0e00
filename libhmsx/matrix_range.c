#include "matrix_range.h"

#include "common/magnitude.h"

static double fastest_change(const hmsx_eigen_system *system, size_t states)
{
    double fastest = largest_magnitude(system->real, states);
    if (system->imaginary)
        fastest = larger_magnitude(fastest, largest_magnitude(system->imaginary, states));
    return fastest;
}

double derivative_magnitude(const instance *self, const hmsx_matrix_step *step)
{
    const double *rates = self->models.rates.slots[step->rates].values;
    double fastest = 0;
    for (int32_t category = 0; category < self->shape.category_count; category++) {
        int32_t slot = step->category_eigens ? step->category_eigens[category] : step->eigen;
        double change = fastest_change(&self->models.eigens[slot], self->shape.state_count);
        fastest = larger_magnitude(fastest, change * rates[category]);
    }
    return step->order == 1 ? fastest : fastest * fastest;
}
