#include "gradients.h"

#include "libhmsx/process/numbers.h"
#include "libhmsx/range/assess.h"
#include "libhmsx/range/retrace.h"

/* One edge of a query, in one partition. */
typedef struct edge_work {
    guard *self;
    const hmsx_plan *plan;
    size_t index;
    const double *weights; /* Of the categories. */
    const guarded_partition *partition;
    selection all;
    trace *post, *pre, *matrix; /* References; a cross product has no matrix. */
    row_space space;
} edge_work;

/* The sum over c of weights[c] (pre . post), with post multiplied by the matrix if asked. */
static wide join(const edge_work *work, size_t rank, bool with_matrix)
{
    const guard *self = work->self;
    wide sum = {0};
    for (size_t c = 0; c < self->categories; c++) {
        const row_place place = {&work->all, rank, c};
        if (with_matrix)
            row_across(self, work->matrix, work->post, place, work->space.spare, work->space.first);
        const wide *post = with_matrix ? work->space.first : row_of(self, work->post, place);
        const wide value = wide_dot(row_of(self, work->pre, place), post, self->states);
        sum = wide_sum(sum, wide_product(wide_of(work->weights[c]), value));
    }
    return sum;
}

static void add_derivative(const edge_work *work, size_t rank)
{
    const hmsx_derivative_query *query = work->plan->derivatives;
    const size_t pattern = (size_t)work->partition->patterns[rank];
    const double weight = work->plan->models->pattern_weights.values[pattern];
    const double slope =
        wide_to_double(wide_quotient(join(work, rank, true), join(work, rank, false)));
    if (query->by_pattern)
        query->by_pattern[work->index * work->self->patterns + pattern] = slope;
    if (query->sums && weight != 0)
        query->sums[work->index] += weight * slope;
    if (query->squares && weight != 0)
        query->squares[work->index] += weight * slope * slope;
}

static void add_cross_products(const edge_work *work, size_t rank)
{
    const guard *self = work->self;
    const hmsx_cross_product_query *query = work->plan->cross_products;
    const double *rates = work->plan->models->category_rates[query->rates].values;
    const double weight =
        work->plan->models->pattern_weights.values[work->partition->patterns[rank]];
    if (weight == 0)
        return;
    const wide common =
        wide_quotient(wide_product(wide_of(weight), wide_of(query->edges[work->index].length)),
                      join(work, rank, false));

    for (size_t c = 0; c < self->categories; c++) {
        const row_place place = {&work->all, rank, c};
        const wide *pre = row_of(self, work->pre, place), *post = row_of(self, work->post, place);
        const wide factor =
            wide_product(common, wide_product(wide_of(work->weights[c]), wide_of(rates[c])));
        for (size_t i = 0; i < self->states; i++) {
            const wide above = wide_product(factor, pre[i]);
            for (size_t j = 0; j < self->states; j++)
                query->table[i * self->states + j] += wide_to_double(wide_product(above, post[j]));
        }
    }
}

static hmsx_status add_partition(edge_work *work)
{
    guard *self = work->self;
    if (!work->post || !work->pre || (work->plan->derivatives && !work->matrix))
        return HMSX_ERROR_MEMORY;
    TRY(retrace_whole(self, work->post));
    TRY(retrace_whole(self, work->pre));
    if (work->matrix)
        TRY(retrace_whole(self, work->matrix));
    TRY(take_row_space(self, &work->space));
    for (size_t rank = 0; rank < work->all.count; rank++)
        (work->matrix ? add_derivative : add_cross_products)(work, rank);
    return HMSX_OK;
}

/* edge.matrix is HMSX_NONE for cross products. */
static hmsx_status add_edge(guard *self, const hmsx_plan *plan, size_t index, int32_t weights,
                            hmsx_derivative_edge edge)
{
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++) {
        const guarded_partition *part = &self->partitions.items[partition];
        if (part->pattern_count == 0)
            continue;
        edge_work work = {
            .self = self,
            .plan = plan,
            .index = index,
            .weights = plan->models->category_weights[weights].values,
            .partition = part,
            .all = all_patterns(part),
            .post = trace_of_buffer(self, edge.postorder, partition),
            .pre = trace_of_buffer(self, edge.preorder, partition),
            .matrix = edge.matrix == HMSX_NONE ? NULL : trace_of_matrix(self, edge.matrix),
        };
        const hmsx_status status = add_partition(&work);
        trace_release(self, work.post);
        trace_release(self, work.pre);
        trace_release(self, work.matrix);
        TRY(status);
    }
    return HMSX_OK;
}

static hmsx_status mend_derivatives(guard *self, const hmsx_plan *plan)
{
    const hmsx_derivative_query *query = plan->derivatives;
    for (size_t e = 0; e < query->edge_count; e++) {
        if (!derivative_is_doubtful(self, plan->models, query->weights, &query->edges[e]))
            continue;
        if (query->sums)
            query->sums[e] = 0;
        if (query->squares)
            query->squares[e] = 0;
        TRY(add_edge(self, plan, e, query->weights, query->edges[e]));
    }
    return HMSX_OK;
}

static hmsx_status mend_cross_products(guard *self, const hmsx_plan *plan)
{
    const hmsx_cross_product_query *query = plan->cross_products;
    if (!cross_products_are_doubtful(self, plan->models, query))
        return HMSX_OK;
    fill(query->table, self->states * self->states, 0);
    for (size_t e = 0; e < query->edge_count; e++) {
        const hmsx_derivative_edge edge = {query->edges[e].postorder, query->edges[e].preorder,
                                           HMSX_NONE};
        TRY(add_edge(self, plan, e, query->weights, edge));
    }
    return HMSX_OK;
}

hmsx_status mend_gradients(guard *self, const hmsx_plan *plan)
{
    if (plan->derivatives)
        return mend_derivatives(self, plan);
    return plan->cross_products ? mend_cross_products(self, plan) : HMSX_OK;
}
