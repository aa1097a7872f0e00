/* What the library and the tuned plugins all read from a plan. */
#ifndef HMSX_COMMON_MATRIX_STEP_H
#define HMSX_COMMON_MATRIX_STEP_H

#include <hmsx/plugin.h>
#include <math.h>

static inline int32_t slot_of_category(const hmsx_matrix_step *step, size_t category)
{
    return step->category_eigens ? step->category_eigens[category] : step->eigen;
}

/* Category c has those from values + c * step on. */
typedef struct root_frequencies {
    const double *values;
    size_t step;
} root_frequencies;

static inline root_frequencies frequencies_in(const hmsx_models *models, int32_t slot)
{
    return (root_frequencies){models->frequencies[slot].values, models->frequency_steps[slot]};
}

/* What each power of the jumps is multiplied by. */
static inline void weights_of_terms(hmsx_series series, double weights[HMSX_MOST_TERMS])
{
    weights[0] = exp(-series.mean);
    for (int32_t k = 1; k < series.terms; k++)
        weights[k] = weights[k - 1] * (series.mean / k);
}

#endif
