/* The two kinds of gradient query. Both start from an empty message, and leave one. */
#ifndef HMSX_GPU_GRADIENTS_H
#define HMSX_GPU_GRADIENTS_H

#include "state.h"

hmsx_status gradients_by_edge(hmsx_state *state, const hmsx_models *models,
                              const hmsx_derivative_query *query);
hmsx_status gradients_cross_products(hmsx_state *state, const hmsx_models *models,
                                     const hmsx_cross_product_query *query);
hmsx_status gradients_adjoints(hmsx_state *state, const hmsx_models *models,
                               const hmsx_adjoint_query *query);

#endif
