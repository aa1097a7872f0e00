/* The two gradient queries, pattern by pattern, within one segment. */
#ifndef HMSX_CPU_GRADIENT_H
#define HMSX_CPU_GRADIENT_H

#include "plugins/cpu/repeats/rows/partials.h"
#include "plugins/cpu/sites/gradients.h"

/* Adds to `sums`, and writes the segment's part of by_pattern. False if out of memory. */
bool gradient_by_pattern(const struct visit *visit, const hmsx_plan *plan,
                         const struct pattern_order *order, double *sums);

/* The part of a query of adjoints that no edge gives. */
bool root_adjoints(const struct visit *visit, const hmsx_plan *plan,
                   const struct pattern_order *order, double *sums);

#endif
