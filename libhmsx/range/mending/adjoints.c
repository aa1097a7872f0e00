#include "adjoints.h"

#include "libhmsx/process/numbers.h"
#include "libhmsx/range/assess.h"
#include "libhmsx/range/retrace.h"

enum { POST, PRE, PARENT, SIBLING, SIBLING_MATRIX, PARTS };

/* One edge, or the root, in one partition. */
typedef struct table_work {
    guard *self;
    const hmsx_plan *plan;
    trace *parts[PARTS]; /* References. The root has only the first two. */
    size_t part_count;
    const guarded_partition *partition;
    selection all;
    row_space space;
    double *table;
} table_work;

static wide site_likelihood(const table_work *work, size_t rank)
{
    const guard *self = work->self;
    const hmsx_plan *plan = work->plan;
    const double *weights = plan->models->category_weights[plan->adjoints->weights].values;
    wide sum = {0};
    for (size_t c = 0; c < self->categories; c++) {
        const row_place place = {&work->all, rank, c};
        const wide value = wide_dot(row_of(self, work->parts[PRE], place),
                                    row_of(self, work->parts[POST], place), self->states);
        sum = wide_sum(sum, wide_product(wide_of(weights[c]), value));
    }
    return sum;
}

/* Leaves the share times all above the node's branch in space.first, and returns its length. */
static size_t find_above(const table_work *work, row_place place, wide share)
{
    const guard *self = work->self;
    wide *above = work->space.first;
    if (work->part_count < PARTS) {
        above[0] = share;
        return 1;
    }
    row_across(self, work->parts[SIBLING_MATRIX], work->parts[SIBLING], place, work->space.spare,
               above);
    const wide *parent = row_of(self, work->parts[PARENT], place);
    for (size_t i = 0; i < self->states; i++)
        above[i] = wide_product(wide_product(above[i], parent[i]), share);
    return self->states;
}

static void add_pattern(const table_work *work, size_t rank)
{
    const guard *self = work->self;
    const double weight =
        work->plan->models->pattern_weights.values[work->partition->patterns[rank]];
    if (weight == 0)
        return;
    const wide share = wide_quotient(wide_of(weight), site_likelihood(work, rank));
    double *entry = work->table;
    for (size_t c = 0; c < self->categories; c++) {
        const row_place place = {&work->all, rank, c};
        const size_t width = find_above(work, place, share);
        const wide *post = row_of(self, work->parts[POST], place);
        for (size_t j = 0; j < self->states; j++)
            for (size_t i = 0; i < width; i++)
                *entry++ += wide_to_double(wide_product(work->space.first[i], post[j]));
    }
}

static hmsx_status add_partition(table_work *work)
{
    for (size_t k = 0; k < work->part_count; k++)
        TRY(work->parts[k] ? retrace_whole(work->self, work->parts[k]) : HMSX_ERROR_MEMORY);
    TRY(take_row_space(work->self, &work->space));
    for (size_t rank = 0; rank < work->all.count; rank++)
        add_pattern(work, rank);
    return HMSX_OK;
}

static void hold_parts(table_work *work, const hmsx_adjoint_edge *edge, int32_t partition)
{
    guard *self = work->self;
    const hmsx_adjoint_query *query = work->plan->adjoints;
    work->part_count = edge ? PARTS : PARENT;
    work->parts[POST] =
        trace_of_buffer(self, edge ? edge->postorder : query->root_postorder, partition);
    work->parts[PRE] =
        trace_of_buffer(self, edge ? edge->above.destination : query->root_preorder, partition);
    if (!edge)
        return;
    work->parts[PARENT] = trace_of_buffer(self, edge->above.parent, partition);
    work->parts[SIBLING] = trace_of_buffer(self, edge->above.sibling, partition);
    work->parts[SIBLING_MATRIX] = trace_of_matrix(self, edge->above.sibling_matrix);
}

/* `edge` is NULL for the root. */
static hmsx_status mend_table(guard *self, const hmsx_plan *plan, const hmsx_adjoint_edge *edge,
                              double *table, size_t length)
{
    if (self->plugin->abi > 1 && all_finite(table, length) &&
        !adjoint_is_doubtful(self, plan->models, plan->adjoints, edge))
        return HMSX_OK;

    TRY(traces_open(self));
    fill(table, length, 0);
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++) {
        const guarded_partition *part = &self->partitions.items[partition];
        if (part->pattern_count == 0)
            continue;
        table_work work = {self, plan, .partition = part, .all = all_patterns(part),
                           .table = table};
        hold_parts(&work, edge, partition);
        const hmsx_status status = add_partition(&work);
        for (size_t k = 0; k < work.part_count; k++)
            trace_release(self, work.parts[k]);
        TRY(status);
    }
    return HMSX_OK;
}

hmsx_status mend_adjoints(guard *self, const hmsx_plan *plan)
{
    const hmsx_adjoint_query *query = plan->adjoints;
    const size_t row = self->categories * self->states, length = row * self->states;
    TRY(mend_table(self, plan, NULL, query->root, row));
    for (size_t e = 0; e < query->edge_count; e++)
        TRY(mend_table(self, plan, &query->edges[e], query->tables + e * length, length));
    return HMSX_OK;
}
