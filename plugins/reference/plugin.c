/* The entry points that libhmsx sees. */
#include "reference.h"

#include <string.h>

static hmsx_status list_devices(const hmsx_host *host, const char *folder,
                                const hmsx_plugin_device **devices, size_t *count)
{
    static const hmsx_plugin_device device = {
        .description = "Plain C in long double, for checking other devices",
        .kernels = "scalar",
        .features = HMSX_DEVICE_DOUBLE | HMSX_DEVICE_ON_REQUEST,
    };

    (void)folder;
    ref_host = host;
    *devices = &device;
    *count = 1;
    return HMSX_OK;
}

static void get_usage(const hmsx_state *state, hmsx_usage *usage)
{
    usage->memory_bytes = state->memory_bytes;
    usage->thread_count = 1;
}

static hmsx_status set_partitions(hmsx_state *state, int32_t partition_count,
                                  const int32_t *partitions)
{
    (void)partition_count;
    memcpy(state->partitions, partitions, state->patterns * sizeof *partitions);
    return HMSX_OK;
}

static hmsx_status run(hmsx_state *state, const hmsx_plan *plan)
{
    hmsx_status status = HMSX_OK;
    for (size_t i = 0; i < plan->matrix_count && status == HMSX_OK; i++)
        status = ref_build_matrix(state, plan->models, &plan->matrices[i]);
    for (size_t i = 0; i < plan->combination_count && status == HMSX_OK; i++)
        status = ref_combine_matrices(state, &plan->combinations[i]);
    for (size_t i = 0; i < plan->partials_count && status == HMSX_OK; i++)
        status = ref_update_partials(state, plan->models, &plan->partials[i]);
    if (status != HMSX_OK)
        return status;

    for (size_t i = 0; i < plan->likelihood_count; i++)
        ref_likelihood(state, plan->models, &plan->likelihoods[i]);
    if (plan->derivatives != NULL)
        ref_edge_derivatives(state, plan->models, plan->derivatives);
    if (plan->cross_products != NULL)
        ref_cross_products(state, plan->models, plan->cross_products);
    if (plan->adjoints != NULL)
        ref_adjoints(state, plan->models, plan->adjoints);
    return HMSX_OK;
}

static hmsx_status get_sites(hmsx_state *state, int32_t order, double *values)
{
    memcpy(values, &state->sites[order * state->patterns], state->patterns * sizeof *values);
    return HMSX_OK;
}

const hmsx_plugin hmsx_plugin_entry = {
    .abi = HMSX_PLUGIN_ABI,
    .sizes = HMSX_SIZES,
    .name = "reference",
    .list_devices = list_devices,
    .check = ref_check,
    .create = ref_create,
    .destroy = ref_destroy,
    .get_usage = get_usage,
    .set_partitions = set_partitions,
    .set_buffer = ref_set_buffer,
    .get_buffer = ref_get_buffer,
    .set_matrix = ref_set_matrix,
    .get_matrix = ref_get_matrix,
    .run = run,
    .get_sites = get_sites,
    .has_full_range = 1,
};
