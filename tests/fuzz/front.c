/* Makes a script's call through BEAGLE's API. */
#include "player.h"

#include <libhmsbeagle/beagle.h>
#include <math.h>
#include <string.h>

/* One call, and the arrays that its translation needs. */
typedef struct translation {
    int number;
    const hmsx_config *config;
    const call *made;
    arena arrays;
} translation;

static hmsx_status status_of(int code)
{
    switch (code) {
    case BEAGLE_SUCCESS:
        return HMSX_OK;
    case BEAGLE_ERROR_GENERAL:
        return HMSX_ERROR_UNSET;
    case BEAGLE_ERROR_OUT_OF_MEMORY:
        return HMSX_ERROR_MEMORY;
    case BEAGLE_ERROR_UNINITIALIZED_INSTANCE:
        return HMSX_ERROR_HANDLE;
    case BEAGLE_ERROR_OUT_OF_RANGE:
        return HMSX_ERROR_ARGUMENT;
    case BEAGLE_ERROR_FLOATING_POINT:
        return HMSX_ERROR_NOT_FINITE;
    default:
        return HMSX_ERROR_NO_DEVICE;
    }
}

hmsx_status front_open(player *self, const backend *target)
{
    const hmsx_config *config = &self->script->config;
    long required = BEAGLE_FLAG_EIGEN_COMPLEX | BEAGLE_FLAG_INVEVEC_TRANSPOSED;
    required |= target->precision == HMSX_SINGLE ? BEAGLE_FLAG_PRECISION_SINGLE
                                                 : BEAGLE_FLAG_PRECISION_DOUBLE;
    if (strcmp(target->device, "cpu:0") != 0)
        required |= BEAGLE_FLAG_FRAMEWORK_OPENCL;
    else if (strcmp(target->kernel, "scalar") == 0)
        required |= BEAGLE_FLAG_VECTOR_NONE;
    self->number = beagleCreateInstance(
        config->tip_count, config->buffer_count, 0, config->state_count, config->pattern_count,
        config->model_count, config->matrix_count, config->category_count, 1, NULL, 0,
        BEAGLE_FLAG_THREADING_CPP, required, NULL);
    return self->number >= 0 ? HMSX_OK : status_of(self->number);
}

hmsx_status front_close(player *self)
{
    return status_of(beagleFinalizeInstance(self->number));
}

/* One field of each entry of the list. By partition, BEAGLE's lists run through the partitions. */
static void *gather(translation *self, size_t entry_size, size_t offset, size_t field_size)
{
    const call *made = self->made;
    if (made->list == NULL)
        return NULL;
    size_t groups = made->kind == CALL_EVALUATE && made->indices ? made->index_count : 1;
    size_t each = made->count / groups;
    char *column = arena_take(&self->arrays, made->count, field_size);
    for (size_t k = 0; k < made->count; k++)
        memcpy(column + (k % each * groups + k / each) * field_size,
               (const char *)made->list + k * entry_size + offset, field_size);
    return column;
}

#define COLUMN(type, field)                                                                        \
    gather(self, sizeof(type), offsetof(type, field), sizeof((type){0}.field))

static int set_eigen_system(translation *self)
{
    size_t states = self->config->state_count, square = states * states;
    const double *vectors = self->made->list;
    double *transposed = arena_take(&self->arrays, square, sizeof *transposed);
    for (size_t i = 0; i < square; i++)
        transposed[i % states * states + i / states] = vectors[square + i];
    return beagleSetEigenDecomposition(self->number, self->made->slot, vectors, transposed,
                                       vectors + 2 * square);
}

static int update_matrices(translation *self)
{
    const call *made = self->made;
    const hmsx_matrix_update *updates = made->list;
    if (updates == NULL)
        return beagleUpdateTransitionMatrices(self->number, 0, NULL, NULL, NULL, NULL, 1);
    int *matrices[3], count = 0;
    for (int order = 0; order < 3; order++)
        matrices[order] = memset(arena_take(&self->arrays, made->count, sizeof(int)), -1,
                                 made->count * sizeof(int));
    int *eigens = COLUMN(hmsx_matrix_update, eigen), *rates = COLUMN(hmsx_matrix_update, rates);
    double *lengths = COLUMN(hmsx_matrix_update, length);
    for (size_t k = 0; k < made->count; k++) {
        count += updates[k].order == 0;
        matrices[updates[k].order][count - 1] = updates[k].matrix;
        eigens[count - 1] = eigens[k];
        rates[count - 1] = rates[k];
        lengths[count - 1] = lengths[k];
    }
    if (made->indices != NULL)
        return beagleUpdateTransitionMatricesWithModelCategories(
            self->number, made->indices, matrices[0], matrices[1], matrices[2], lengths, count);
    return beagleUpdateTransitionMatricesWithMultipleModels(
        self->number, eigens, rates, matrices[0], matrices[1], matrices[2], lengths, count);
}

