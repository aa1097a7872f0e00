/* Makes a script's call through hmsx.h. */
#include "player.h"

#include <math.h>

static hmsx_status set_eigen_system(const player *self, const call *made)
{
    size_t states = self->script->config.state_count, square = states * states;
    const double *vectors = made->list, *real = vectors + 2 * square;
    return hmsx_set_eigen_system(self->handle, made->slot, vectors, vectors + square, square, real,
                                 real + states, states);
}

static hmsx_status get_logarithms(const player *self, int32_t buffer, double *values)
{
    const hmsx_config *config = &self->script->config;
    size_t states = config->state_count;
    size_t rows = (size_t)config->category_count * config->pattern_count;
    int32_t *exponents = NEW_ARRAY(int32_t, rows);
    hmsx_status status =
        hmsx_get_partials(self->handle, buffer, values, rows * states, exponents, rows);
    for (size_t row = 0; row < rows; row++)
        for (size_t s = 0; s < states; s++, values++)
            *values = log(*values) + exponents[row] * M_LN2;
    free(exponents);
    return status;
}

static hmsx_status query(const player *self, const call *made, double *values)
{
    hmsx_instance handle = self->handle;
    const hmsx_config *config = &self->script->config;
    size_t square = (size_t)config->state_count * config->state_count, count = made->count;
    switch (made->kind) {
    case CALL_GET_MATRIX:
        return hmsx_get_matrix(handle, made->index, values, config->category_count * square);
    case CALL_GET_PARTIALS:
        return get_logarithms(self, made->index, values);
    case CALL_GET_SITE_VALUES:
        return hmsx_get_site_values(handle, made->index, values, config->pattern_count);
    case CALL_EVALUATE:
        if (made->indices == NULL)
            return hmsx_evaluate(handle, made->list, count, (hmsx_result *)values);
        return hmsx_evaluate_by_partition(handle, made->indices, made->index_count, made->list,
                                          count, (hmsx_result *)values);
    case CALL_EDGE_DERIVATIVES:
        return hmsx_edge_derivatives(
            handle, made->slot, made->list, count, values, made->in_full ? values + count : NULL,
            made->in_full ? values + 2 * count : NULL, count * config->pattern_count);
    case CALL_CROSS_PRODUCTS:
        return hmsx_cross_products(handle, made->slot, made->slot, made->list, count, values,
                                   square);
    case CALL_TREE_LOG_LIKELIHOOD:
        return hmsx_tree_log_likelihood(handle, made->slot, made->list, made->lengths, count,
                                        values);
    default:
        return hmsx_tree_gradient(handle, made->slot, made->list, made->lengths, count, values,
                                  values + 1);
    }
}

hmsx_status native_call(const player *self, const call *made, double *values)
{
    hmsx_instance handle = self->handle;
    const void *list = made->list;
    size_t count = made->count;
    switch (made->kind) {
    case CALL_SET_TIP_STATES:
        return hmsx_set_tip_states(handle, made->index, list, count);
    case CALL_SET_TIP_PARTIALS:
        return hmsx_set_tip_partials(handle, made->index, list, count);
    case CALL_SET_PARTIALS:
        return hmsx_set_partials(handle, made->index, list, count);
    case CALL_SET_PATTERN_WEIGHTS:
        return hmsx_set_pattern_weights(handle, list, count);
    case CALL_SET_PARTITIONS:
        return hmsx_set_pattern_partitions(handle, made->index, list, count);
    case CALL_SET_EIGEN_SYSTEM:
        return set_eigen_system(self, made);
    case CALL_SET_FREQUENCIES:
        return hmsx_set_frequencies(handle, made->slot, list, count);
    case CALL_SET_CATEGORY_WEIGHTS:
        return hmsx_set_category_weights(handle, made->slot, list, count);
    case CALL_SET_CATEGORY_RATES:
        return hmsx_set_category_rates(handle, made->slot, list, count);
    case CALL_SET_MATRIX:
        return hmsx_set_matrix(handle, made->index, list, count, made->row_sum);
    case CALL_SET_THREAD_LIMIT:
        return hmsx_set_thread_limit(handle, made->index);
    case CALL_SET_ROOT_PREORDER:
        return hmsx_set_root_preorder(handle, made->index, made->slot);
    case CALL_UPDATE_MATRICES:
        return hmsx_update_matrices(handle, list, count);
    case CALL_UPDATE_MATRICES_BY_CATEGORY:
        return hmsx_update_matrices_by_category(handle, made->indices, made->index_count, list,
                                                count);
    case CALL_COMBINE_MATRICES:
        return hmsx_combine_matrices(handle, list, count);
    case CALL_UPDATE_PARTIALS:
        return made->indices ? hmsx_update_partials_by_partition(handle, list, made->indices, count)
                             : hmsx_update_partials(handle, list, count);
    case CALL_UPDATE_PREORDER:
        return made->indices ? hmsx_update_preorder_by_partition(handle, list, made->indices, count)
                             : hmsx_update_preorder(handle, list, count);
    default:
        return query(self, made, values);
    }
}
