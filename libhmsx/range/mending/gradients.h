/* Mends the gradients of a plan that the plugin has run. */
#ifndef HMSX_RANGE_GRADIENTS_H
#define HMSX_RANGE_GRADIENTS_H

#include "libhmsx/range/state.h"

/*
 * Computes again all patterns of what is doubtful: a gradient does not tell the sites' likelihoods,
 * which would show those at risk. Needs traces_open().
 */
hmsx_status mend_gradients(guard *self, const hmsx_plan *plan);

#endif
