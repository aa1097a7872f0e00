#include "model.h"

#include "phylo/memory.h"

bool model_create(int32_t states, int32_t categories, struct model *model,
                  struct phylo_error *error)
{
    size_t entries = (size_t)states * (size_t)states;
    *model = (struct model){.states = states, .categories = categories};
    if (ALLOCATE(model->rate_matrix, entries, error) && ALLOCATE(model->vectors, entries, error) &&
        ALLOCATE(model->inverse, entries, error) && ALLOCATE(model->real, states, error) &&
        ALLOCATE(model->frequencies, states, error) && ALLOCATE(model->rates, categories, error) &&
        ALLOCATE(model->weights, categories, error))
        return true;
    model_free(model);
    return false;
}

static void free_arrays(struct model *model)
{
    free(model->rate_matrix);
    free(model->vectors);
    free(model->inverse);
    free(model->real);
    free(model->imaginary);
    free(model->frequencies);
    free(model->rates);
    free(model->weights);
    *model = (struct model){0};
}

void model_free(struct model *model)
{
    for (int32_t profile = 0; profile < model->profile_count; profile++)
        free_arrays(&model->profiles[profile]);
    free(model->profiles);
    free_arrays(model);
}
