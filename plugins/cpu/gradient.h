/* The two gradient queries, pattern by pattern, within one segment. */
#ifndef HMSX_CPU_GRADIENT_H
#define HMSX_CPU_GRADIENT_H

#include "likelihood.h"

/*
 * A segment's share of a query's sums: [edge][0, or 1 for squares] for derivatives, and
 * [post-order state][wide_stride], by pre-order state, for cross products.
 */
size_t gradient_sum_count(const struct engine *engine, const hmsx_plan *plan);

/* Adds to `sums`, and writes the segment's part of by_pattern. False if out of memory. */
bool gradient_by_pattern(const struct walk *walk, const hmsx_plan *plan,
                         const struct pattern_order *order, size_t pattern_count, double *sums);

/*
 * Expands `rows` into the workspace's expanded[0], and multiplies each category by its pattern's
 * weight, its own, and the power of two of `whole`, over the pattern's likelihood in `whole`. A
 * category that adds nothing to that likelihood may overflow; the workspace's terms tell which.
 */
void expand_shares(const struct walk *walk, const struct product *rows, const struct product *whole,
                   const double *pattern_weights, const double *category_weights, struct span span);

#endif
