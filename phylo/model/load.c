#include "load.h"

#include "common/try.h"

#include <stdlib.h>
#include <string.h>

hmsx_status model_load_eigen_system(const struct model *self, hmsx_instance instance, int32_t slot)
{
    size_t states = self->states;
    return hmsx_set_eigen_system(instance, slot, self->vectors, self->inverse, states * states,
                                 self->real, self->imaginary, states);
}

static hmsx_status load_profiles(const struct model *self, hmsx_instance instance, int32_t slot)
{
    const size_t states = self->states;
    for (int32_t profile = 0; profile < self->profile_count; profile++)
        TRY(hmsx_set_rate_matrix(instance, slot + profile, self->profiles[profile].rate_matrix,
                                 states * states));

    double *frequencies = calloc(self->categories, states * sizeof *frequencies);
    if (frequencies == NULL)
        return HMSX_ERROR_MEMORY;
    for (int32_t category = 0; category < self->categories; category++)
        memcpy(frequencies + category * states,
               self->profiles[profile_of_category(self, category)].frequencies,
               states * sizeof *frequencies);
    const hmsx_status status =
        hmsx_set_category_frequencies(instance, slot, frequencies, self->categories * states);
    free(frequencies);
    return status;
}

static hmsx_status load_process(const struct model *self, hmsx_instance instance, int32_t slot)
{
    TRY(model_load_eigen_system(self, instance, slot));
    return hmsx_set_frequencies(instance, slot, self->frequencies, self->states);
}

hmsx_status model_load(const struct model *self, hmsx_instance instance, int32_t slot)
{
    hmsx_status status = self->profile_count > 0 ? load_profiles(self, instance, slot)
                                                 : load_process(self, instance, slot);
    if (status == HMSX_OK)
        status = hmsx_set_category_rates(instance, slot, self->rates, self->categories);
    if (status == HMSX_OK)
        status = hmsx_set_category_weights(instance, slot, self->weights, self->categories);
    return status;
}
