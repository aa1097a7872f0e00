#include "likelihood.h"

#include "failure.h"

#include <stdlib.h>

enum { MODEL_SLOT = 0 };

static void require(hmsx_status status)
{
    if (status != HMSX_OK)
        fail(EXIT_CANNOT_RUN, "%s", hmsx_last_error());
}

static void load_patterns(hmsx_instance instance, const struct alignment *alignment,
                          const struct patterns *patterns)
{
    size_t count = (size_t)patterns->count;
    int32_t *states = allocate(count, sizeof *states);
    for (int tip = 0; tip < alignment->taxon_count; tip++) {
        for (size_t pattern = 0; pattern < count; pattern++)
            states[pattern] = alignment_column(alignment, patterns->first_sites[pattern])[tip];
        require(hmsx_set_tip_states(instance, tip, states, count));
    }
    free(states);
    require(hmsx_set_pattern_weights(instance, patterns->weights, count));
}

static void load_model(hmsx_instance instance, const struct model *model)
{
    size_t states = (size_t)model->state_count;
    size_t categories = (size_t)model->category_count;
    require(hmsx_set_eigen_system(instance, MODEL_SLOT, model->eigenvectors,
                                  model->inverse_eigenvectors, states * states, model->eigenvalues,
                                  NULL, states));
    require(hmsx_set_frequencies(instance, MODEL_SLOT, model->frequencies, states));
    require(hmsx_set_category_rates(instance, MODEL_SLOT, model->category_rates, categories));
    require(hmsx_set_category_weights(instance, MODEL_SLOT, model->category_weights, categories));
}

struct likelihood likelihood_create(const struct problem *problem, const struct setup *setup)
{
    const struct tree *tree = &problem->tree;
    hmsx_config config = {
        .size = sizeof config,
        .tip_count = tree->tip_count,
        .state_count = problem->model.state_count,
        .pattern_count = problem->patterns.count,
        .category_count = problem->model.category_count,
        .buffer_count = tree->node_count,
        .matrix_count = tree->node_count,
        .thread_limit = setup->thread_limit,
        .precision = setup->precision,
        .device = setup->device,
    };
    struct likelihood likelihood = {
        .tree = tree,
        .scaled_lengths = allocate((size_t)tree->node_count, sizeof(double)),
    };
    require(hmsx_create(&config, &likelihood.instance));
    load_patterns(likelihood.instance, &problem->alignment, &problem->patterns);
    load_model(likelihood.instance, &problem->model);
    return likelihood;
}

void likelihood_free(struct likelihood *likelihood)
{
    require(hmsx_destroy(likelihood->instance));
    free(likelihood->scaled_lengths);
}

double likelihood_evaluate(struct likelihood *likelihood, double scale)
{
    const struct tree *tree = likelihood->tree;
    for (int node = 0; node < tree->node_count; node++)
        likelihood->scaled_lengths[node] = scale * tree->lengths[node];

    double log_likelihood;
    require(hmsx_tree_log_likelihood(likelihood->instance, MODEL_SLOT, tree->parents,
                                     likelihood->scaled_lengths, (size_t)tree->node_count,
                                     &log_likelihood));
    return log_likelihood;
}

hmsx_details likelihood_details(const struct likelihood *likelihood)
{
    hmsx_details details = {.size = sizeof details};
    require(hmsx_get_details(likelihood->instance, &details));
    return details;
}
