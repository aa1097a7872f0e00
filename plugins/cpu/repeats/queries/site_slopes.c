#include "site_slopes.h"

#include "plugins/cpu/repeats/rows/deferred.h"
#include "plugins/cpu/repeats/rows/edges.h"
#include "sweep_tree.h"

struct slopes {
    const struct visit *visit;
    const hmsx_derivative_query *query;
    const struct pattern_order *order;
    struct site_weights weights;
    void *matrix;
    struct site_sums *likelihoods; /* By block, for the tree at hand. */
    struct sweep_edge *edges, *ready;
    double *sums;
};

static struct product across(const struct sweep_edge *edge, const struct rows *product)
{
    return (struct product){
        {factor_of(edge->above), factor_of(edge->pre->sibling), factor_of(product)}, 3};
}

/* `own_denominator` is NULL for the tree's likelihoods. */
static void add_edge(const struct slopes *slopes, size_t e, const struct product *numerator,
                     const struct product *own_denominator)
{
    const struct workspace *workspace = slopes->visit->workspace;
    const struct segment *segment = slopes->visit->segment;
    double *by_pattern = slopes->query->by_pattern;
    const struct site_sums *likelihoods = slopes->likelihoods;
    for (struct span span = span_at(segment, 0); span.count > 0;
         span = span_after(segment, span), likelihoods++) {
        site_sums_set(workspace, numerator, slopes->weights, span, &workspace->sums[1]);
        if (own_denominator)
            site_sums_set(workspace, own_denominator, slopes->weights, span, &workspace->sums[0]);
        add_ratios(workspace, own_denominator ? &workspace->sums[0] : likelihoods, slopes->order,
                   span, by_pattern ? by_pattern + e * slopes->order->pattern_count : NULL,
                   slopes->sums + 2 * e);
    }
}

/* Returns new rows for the matrix times a tip, whose unknown state is taken as ones; or NULL. */
static struct rows *through_real_row_sums(const struct visit *visit, const struct rows *tip,
                                          const struct matrix *matrix)
{
    struct segment *segment = visit->segment;
    struct rows *rows = rows_create(segment, classes_retain(&segment->classes, tip->classes));
    const struct product classes = {
        {{rows_values(tip), NULL, segment->classes.distinct.class_of_pattern}}, 1};
    if (rows && propagate(visit, &classes, NULL, matrix, rows))
        return rows;
    rows_release(segment, rows);
    return NULL;
}

/* The few classes below go up through the matrix, instead of all patterns down. */
static bool add_lowest_edge(const struct slopes *slopes, const struct sweep_edge *edge,
                            const struct rows *moved)
{
    const struct visit *visit = slopes->visit;
    const struct engine *engine = visit->segment->engine;
    const struct matrix matrix = {.values = slopes->matrix, .lift = edge->pre->matrix_lift};
    engine->rows->transpose(&engine->geometry, deferred_matrix(edge->pre), matrix.values);

    /* The likelihood read the matrix's stated row sum, which need not be its real one. */
    const struct rows *below = edge->post->factors[0];
    const bool has_unknown = below->unknown_row >= 0;
    struct rows *slope = propagate_factors(visit, moved, NULL, &matrix);
    struct rows *level = has_unknown ? through_real_row_sums(visit, below, &matrix) : NULL;
    const bool done = slope && (level || !has_unknown);
    if (done) {
        const struct product numerator = across(edge, slope);
        const struct product denominator = across(edge, level ? level : edge->product);
        add_edge(slopes, (size_t)(edge - slopes->edges), &numerator, level ? &denominator : NULL);
    }
    rows_release(visit->segment, slope);
    rows_release(visit->segment, level);
    return done;
}

static void push_edge(struct slopes *slopes, struct sweep_edge *edge, struct rows *above)
{
    if (!edge)
        return;
    edge->above = rows_retain(above);
    edge->next = slopes->ready;
    slopes->ready = edge;
}

static bool add_inner_edge(struct slopes *slopes, const struct sweep_edge *edge,
                           const struct rows *moved)
{
    struct rows *pre = preorder_below(slopes->visit, edge->pre, edge->above);
    if (!pre)
        return false;
    const struct product numerator = {{factor_of(moved), factor_of(pre)}, 2};
    add_edge(slopes, (size_t)(edge - slopes->edges), &numerator, NULL);

    /* The first factor has more tips. It goes last, so that few rows wait. */
    push_edge(slopes, edge->children[0], pre);
    push_edge(slopes, edge->children[1], pre);
    rows_release(slopes->visit->segment, pre);
    return true;
}

static bool take_edge(struct slopes *slopes, const struct sweep_edge *edge)
{
    const hmsx_derivative_edge *asked = &slopes->query->edges[edge - slopes->edges];
    struct rows *moved = edge_product(slopes->visit, asked->postorder, asked->matrix);
    const bool is_lowest = !edge->children[0] && !edge->children[1];
    const bool done = moved && (is_lowest ? add_lowest_edge(slopes, edge, moved)
                                          : add_inner_edge(slopes, edge, moved));
    rows_release(slopes->visit->segment, moved);
    return done;
}

static bool take_tree(struct slopes *slopes, struct sweep_edge *top)
{
    struct segment *segment = slopes->visit->segment;
    push_edge(slopes, top, parent_value(top->pre));
    const struct product whole = across(top, top->product);
    struct site_sums *likelihoods = slopes->likelihoods;
    for (struct span span = span_at(segment, 0); span.count > 0; span = span_after(segment, span))
        site_sums_set(slopes->visit->workspace, &whole, slopes->weights, span, likelihoods++);

    bool done = true;
    while (slopes->ready) {
        struct sweep_edge *edge = slopes->ready;
        slopes->ready = edge->next;
        done = done && take_edge(slopes, edge);
        rows_release(segment, edge->above);
    }
    return done;
}

static size_t lay_out(struct slopes *slopes, char *start)
{
    const struct segment *segment = slopes->visit->segment;
    const size_t blocks = pieces(segment->pattern_count, block_patterns(segment->engine));
    struct carver carver = {start, 0};
    slopes->matrix = carve(&carver, segment->engine->matrix_bytes);
    slopes->likelihoods = carve(&carver, blocks * sizeof *slopes->likelihoods);
    slopes->edges = carve(&carver, slopes->query->edge_count * sizeof *slopes->edges);
    return carver.used;
}

bool gradient_by_site_slopes(const struct visit *visit, const hmsx_plan *plan,
                             const struct pattern_order *order, double *sums)
{
    struct segment *segment = visit->segment;
    struct slopes slopes = {visit, plan->derivatives, order, .sums = sums};
    char *space =
        account_grow(segment->pool.account, &segment->sweep_space, lay_out(&slopes, NULL));
    if (!space)
        return false;
    lay_out(&slopes, space);
    if (!link_sweep_edges(segment, plan, slopes.edges))
        return false;

    slopes.weights = prepare_site_weights(
        visit->workspace, ALL_ONES, plan->models->category_weights[slopes.query->weights].values);
    for (size_t e = 0; e < slopes.query->edge_count; e++) {
        if (slopes.edges[e].is_top && !take_tree(&slopes, &slopes.edges[e]))
            return false;
    }
    return true;
}
