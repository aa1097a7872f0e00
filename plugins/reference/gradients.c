/* Gradients from a node's pre-order and post-order partials. */
#include "reference.h"
#include "scaled.h"

/** The sum over c of weights[c] (pre . D post), or without D if `matrix_index` is HMSX_NONE. */
static scaled join(hmsx_state *state, const double *weights, int32_t preorder, int32_t matrix_index,
                   int32_t postorder, size_t pattern)
{
    long double *pre = state->first_row;
    long double *post = state->second_row;
    scaled sum = {0};

    for (size_t c = 0; c < state->categories; c++) {
        int64_t exponent = ref_read_row(state, preorder, c, pattern, pre);
        if (matrix_index == HMSX_NONE)
            exponent += ref_read_row(state, postorder, c, pattern, post);
        else
            exponent += ref_read_across(state, matrix_index, postorder, c, pattern, post);
        scaled_add(&sum, weights[c] * dot(pre, post, state->states), exponent);
    }
    return sum;
}

void ref_edge_derivatives(hmsx_state *state, const hmsx_models *models,
                          const hmsx_derivative_query *query)
{
    const double *weights = models->category_weights[query->weights].values;

    for (size_t e = 0; e < query->edge_count; e++) {
        const hmsx_derivative_edge *edge = &query->edges[e];
        long double sum = 0;
        long double sum_of_squares = 0;

        for (size_t p = 0; p < state->patterns; p++) {
            scaled slope = join(state, weights, edge->preorder, edge->matrix, edge->postorder, p);
            scaled likelihood = join(state, weights, edge->preorder, HMSX_NONE, edge->postorder, p);
            long double derivative = scaled_ratio(slope, likelihood);
            if (query->by_pattern != NULL)
                query->by_pattern[e * state->patterns + p] = (double)derivative;

            double pattern_weight = models->pattern_weights.values[p];
            if (pattern_weight != 0) {
                sum += pattern_weight * derivative;
                sum_of_squares += pattern_weight * derivative * derivative;
            }
        }
        if (query->sums != NULL)
            query->sums[e] = (double)sum;
        if (query->squares != NULL)
            query->squares[e] = (double)sum_of_squares;
    }
}

static void add_cross_products(hmsx_state *state, const hmsx_models *models,
                               const hmsx_cross_product_query *query,
                               const hmsx_cross_product_edge *edge, size_t pattern,
                               long double *table)
{
    size_t states = state->states;
    const double *weights = models->category_weights[query->weights].values;
    const double *rates = models->category_rates[query->rates].values;
    long double pattern_weight = models->pattern_weights.values[pattern];
    scaled likelihood = join(state, weights, edge->preorder, HMSX_NONE, edge->postorder, pattern);
    long double *pre = state->first_row;
    long double *post = state->second_row;

    for (size_t c = 0; c < state->categories; c++) {
        int64_t exponent = ref_read_row(state, edge->preorder, c, pattern, pre) +
                           ref_read_row(state, edge->postorder, c, pattern, post);
        scaled numerator = {pattern_weight * weights[c] * rates[c] * edge->length, exponent};
        long double factor = scaled_ratio(numerator, likelihood);

        for (size_t i = 0; i < states; i++) {
            for (size_t j = 0; j < states; j++) {
                /* A row of zeros has the exponent 0, so its factor may be infinite. */
                if (pre[i] * post[j] != 0 || likelihood.value == 0)
                    table[i * states + j] += factor * pre[i] * post[j];
            }
        }
    }
}

void ref_cross_products(hmsx_state *state, const hmsx_models *models,
                        const hmsx_cross_product_query *query)
{
    size_t entries = state->states * state->states;
    long double *table = state->square;
    for (size_t i = 0; i < entries; i++)
        table[i] = 0;

    for (size_t e = 0; e < query->edge_count; e++)
        for (size_t p = 0; p < state->patterns; p++)
            if (models->pattern_weights.values[p] != 0)
                add_cross_products(state, models, query, &query->edges[e], p, table);

    for (size_t i = 0; i < entries; i++)
        query->table[i] = (double)table[i];
}
