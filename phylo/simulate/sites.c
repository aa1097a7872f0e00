#include "sites.h"

#include "phylo/memory.h"

/* Draws each substitution in turn, which needs no transition matrix. */
static int32_t evolve(rng *random, waiting_time *wait, const struct model *model, int32_t state,
                      double time)
{
    /* After this long the state is forgotten, and drawing each step would only take time. */
    if (time > 1000)
        return rng_choose(random, model->frequencies, model->states, 1);
    for (;;) {
        const double *rates = model->rate_matrix + (size_t)state * (size_t)model->states;
        double leaving_rate = -rates[state];
        time -= wait(random) / leaving_rate;
        if (time < 0 || leaving_rate <= 0)
            return state;
        state = rng_choose(random, rates, model->states, leaving_rate);
    }
}

void simulate_site(rng *random, waiting_time *wait, const struct model *model,
                   const struct tree *tree, int32_t *states)
{
    int32_t category = rng_choose(random, model->weights, model->categories, 1);
    double rate = model->rates[category];
    if (model->profile_count > 0)
        model = &model->profiles[profile_of_category(model, category)];
    states[tree->root] = rng_choose(random, model->frequencies, model->states, 1);
    for (int32_t node = tree->root - 1; node >= 0; node--)
        states[node] =
            evolve(random, wait, model, states[tree->parents[node]], rate * tree->lengths[node]);
}

bool simulate_alignment(rng *random, const struct model *model, const struct tree *tree,
                        int site_count, struct alignment *alignment, struct phylo_error *error)
{
    int32_t *states;
    if (!ALLOCATE(states, tree->node_count, error) ||
        !alignment_create(tree->tip_count, site_count, model->states, alignment, error)) {
        free(states);
        return false;
    }
    for (int site = 0; site < site_count; site++) {
        simulate_site(random, rng_exponential, model, tree, states);
        uint16_t *column = alignment_column(alignment, site);
        for (int tip = 0; tip < tree->tip_count; tip++)
            column[tip] = (uint16_t)states[tip];
    }
    free(states);
    return true;
}

bool simulate_noise(rng *random, int state_count, int taxon_count, int site_count,
                    struct alignment *alignment, struct phylo_error *error)
{
    if (!alignment_create(taxon_count, site_count, state_count, alignment, error))
        return false;
    for (size_t i = 0; i < (size_t)taxon_count * (size_t)site_count; i++)
        alignment->states[i] = (uint16_t)rng_uniform_below(random, state_count);
    return true;
}
