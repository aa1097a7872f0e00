/* What the whole-tree calls share with the entry points. */
#ifndef HMSX_QUERIES_H
#define HMSX_QUERIES_H

#include "libhmsx/plan/instance.h"

hmsx_status root_log_likelihood(instance *self, int32_t model, int32_t buffer,
                                double *log_likelihood);

hmsx_status edge_derivatives(instance *self, int32_t weights, const hmsx_derivative_edge *edges,
                             size_t count, double *sums, double *squares, double *by_pattern,
                             size_t by_pattern_count);

hmsx_status update_by_category(instance *self, const int32_t *eigens, size_t category_count,
                               const hmsx_matrix_update *updates, size_t count);

hmsx_status get_partials(instance *self, int32_t buffer, double *partials, size_t count,
                         int32_t *exponents, size_t exponent_count);

#endif
