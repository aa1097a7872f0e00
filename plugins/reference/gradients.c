/* Gradients from a node's pre-order and post-order partials. */
#include "reference.h"

/** The sum over c of weights[c] (pre . D post), or without D if `matrix_index` is HMSX_NONE. */
static scaled join(hmsx_state *state, const double *weights, int32_t preorder, int32_t matrix_index,
                   int32_t postorder, size_t pattern)
{
    scaled *pre = state->first_row, *post = state->second_row;
    scaled sum = {0, 0};

    for (size_t c = 0; c < state->categories; c++) {
        ref_read_row(state, preorder, c, pattern, pre);
        if (matrix_index == HMSX_NONE)
            ref_read_row(state, postorder, c, pattern, post);
        else
            ref_read_across(state, matrix_index, postorder, c, pattern, post);
        add_product(&sum, scaled_from(weights[c]), dot(pre, post, 1, state->states));
    }
    return tidy(sum);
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
            long double derivative = unscaled(over(slope, likelihood));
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
                               const hmsx_cross_product_edge *edge, size_t pattern, scaled *table)
{
    size_t states = state->states;
    const double *weights = models->category_weights[query->weights].values;
    const double *rates = models->category_rates[query->rates].values;
    scaled likelihood = join(state, weights, edge->preorder, HMSX_NONE, edge->postorder, pattern);
    scaled weight = scaled_from(models->pattern_weights.values[pattern]);
    scaled share = over(times(weight, scaled_from(edge->length)), likelihood);
    scaled *pre = state->first_row, *post = state->second_row;

    for (size_t c = 0; c < state->categories; c++) {
        ref_read_row(state, edge->preorder, c, pattern, pre);
        ref_read_row(state, edge->postorder, c, pattern, post);
        scaled factor = times(share, times(scaled_from(weights[c]), scaled_from(rates[c])));
        for (size_t i = 0; i < states; i++) {
            scaled above = times(factor, pre[i]);
            for (size_t j = 0; j < states; j++)
                add_product(&table[i * states + j], above, post[j]);
        }
    }
}

void ref_cross_products(hmsx_state *state, const hmsx_models *models,
                        const hmsx_cross_product_query *query)
{
    size_t entries = state->states * state->states;
    scaled *table = state->square;
    for (size_t i = 0; i < entries; i++)
        table[i] = scaled_from(0);

    for (size_t e = 0; e < query->edge_count; e++)
        for (size_t p = 0; p < state->patterns; p++)
            if (models->pattern_weights.values[p] != 0)
                add_cross_products(state, models, query, &query->edges[e], p, table);

    for (size_t i = 0; i < entries; i++)
        query->table[i] = (double)unscaled(tidy(table[i]));
}

/** Adds one pattern to a category's table. `edge` is NULL for the root, whose `width` is 1. */
static void add_adjoints(hmsx_state *state, const hmsx_adjoint_query *query,
                         const hmsx_adjoint_edge *edge, size_t width, size_t c, size_t pattern)
{
    scaled *above = state->first_row, *row = state->second_row;
    above[0] = state->shares[pattern];
    if (edge != NULL) {
        ref_read_row(state, edge->above.parent, c, pattern, row);
        ref_read_across(state, edge->above.sibling_matrix, edge->above.sibling, c, pattern, above);
        for (size_t i = 0; i < state->states; i++)
            above[i] = times(times(above[i], row[i]), state->shares[pattern]);
    }
    ref_read_row(state, edge != NULL ? edge->postorder : query->root_postorder, c, pattern, row);
    for (size_t j = 0; j < state->states; j++)
        for (size_t i = 0; i < width; i++)
            add_product(&state->square[j * width + i], above[i], row[j]);
}

/** Returns the end of what it has written. */
static double *write_adjoints(hmsx_state *state, const hmsx_adjoint_query *query,
                              const hmsx_adjoint_edge *edge, double *table)
{
    size_t width = edge != NULL ? state->states : 1, entries = state->states * width;
    for (size_t c = 0; c < state->categories; c++) {
        for (size_t i = 0; i < entries; i++)
            state->square[i] = scaled_from(0);
        for (size_t p = 0; p < state->patterns; p++)
            add_adjoints(state, query, edge, width, c, p);
        for (size_t i = 0; i < entries; i++)
            *table++ = (double)unscaled(tidy(state->square[i]));
    }
    return table;
}

void ref_adjoints(hmsx_state *state, const hmsx_models *models, const hmsx_adjoint_query *query)
{
    const double *weights = models->category_weights[query->weights].values;
    for (size_t p = 0; p < state->patterns; p++) {
        scaled weight = scaled_from(models->pattern_weights.values[p]);
        scaled likelihood =
            join(state, weights, query->root_preorder, HMSX_NONE, query->root_postorder, p);
        state->shares[p] = weight.value != 0 ? over(weight, likelihood) : weight;
    }

    write_adjoints(state, query, NULL, query->root);
    double *table = query->tables;
    for (size_t e = 0; e < query->edge_count; e++)
        table = write_adjoints(state, query, &query->edges[e], table);
}
