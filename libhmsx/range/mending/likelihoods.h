/* Mends the likelihoods of a plan that the plugin has run. */
#ifndef HMSX_RANGE_LIKELIHOODS_H
#define HMSX_RANGE_LIKELIHOODS_H

#include "libhmsx/range/state.h"

/* Computes again each site that a loss could have moved. Needs traces_open(). */
hmsx_status mend_likelihoods(guard *self, const hmsx_plan *plan);

/* From now on, the guard holds the site values of each partition, until its next evaluation. */
hmsx_status adopt_all_sites(guard *self);

/* Puts the site values that the guard holds in place of the plugin's. */
void read_own_sites(const guard *self, int32_t order, double *values);

#endif
