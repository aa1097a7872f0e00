/* Finds what is doubtful in a plan, before the plugin runs it. */
#ifndef HMSX_RANGE_ASSESS_H
#define HMSX_RANGE_ASSESS_H

#include "state.h"

/* Notes the spread of all that the plan writes. Returns whether any of it, or a query, is doubtful.
 */
bool assess_plan(guard *self, const hmsx_plan *plan);

/* These follow assess_plan(). */
bool likelihood_is_doubtful(const guard *self, const hmsx_models *models,
                            const hmsx_likelihood_query *query);
bool derivative_is_doubtful(const guard *self, const hmsx_models *models, int32_t weights,
                            const hmsx_derivative_edge *edge);
bool cross_products_are_doubtful(const guard *self, const hmsx_models *models,
                                 const hmsx_cross_product_query *query);

/* `edge` is NULL for the root. */
bool adjoint_is_doubtful(const guard *self, const hmsx_models *models,
                         const hmsx_adjoint_query *query, const hmsx_adjoint_edge *edge);

/* The traits of a value, with doubt if its spread does not fit. */
static inline uint16_t judged_traits(const guard *self, uint16_t traits, unsigned bits)
{
    return traits | (bits > self->most_bits ? TRAIT_DOUBTFUL : 0);
}

/* Ordinary rows are at most 1 entry by entry. Pre-order rows are so only in their sum. */
static inline row_spread as_postorder(row_spread rows)
{
    rows.traits |= rows.traits & TRAIT_PREORDER ? TRAIT_LARGE : 0;
    return rows;
}

static inline int32_t matrix_of_order(const hmsx_component *component, int32_t order)
{
    return order == 0   ? component->matrix
           : order == 1 ? component->first_derivative
                        : component->second_derivative;
}

#endif