static int combine_matrices(translation *self)
{
    const hmsx_matrix_combination *entries = self->made->list;
    const int *first = COLUMN(hmsx_matrix_combination, first);
    const int *second = COLUMN(hmsx_matrix_combination, second);
    const int *results = COLUMN(hmsx_matrix_combination, result);
    int count = (int)self->made->count;
    if (entries == NULL || entries->kind == HMSX_MATRIX_PRODUCT)
        return beagleConvolveTransitionMatrices(self->number, first, second, results, count);
    if (entries->kind == HMSX_MATRIX_SUM)
        return beagleAddTransitionMatrices(self->number, first, second, results, count);
    return beagleTransposeTransitionMatrices(self->number, first, results, count);
}

static int update_partials(translation *self)
{
    const call *made = self->made;
    bool is_preorder = made->kind == CALL_UPDATE_PREORDER;
    size_t fields = made->indices ? BEAGLE_PARTITION_OP_COUNT : BEAGLE_OP_COUNT;
    int *list = made->list ? arena_take(&self->arrays, made->count * fields, sizeof *list) : NULL;
    for (size_t k = 0; list != NULL && k < made->count; k++) {
        hmsx_operation entry;
        memcpy(&entry, (const char *)made->list + k * sizeof entry, sizeof entry);
        BeagleOperationByPartition operation = {
            entry.destination,  0,
            BEAGLE_OP_NONE,     entry.left,
            entry.left_matrix,  entry.right,
            entry.right_matrix, made->indices ? made->indices[k] : 0,
            BEAGLE_OP_NONE};
        memcpy(list + k * fields, &operation, fields * sizeof *list);
    }
    if (made->indices != NULL)
        return (is_preorder ? beagleUpdatePrePartialsByPartition : beagleUpdatePartialsByPartition)(
            self->number, (const BeagleOperationByPartition *)list, (int)made->count);
    return (is_preorder ? beagleUpdatePrePartials : beagleUpdatePartials)(
        self->number, (const BeagleOperation *)list, (int)made->count, 0);
}

static int evaluate(translation *self, double *values)
{
    const call *made = self->made;
    const hmsx_component *first = made->list;
    int groups = made->indices ? (int)made->index_count : 1, count = (int)made->count / groups;
    const int *buffers = COLUMN(hmsx_component, buffer), *weights = COLUMN(hmsx_component, weights);
    const int *frequencies = COLUMN(hmsx_component, frequencies);
    const int *children = COLUMN(hmsx_component, child), *matrices = COLUMN(hmsx_component, matrix);
    bool is_edge = first != NULL && first->child != HMSX_NONE;
    const int *slopes = is_edge && first->first_derivative != HMSX_NONE
                            ? COLUMN(hmsx_component, first_derivative)
                            : NULL;
    const int *bends = is_edge && first->second_derivative != HMSX_NONE
                           ? COLUMN(hmsx_component, second_derivative)
                           : NULL;
    double *parts[3], sums[3] = {0};
    for (int order = 0; order < 3; order++)
        parts[order] =
            made->indices ? arena_take(&self->arrays, groups, sizeof(double)) : &sums[order];

    int code;
    if (made->indices == NULL && !is_edge)
        code = beagleCalculateRootLogLikelihoods(self->number, buffers, weights, frequencies, NULL,
                                                 count, sums);
    else if (made->indices == NULL)
        code = beagleCalculateEdgeLogLikelihoods(self->number, buffers, children, matrices, slopes,
                                                 bends, weights, frequencies, NULL, count, sums,
                                                 sums + 1, sums + 2);
    else if (!is_edge)
        code = beagleCalculateRootLogLikelihoodsByPartition(self->number, buffers, weights,
                                                            frequencies, NULL, made->indices,
                                                            groups, count, parts[0], sums);
    else
        code = beagleCalculateEdgeLogLikelihoodsByPartition(
            self->number, buffers, children, matrices, slopes, bends, weights, frequencies, NULL,
            made->indices, groups, count, parts[0], sums, parts[1], sums + 1, parts[2], sums + 2);
    for (int k = 0; k < groups; k++)
        for (int order = 0; order < 3; order++)
            *values++ = parts[order][k];
    return code;
}

