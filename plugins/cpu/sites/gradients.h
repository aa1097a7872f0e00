/* The terms of the gradient queries, a span at a time, for either layout. */
#ifndef HMSX_CPU_SITE_GRADIENTS_H
#define HMSX_CPU_SITE_GRADIENTS_H

#include "common/magnitude.h"
#include "sums.h"

/*
 * The length of one share of a query's sums: [edge][0, or 1 for squares] for derivatives, and
 * [post-order state][wide_stride], by pre-order state, for cross products. Adjoints are as their
 * query has them, the root's first, with rows of wide_stride.
 */
size_t gradient_sum_count(const struct engine *engine, const hmsx_plan *plan);

/* Where an edge's adjoints start in a share. */
static inline size_t adjoints_at(const struct engine *engine, size_t edge)
{
    const struct geometry *geometry = &engine->geometry;
    return (1 + edge * geometry->states) * geometry->categories * geometry->wide_stride;
}

/* Adds up the shares, which follow each other, into the query's results. */
void report_gradient(const struct engine *engine, const hmsx_plan *plan, const double *sums,
                     size_t share_count);

/* Adds an edge's derivative and its square: the workspace's sums[1] over the likelihoods. */
void add_ratios(const struct workspace *workspace, const struct site_sums *likelihoods,
                const struct pattern_order *order, struct span span,
                double *by_pattern /* The edge's own, or NULL. */, double sums[2]);

/* For the functions below, the weights of the states are set to ones. */

void add_cross_product_terms(const struct workspace *workspace, const hmsx_plan *plan, size_t edge,
                             const struct product *post, struct factor pre,
                             const struct pattern_order *order, struct span span, double *table);

void add_root_adjoints(const struct workspace *workspace, const hmsx_plan *plan,
                       const struct product *post, struct factor pre,
                       const struct pattern_order *order, struct span span, double *sums);

struct adjoint_rows {
    struct product above; /* The parent's pre-order rows, times the sibling's edge product. */
    struct product post;
    struct factor pre;
};

void add_edge_adjoints(const struct workspace *workspace, const hmsx_plan *plan,
                       const struct adjoint_rows *rows, const struct pattern_order *order,
                       struct span span, double *table);

/* Rows, each category times its weight and its pattern's, over the pattern's likelihood. */
struct shares {
    struct product rows;
    struct product whole;          /* Gives the likelihoods, and the exponents of the result. */
    const double *pattern_weights; /* By position. */
    const double *category_weights;
    bool is_unweighted;          /* Those count only in the likelihoods. */
    const struct product *scale; /* If not NULL, it and the rows give the result's exponents. */
    const double *rates;         /* If not NULL, these and the length are factors too. */
    double length;
    const double *partner; /* The expanded rows that the result will multiply, or NULL. */
};

/* Writes them to the workspace's expanded[0]. */
void expand_shares(const struct workspace *workspace, const struct shares *shares,
                   struct span span);

#endif
