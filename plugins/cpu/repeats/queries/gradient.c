#include "gradient.h"

#include "plugins/cpu/repeats/rows/edges.h"
#include "plugins/cpu/repeats/rows/preorder.h"
#include "plugins/cpu/repeats/rows/resolve.h"

static bool add_derivative(const struct visit *visit, const hmsx_derivative_query *query, size_t e,
                           const struct rows *pre, const struct pattern_order *order,
                           double sums[2])
{
    struct segment *segment = visit->segment;
    const hmsx_derivative_edge *edge = &query->edges[e];
    if (!resolve(visit, edge->postorder))
        return false;
    struct rows *moved = edge_product(visit, edge->postorder, edge->matrix);
    if (!moved)
        return false;

    struct product products[2] = {{.count = 0}, {{factor_of(moved), factor_of(pre)}, 2}};
    product_add_buffer(&products[0], &segment->buffers[edge->postorder]);
    product_add_rows(&products[0], pre);
    const struct site_weights weights = prepare_site_weights(
        visit->workspace, ALL_ONES, visit->models->category_weights[query->weights].values);
    double *by_pattern = query->by_pattern ? query->by_pattern + e * order->pattern_count : NULL;
    for (struct span span = span_at(segment, 0); span.count > 0; span = span_after(segment, span)) {
        struct site_sums *terms = visit->workspace->sums;
        for (size_t i = 0; i < 2; i++)
            site_sums_set(visit->workspace, &products[i], weights, span, &terms[i]);
        add_ratios(visit->workspace, &terms[0], order, span, by_pattern, sums);
    }
    rows_release(segment, moved);
    return true;
}

static bool add_cross_products(const struct visit *visit, const hmsx_plan *plan, size_t e,
                               const struct rows *pre, const struct pattern_order *order,
                               double *table)
{
    const struct segment *segment = visit->segment;
    const int32_t postorder = plan->cross_products->edges[e].postorder;
    if (!resolve(visit, postorder))
        return false;

    struct product post = {.count = 0};
    product_add_buffer(&post, &segment->buffers[postorder]);
    for (struct span span = span_at(segment, 0); span.count > 0; span = span_after(segment, span))
        add_cross_product_terms(visit->workspace, plan, e, &post, factor_of(pre), order, span,
                                table);
    return true;
}

bool root_adjoints(const struct visit *visit, const hmsx_plan *plan,
                   const struct pattern_order *order, double *sums)
{
    struct segment *segment = visit->segment;
    const int32_t root = plan->adjoints->root_postorder;
    struct rows *pre =
        resolve(visit, root) ? preorder_rows(visit, plan->adjoints->root_preorder) : NULL;
    if (!pre)
        return false;
    struct product post = {.count = 0};
    product_add_buffer(&post, &segment->buffers[root]);
    set_state_weights(visit->workspace, ALL_ONES);
    for (struct span span = span_at(segment, 0); span.count > 0; span = span_after(segment, span))
        add_root_adjoints(visit->workspace, plan, &post, factor_of(pre), order, span, sums);
    rows_release(segment, pre);
    return true;
}

static bool add_adjoints(const struct visit *visit, const hmsx_plan *plan,
                         const hmsx_adjoint_edge *edge, const struct pattern_order *order,
                         double *table)
{
    struct segment *segment = visit->segment;
    const hmsx_preorder_operation *above = &edge->above;
    struct rows *parent = preorder_rows(visit, above->parent);
    struct rows *pre = preorder_rows(visit, above->destination);
    struct rows *sibling = edge_product(visit, above->sibling, above->sibling_matrix);
    const bool is_ready = parent && pre && sibling && resolve(visit, edge->postorder);
    if (is_ready) {
        struct adjoint_rows rows = {.above = {{factor_of(parent), factor_of(sibling)}, 2},
                                    .pre = factor_of(pre)};
        product_add_buffer(&rows.post, &segment->buffers[edge->postorder]);
        for (struct span span = span_at(segment, 0); span.count > 0;
             span = span_after(segment, span))
            add_edge_adjoints(visit->workspace, plan, &rows, order, span, table);
    }
    rows_release(segment, parent);
    rows_release(segment, pre);
    rows_release(segment, sibling);
    return is_ready;
}

bool gradient_by_pattern(const struct visit *visit, const hmsx_plan *plan,
                         const struct pattern_order *order, double *sums)
{
    set_state_weights(visit->workspace, ALL_ONES);
    const hmsx_derivative_query *query = plan->derivatives;
    for (size_t e = 0; query && e < query->edge_count; e++) {
        struct rows *pre = preorder_rows(visit, query->edges[e].preorder);
        const bool done = pre && add_derivative(visit, query, e, pre, order, sums + 2 * e);
        rows_release(visit->segment, pre);
        if (!done)
            return false;
    }
    for (size_t e = 0; plan->adjoints && e < plan->adjoints->edge_count; e++) {
        if (!add_adjoints(visit, plan, &plan->adjoints->edges[e], order,
                          sums + adjoints_at(visit->segment->engine, e)))
            return false;
    }
    const hmsx_cross_product_query *cross = plan->cross_products;
    for (size_t e = 0; cross && e < cross->edge_count; e++) {
        struct rows *pre = preorder_rows(visit, cross->edges[e].preorder);
        const bool done = pre && add_cross_products(visit, plan, e, pre, order, sums);
        rows_release(visit->segment, pre);
        if (!done)
            return false;
    }
    return true;
}