static int get_logarithms(translation *self, double *values)
{
    const hmsx_config *config = self->config;
    int code = beagleGetPartials(self->number, self->made->index, BEAGLE_OP_NONE, values);
    if (code == BEAGLE_SUCCESS) /* With a scale index, the values are the true ones. */
        code = beagleGetPartials(self->number, self->made->index, 0, values);
    for (int i = 0; i < config->category_count * config->pattern_count * config->state_count; i++)
        values[i] = log(values[i]);
    return code;
}

static int get_site_values(translation *self, double *values)
{
    if (self->made->index == 0)
        return beagleGetSiteLogLikelihoods(self->number, values);
    if (self->made->index == 1)
        return beagleGetSiteDerivatives(self->number, values, NULL);
    double *first = arena_take(&self->arrays, self->config->pattern_count, sizeof *first);
    return beagleGetSiteDerivatives(self->number, first, values);
}

static int edge_derivatives(translation *self, double *values)
{
    const call *made = self->made;
    return beagleCalculateEdgeDerivatives(
        self->number, COLUMN(hmsx_derivative_edge, postorder),
        COLUMN(hmsx_derivative_edge, preorder), COLUMN(hmsx_derivative_edge, matrix), &made->slot,
        (int)made->count, made->in_full ? values + 2 * made->count : NULL, values,
        made->in_full ? values + made->count : NULL);
}

static int cross_products(translation *self, double *values)
{
    size_t square = (size_t)self->config->state_count * self->config->state_count;
    double *sums = arena_take(&self->arrays, square, sizeof *sums);
    int code = beagleCalculateCrossProductDerivative(
        self->number, COLUMN(hmsx_cross_product_edge, postorder),
        COLUMN(hmsx_cross_product_edge, preorder), &self->made->slot, &self->made->slot,
        COLUMN(hmsx_cross_product_edge, length), (int)self->made->count, sums, NULL);
    if (code == BEAGLE_SUCCESS)
        memcpy(values, sums, square * sizeof *sums);
    return code;
}

static int translate(translation *self, double *values)
{
    const call *made = self->made;
    int number = self->number;
    switch (made->kind) {
    case CALL_SET_TIP_STATES:
        return beagleSetTipStates(number, made->index, made->list);
    case CALL_SET_TIP_PARTIALS:
        return beagleSetTipPartials(number, made->index, made->list);
    case CALL_SET_PARTIALS:
        return beagleSetPartials(number, made->index, made->list);
    case CALL_SET_PATTERN_WEIGHTS:
        return beagleSetPatternWeights(number, made->list);
    case CALL_SET_PARTITIONS:
        return beagleSetPatternPartitions(number, made->index, made->list);
    case CALL_SET_EIGEN_SYSTEM:
        return set_eigen_system(self);
    case CALL_SET_FREQUENCIES:
        return beagleSetStateFrequencies(number, made->slot, made->list);
    case CALL_SET_CATEGORY_WEIGHTS:
        return beagleSetCategoryWeights(number, made->slot, made->list);
    case CALL_SET_CATEGORY_RATES:
        return beagleSetCategoryRatesWithIndex(number, made->slot, made->list);
    case CALL_SET_MATRIX:
        return beagleSetTransitionMatrices(number, &made->index, made->list, &made->row_sum, 1);
    case CALL_SET_THREAD_LIMIT:
        return beagleSetCPUThreadCount(number, made->index);
    case CALL_SET_ROOT_PREORDER:
        return beagleSetRootPrePartials(number, &made->index, &made->slot, 1);
    case CALL_UPDATE_MATRICES:
    case CALL_UPDATE_MATRICES_BY_CATEGORY:
        return update_matrices(self);
    case CALL_COMBINE_MATRICES:
        return combine_matrices(self);
    case CALL_UPDATE_PARTIALS:
    case CALL_UPDATE_PREORDER:
        return update_partials(self);
    case CALL_GET_MATRIX:
        return beagleGetTransitionMatrix(number, made->index, values);
    case CALL_GET_PARTIALS:
        return get_logarithms(self, values);
    case CALL_GET_SITE_VALUES:
        return get_site_values(self, values);
    case CALL_EVALUATE:
        return evaluate(self, values);
    case CALL_EDGE_DERIVATIVES:
        return edge_derivatives(self, values);
    case CALL_CROSS_PRODUCTS:
        return cross_products(self, values);
    default:
        return BEAGLE_ERROR_NO_IMPLEMENTATION;
    }
}

hmsx_status front_call(const player *self, const call *made, double *values)
{
    translation work = {self->number, &self->script->config, made, {NULL}};
    int code = translate(&work, values);
    arena_free(&work.arrays);
    return status_of(code);
}
