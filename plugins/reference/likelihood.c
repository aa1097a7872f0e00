/* Log-likelihoods at roots and across edges, with their derivatives by the edge's length. */
#include "reference.h"

/** Adds a component's likelihood at one pattern, or its derivative of the given order. */
static void add_component(hmsx_state *state, const hmsx_models *models,
                          const hmsx_component *component, int32_t order, size_t pattern,
                          scaled *sum)
{
    const int32_t matrices[SITE_ORDERS] = {component->matrix, component->first_derivative,
                                           component->second_derivative};
    const double *weights = models->category_weights[component->weights].values;
    const double *frequencies = models->frequencies[component->frequencies].values;
    const size_t step = models->frequency_steps[component->frequencies];
    scaled *row = state->first_row, *child = state->second_row;

    for (size_t c = 0; c < state->categories; c++) {
        ref_read_row(state, component->buffer, c, pattern, row);
        if (component->child != HMSX_NONE) {
            ref_read_across(state, matrices[order], component->child, c, pattern, child);
            for (size_t i = 0; i < state->states; i++)
                row[i] = times(row[i], child[i]);
        }
        scaled value = {0, 0};
        for (size_t i = 0; i < state->states; i++)
            add_product(&value, scaled_from(frequencies[c * step + i]), row[i]);
        add_product(sum, scaled_from(weights[c]), tidy(value));
    }
}

static scaled mixture(hmsx_state *state, const hmsx_models *models,
                      const hmsx_likelihood_query *query, int32_t order, size_t pattern)
{
    scaled sum = {0, 0};
    for (size_t m = 0; m < query->component_count; m++)
        add_component(state, models, &query->components[m], order, pattern, &sum);
    return tidy(sum);
}

void ref_likelihood(hmsx_state *state, const hmsx_models *models,
                    const hmsx_likelihood_query *query)
{
    long double totals[SITE_ORDERS] = {0};

    for (size_t p = 0; p < state->patterns; p++) {
        if (state->partitions[p] != query->partition)
            continue;

        /* log L, (log L)' = L' / L and (log L)'' = L'' / L - (L' / L)^2. */
        scaled likelihood = mixture(state, models, query, 0, p);
        long double site[SITE_ORDERS] = {scaled_log(likelihood)};
        if (query->order >= 1)
            site[1] = unscaled(over(mixture(state, models, query, 1, p), likelihood));
        if (query->order >= 2)
            site[2] =
                unscaled(over(mixture(state, models, query, 2, p), likelihood)) - site[1] * site[1];

        double weight = models->pattern_weights.values[p];
        for (size_t order = 0; order < SITE_ORDERS; order++) {
            state->sites[order * state->patterns + p] = (double)site[order];
            if (weight != 0) /* The pattern may be impossible, and 0 times infinity is NaN. */
                totals[order] += weight * site[order];
        }
    }
    *query->result = (hmsx_result){(double)totals[0], (double)totals[1], (double)totals[2]};
}
