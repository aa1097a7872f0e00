/* Running a plan. Only a query waits for the device. */
#include "common/magnitude.h"
#include "common/matrix_step.h"
#include "gradients.h"
#include "plugins/gpu/lean/lean.h"
#include "plugins/gpu/matrices/matrices.h"
#include "plugins/gpu/walk/walk.h"
#include "transfers.h"

#include <math.h>

static hmsx_status update_pattern_weights(hmsx_state *state, const hmsx_vector *weights)
{
    const layout *sizes = &state->layout;
    if (weights->version == 0 || weights->version == state->pattern_weights_version)
        return HMSX_OK;
    state->pattern_weights_version = weights->version;
    for (size_t p = 0; p < sizes->frame.patterns; p++)
        put_number(state->scratch, sizes->wide_bytes, p, weights->values[p]);
    return transfer_in(state, MEMORY_STORE, sizes->frame.weights_at, state->scratch,
                       sizes->frame.patterns * sizes->wide_bytes);
}

/* As mantissas and their common exponent, so that floats can hold them. */
static void put_frequencies(const double *values, size_t states, size_t wide_bytes, char *target)
{
    int exponent;
    frexp(largest_magnitude(values, states), &exponent);
    for (size_t i = 0; i < states; i++)
        put_number(target, wide_bytes, i, times_power_of_two(values[i], -exponent));
    put_number(target, wide_bytes, states, exponent);
}

static hmsx_status update_frequencies(hmsx_state *state, const hmsx_models *models, int32_t slot)
{
    if (models->frequencies[slot].version == state->models[slot].frequencies_version)
        return HMSX_OK;
    state->models[slot].frequencies_version = models->frequencies[slot].version;

    const layout *sizes = &state->layout;
    const size_t states = sizes->frame.states, bytes = (states + 1) * sizes->wide_bytes;
    const size_t categories = sizes->frame.categories;
    const root_frequencies given = frequencies_in(models, slot);
    for (size_t c = 0; c < categories; c++)
        put_frequencies(given.values + c * given.step, states, sizes->wide_bytes,
                        state->scratch + c * bytes);
    return transfer_in(state, MEMORY_STORE, sizes->frame.frequencies_at + slot * categories * bytes,
                       state->scratch, categories * bytes);
}

/* These seldom change, so they stay on the device and keep messages short. */
static hmsx_status update_vectors(hmsx_state *state, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->partials_count; k++)
        if (plan->partials[k].kind == HMSX_STEP_ROOT_PREORDER)
            TRY(update_frequencies(state, plan->models, plan->partials[k].first));
    for (size_t k = 0; k < plan->likelihood_count; k++) {
        const hmsx_likelihood_query *query = &plan->likelihoods[k];
        for (size_t m = 0; m < query->component_count; m++)
            TRY(update_frequencies(state, plan->models, query->components[m].frequencies));
    }
    return update_pattern_weights(state, &plan->models->pattern_weights);
}

static hmsx_status run_plan(hmsx_state *state, const hmsx_plan *plan)
{
    TRY(update_vectors(state, plan));
    TRY(lean_prepare_plan(state, plan));
    TRY(matrices_update(state, plan));
    TRY(state->layout.is_lean ? lean_walk(state, plan) : walk_run(state, plan));
    if (plan->derivatives != NULL)
        TRY(gradients_by_edge(state, plan->models, plan->derivatives));
    if (plan->cross_products != NULL)
        TRY(gradients_cross_products(state, plan->models, plan->cross_products));
    if (plan->adjoints != NULL)
        TRY(gradients_adjoints(state, plan->models, plan->adjoints));
    return HMSX_OK;
}

hmsx_status gpu_run(hmsx_state *state, const hmsx_plan *plan)
{
    RETURN_ENTERED(state, run_plan(state, plan));
}

static hmsx_status set_matrix(hmsx_state *state, int32_t matrix, const double *values,
                              double row_sum)
{
    TRY(lean_prepare_matrix(state, matrix));
    return matrices_give(state, matrix, values, row_sum);
}

hmsx_status gpu_set_matrix(hmsx_state *state, int32_t matrix, const double *values, double row_sum)
{
    RETURN_ENTERED(state, set_matrix(state, matrix, values, row_sum));
}
