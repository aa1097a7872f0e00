/* Running a plan. Only a query waits for the device. */
#include "gradients.h"
#include "matrices.h"
#include "transfers.h"
#include "walk.h"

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

static hmsx_status run_plan(hmsx_state *state, const hmsx_plan *plan)
{
    TRY(update_pattern_weights(state, &plan->models->pattern_weights));
    TRY(matrices_update(state, plan));
    TRY(walk_run(state, plan));
    if (plan->derivatives != NULL)
        TRY(gradients_by_edge(state, plan->models, plan->derivatives));
    if (plan->cross_products != NULL)
        TRY(gradients_cross_products(state, plan->models, plan->cross_products));
    return HMSX_OK;
}

hmsx_status gpu_run(hmsx_state *state, const hmsx_plan *plan)
{
    RETURN_ENTERED(state, run_plan(state, plan));
}
