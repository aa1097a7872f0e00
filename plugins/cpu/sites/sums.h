/* Site likelihoods and their sums, a span at a time, for either layout. */
#ifndef HMSX_CPU_SUMS_H
#define HMSX_CPU_SUMS_H

#include "common/matrix_step.h"
#include "order.h"

/* In the place of frequencies. */
#define ALL_ONES ((root_frequencies){NULL, 0})

enum { ORDERS = 3 };

static inline int highest_order(const hmsx_likelihood_query *query)
{
    return query->order < ORDERS ? query->order : ORDERS - 1;
}

/* Sets the weights of the states in site_sums_add; NULL for ones. */
void set_state_weights(const struct workspace *workspace, root_frequencies weights);

/*
 * Writes frequencies, or NULL for ones, times category weights as a row of doubles. Returns whether
 * they suit a plain sum, in which no term can underflow.
 */
bool multiply_weights(const struct geometry *geometry, root_frequencies frequencies,
                      const double *weights, double *row);

void site_sums_clear(struct site_sums *sums, struct span span);

/*
 * Adds each pattern's product, summed over states and weighted categories. It leaves the terms of
 * the categories in the workspace, and their exponents too if the product is scaled.
 */
void site_sums_add(const struct workspace *workspace, const struct product *product,
                   const double *category_weights, struct span span, struct site_sums *sums);

struct site_weights {
    const double *of_categories;
    const double *row; /* Those times the states', if they suit a plain sum; else NULL. */
};

/* For the layout of repeats. It calls set_state_weights, and puts the row in expanded[0]. */
struct site_weights prepare_site_weights(const struct workspace *workspace,
                                         root_frequencies frequencies,
                                         const double *category_weights);

/* As clearing and adding, but quicker. It may round otherwise, and leaves nothing in the workspace.
 */
void site_sums_set(const struct workspace *workspace, const struct product *product,
                   struct site_weights weights, struct span span, struct site_sums *sums);

/* Turns the workspace's sums, one for each order, into site values and their weighted sums. */
void finish_sites(const struct workspace *workspace, int highest_order,
                  const struct pattern_order *order, struct span span, double sums[ORDERS]);

#endif
