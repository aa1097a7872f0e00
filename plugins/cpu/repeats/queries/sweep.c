#include "sweep.h"

#include "plugins/cpu/planner/effort.h"
#include "plugins/cpu/repeats/rows/deferred.h"
#include "sweep_tree.h"

#include <math.h>
#include <string.h>

/* All of a sweep's arithmetic is in double, since adjoints are sums over sites. */
struct sweep {
    const struct visit *visit;
    const hmsx_plan *plan;
    const struct pattern_order *order;
    const struct engine *engine;
    struct geometry wide;
    size_t row_length, matrix_length;
    struct sweep_edge *edges, *ready;
    double *matrix; /* One that was converted from single precision. */
    double *outer;  /* The sum of adjoint x post over an edge's classes, laid out as a matrix. */
    double *moved;  /* A chunk of adjoints, below the edge's matrix. */
    int32_t *shifts;
};

static size_t rows_bytes(const struct sweep *sweep, const struct rows *rows)
{
    return rows->classes->class_count * sweep->row_length * sizeof(double);
}

static bool is_single(const struct sweep *sweep)
{
    return sweep->engine->rows != sweep->engine->wide_rows;
}

static const double *matrix_in_double(const struct sweep *sweep, const void *matrix)
{
    if (!is_single(sweep))
        return matrix;
    double *columns = sweep->visit->workspace->columns[0];
    for (size_t c = 0; c < sweep->wide.categories; c++) {
        sweep->engine->rows->load_columns(&sweep->engine->geometry, matrix, c, columns);
        sweep->engine->wide_rows->store_columns(&sweep->wide, columns, c, sweep->matrix);
    }
    return sweep->matrix;
}

/* Returns NULL if memory runs out. In single precision the result is a copy from the pool. */
static double *rows_in_double(const struct sweep *sweep, const struct rows *rows)
{
    struct segment *segment = sweep->visit->segment;
    if (!is_single(sweep))
        return rows_values(rows);
    double *copy = segment_take(segment, rows_bytes(sweep, rows));
    const struct product all = {
        {{rows_values(rows), NULL, segment->classes.distinct.class_of_pattern}}, 1};
    if (copy)
        sweep->engine->rows->expand(&sweep->engine->geometry, &all, 0, rows->classes->class_count,
                                    copy);
    return copy;
}

static void push_edge(struct sweep *sweep, struct sweep_edge *edge)
{
    edge->next = sweep->ready;
    sweep->ready = edge;
}

/* Gives an edge an adjoint of zeros, and puts it on the stack. */
static bool open_edge(struct sweep *sweep, struct sweep_edge *edge)
{
    edge->adjoint_bytes = rows_bytes(sweep, edge->product);
    edge->adjoint = segment_take(sweep->visit->segment, edge->adjoint_bytes);
    if (!edge->adjoint)
        return false;
    memset(edge->adjoint, 0, edge->adjoint_bytes);
    push_edge(sweep, edge);
    return true;
}

/* The heir's adjoint takes the place of its parent's, row by row. */
static void bequeath_adjoint(struct sweep *sweep, struct sweep_edge *edge, struct sweep_edge *heir)
{
    heir->adjoint = edge->adjoint;
    heir->adjoint_bytes = edge->adjoint_bytes;
    edge->adjoint_bytes = 0;
    push_edge(sweep, heir);
}

/* At the top of a tree, adjoints are added up from the patterns. */
static void seed_adjoint(const struct sweep *sweep, const struct sweep_edge *edge)
{
    const struct visit *visit = sweep->visit;
    const struct segment *segment = visit->segment;
    const hmsx_plan *plan = sweep->plan;
    const int32_t slot = plan->derivatives ? plan->derivatives->weights
                         : plan->adjoints  ? plan->adjoints->weights
                                           : plan->cross_products->weights;
    struct shares shares = {.pattern_weights = sweep->order->weights,
                            .category_weights = visit->models->category_weights[slot].values,
                            .is_unweighted = plan->adjoints != NULL};
    product_add_rows(&shares.rows, parent_value(edge->pre));
    product_add_rows(&shares.rows, edge->pre->sibling);
    shares.whole = shares.rows;
    product_add_rows(&shares.whole, edge->product);

    const row_index *class_of_pattern = edge->product->classes->class_of_pattern;
    const size_t length = sweep->row_length;
    for (struct span span = span_at(segment, 0); span.count > 0; span = span_after(segment, span)) {
        expand_shares(visit->workspace, &shares, span);
        for (size_t k = 0; k < span.count; k++) {
            double *restrict to = edge->adjoint + class_of_pattern[span.first + k] * length;
            const double *restrict from = visit->workspace->expanded[0] + k * length;
            for (size_t i = 0; i < length; i++)
                to[i] += from[i];
        }
    }
}

/* Takes a chunk's adjoints from the scale of the edge's product to that of its factors. */
static void undo_rescaling(const struct sweep *sweep, const struct rows *product,
                           const struct product *post, const struct chunk *chunk, double *adjoints)
{
    const size_t categories = sweep->wide.categories, stride = sweep->wide.stride;
    product_exponents(post, categories, chunk->first, chunk->count, sweep->shifts);
    const int32_t *own = product->exponents + chunk->first * categories;
    if (memcmp(own, sweep->shifts, chunk->count * categories * sizeof *own) == 0)
        return;
    for (size_t i = 0; i < chunk->count * categories; i++) {
        for (size_t s = 0; own[i] != sweep->shifts[i] && s < stride; s++)
            adjoints[i * stride + s] =
                times_power_of_two(adjoints[i * stride + s], (int64_t)sweep->shifts[i] - own[i]);
    }
}

/*
 * A tip of unknown state reads a matrix's stated row sum. Only if that is its real one do this
 * edge's denominators equal the others'. Adds the row's term to a derivative, and takes it out.
 */
static bool settle_unknown_row(const struct sweep *sweep, const struct sweep_edge *edge, size_t row,
                               double *moved, double *unknown_sum)
{
    const struct geometry *narrow = &sweep->engine->geometry;
    const char *stated = (const char *)rows_values(edge->product) + row * sweep->engine->row_bytes;
    double expected = 0, found = 0;
    for (size_t c = 0; c < narrow->categories; c++) {
        for (size_t s = 0; s < narrow->states; s++) {
            const size_t at = c * sweep->wide.stride + s;
            expected += edge->adjoint[row * sweep->row_length + at] *
                        read_real(sweep->engine, stated, c * narrow->stride + s);
            found += moved[at];
        }
    }
    *unknown_sum = found;
    if (sweep->plan->derivatives)
        memset(moved, 0, sweep->row_length * sizeof *moved);
    return fabs(found - expected) <= (is_single(sweep) ? 0x1p-22 : 0x1p-44) * fabs(expected);
}

/* Does pull_back for a tip of states, in the layout of the general kernels. */
static void add_to_columns(const struct sweep *sweep, const struct rows *tip,
                           const struct chunk *chunk, const double *restrict moved)
{
    const size_t states = sweep->wide.states, stride = sweep->wide.stride;
    for (size_t row = chunk->first; row < chunk->first + chunk->count; row++) {
        const bool unknown = (int32_t)row == tip->unknown_row;
        const size_t first = (size_t)tip->states[row], end = unknown ? states : first + 1;
        for (size_t c = 0; c < sweep->wide.categories; c++, moved += stride) {
            for (size_t j = first; j < end; j++) {
                double *restrict column = sweep->outer + (c * states + j) * stride;
                for (size_t i = 0; i < stride; i++)
                    column[i] += moved[i];
            }
        }
    }
}

/* For a query of adjoints, which are wanted above the edge's matrix. A tip needs none below. */
static void pull_from_above(const struct sweep *sweep, const struct sweep_edge *edge,
                            struct pull *job, const struct product *adjoints,
                            const double *transposed, const struct chunk *chunk)
{
    const struct row_kernels *kernels = sweep->engine->wide_rows;
    double *above = edge->adjoint + chunk->first * sweep->row_length;
    if (edge->product->exponents)
        undo_rescaling(sweep, edge->product, &job->x, chunk, above);
    if (edge->post->factors[0]->states && kernels->select_columns) {
        add_to_columns(sweep, edge->post->factors[0], chunk, above);
        return;
    }
    if (job->x.count == 2)
        kernels->propagate(&sweep->wide, adjoints, transposed, chunk);
    job->above = above;
    kernels->pull_back(&sweep->wide, job, chunk);
}

/* Does the job for all classes of an edge. The first `replaced` rows of its first factor are new.
 */
static bool pull_through(const struct sweep *sweep, const struct sweep_edge *edge, struct pull *job,
                         size_t replaced, double *unknown_sum)
{
    const struct row_kernels *kernels = sweep->engine->wide_rows;
    const struct workspace *workspace = sweep->visit->workspace;
    const double *transposed = matrix_in_double(sweep, deferred_matrix(edge->pre));
    const struct product adjoints = {
        {{edge->adjoint, NULL, sweep->visit->segment->classes.distinct.class_of_pattern}}, 1};
    const size_t total = edge->product->classes->class_count;
    const int32_t *states = edge->post->factors[0]->states;
    const size_t unknown = (size_t)edge->post->factors[0]->unknown_row;
    const bool is_fused =
        kernels->pull_back_through && job->x.count == 2 && !edge->product->exponents;

    memset(sweep->outer, 0, sweep->matrix_length * sizeof(double));
    struct chunk chunk = {.used_next = &job->x,
                          .out = sweep->moved,
                          .packed = workspace->packed_rows,
                          .lines = workspace->lines};
    for (; chunk.first < total; chunk.first += chunk.count) {
        job->replaces_first = chunk.first < replaced;
        chunk.count = smaller(chunk_rows(sweep->engine),
                              (job->replaces_first ? replaced : total) - chunk.first);
        if (is_fused) {
            chunk.out = edge->adjoint + chunk.first * sweep->row_length;
            job->above = sweep->plan->adjoints ? chunk.out : NULL;
            kernels->pull_back_through(&sweep->wide, job, transposed, &chunk);
            continue;
        }
        if (sweep->plan->adjoints) {
            pull_from_above(sweep, edge, job, &adjoints, transposed, &chunk);
            continue;
        }
        kernels->propagate(&sweep->wide, &adjoints, transposed, &chunk);
        if (edge->product->exponents)
            undo_rescaling(sweep, edge->product, &job->x, &chunk, sweep->moved);
        if (unknown >= chunk.first && unknown < chunk.first + chunk.count &&
            !settle_unknown_row(sweep, edge, unknown,
                                sweep->moved + (unknown - chunk.first) * sweep->row_length,
                                unknown_sum))
            return false;
        if (states && kernels->select_columns)
            add_to_columns(sweep, edge->post->factors[0], &chunk, sweep->moved);
        else
            kernels->pull_back(&sweep->wide, job, &chunk);
    }
    return true;
}

static void add_to_sums(const struct sweep *sweep, size_t index, double unknown_sum, double *sums)
{
    const struct visit *visit = sweep->visit;
    if (sweep->plan->derivatives) {
        const struct matrix *matrix =
            &visit->matrices[sweep->plan->derivatives->edges[index].matrix];
        const double *values = matrix_in_double(sweep, matrix->values);
        const size_t most = sweep->matrix_length / SITE_PADDING * SITE_PADDING;
        double sum = sweep->engine->sites->weighted_sum(sweep->outer, values, most);
        for (size_t i = most; i < sweep->matrix_length; i++)
            sum += sweep->outer[i] * values[i];
        sums[2 * index] += sum + unknown_sum * matrix->row_sum;
        return;
    }

    if (sweep->plan->adjoints) {
        double *table = sums + adjoints_at(sweep->engine, index);
        for (size_t c = 0; c < sweep->wide.categories; c++)
            sweep->engine->wide_rows->load_columns(
                &sweep->wide, sweep->outer, c, table + c * sweep->wide.states * sweep->wide.stride);
        return;
    }

    const hmsx_cross_product_query *query = sweep->plan->cross_products;
    const double *rates = visit->models->category_rates[query->rates].values;
    double *restrict columns = visit->workspace->columns[0];
    for (size_t c = 0; c < sweep->wide.categories; c++) {
        const double distance = rates[c] * query->edges[index].length;
        sweep->engine->wide_rows->load_columns(&sweep->wide, sweep->outer, c, columns);
        for (size_t i = 0; i < sweep->wide.states * sweep->wide.stride; i++)
            sums[i] += distance * columns[i];
    }
}

/* Whether a child's rows are the first ones of its parent, as they mostly are for the larger. */
static bool leads_parent(const struct segment *segment, const struct rows *child,
                         const row_index *child_rows)
{
    const row_index *counting = segment->classes.distinct.class_of_pattern;
    return memcmp(child_rows, counting, child->classes->class_count * sizeof *counting) == 0;
}

static bool sweep_edge(struct sweep *sweep, struct sweep_edge *edge, double *sums)
{
    struct segment *segment = sweep->visit->segment;
    struct rows *const *both = edge->post->factors;
    const int larger = both[1] && both[1]->classes->class_count > both[0]->classes->class_count;
    const struct rows *factors[2] = {both[larger], both[!larger]};
    struct sweep_edge *children[2] = {edge->children[larger], edge->children[!larger]};
    const row_index *child_rows[2] = {segment->classes.distinct.class_of_pattern};
    if (factors[1])
        classes_child_rows(&segment->classes, edge->product->classes, factors[0]->classes,
                           factors[1]->classes, child_rows);

    const bool has_heir = children[0] && leads_parent(segment, factors[0], child_rows[0]);
    bool done = true;
    const int count = factors[1] ? 2 : 1;
    struct pull job = {.x.count = count, .outer = sweep->outer};
    double *values[2] = {NULL, NULL};
    for (int f = 0; f < count; f++) {
        values[f] = rows_in_double(sweep, factors[f]);
        job.x.factors[f] = (struct factor){values[f], factors[f]->exponents, child_rows[f]};
        if (f == 0 && has_heir)
            bequeath_adjoint(sweep, edge, children[f]);
        else if (children[f])
            done = done && open_edge(sweep, children[f]);
        done = done && values[f];
        job.below[f] = children[f] ? children[f]->adjoint : NULL;
    }
    double unknown_sum = 0;
    const size_t replaced = has_heir ? factors[0]->classes->class_count : 0;
    done = done && pull_through(sweep, edge, &job, replaced, &unknown_sum);
    if (done)
        add_to_sums(sweep, (size_t)(edge - sweep->edges), unknown_sum, sums);
    for (int f = 0; is_single(sweep) && f < count; f++) {
        if (values[f])
            pool_give(&segment->pool, values[f], rows_bytes(sweep, factors[f]));
    }
    return done;
}

static bool sweep_tree(struct sweep *sweep, struct sweep_edge *top, double *sums)
{
    if (!open_edge(sweep, top))
        return false;
    seed_adjoint(sweep, top);
    bool done = true;
    while (sweep->ready) {
        struct sweep_edge *edge = sweep->ready;
        sweep->ready = edge->next;
        done = done && sweep_edge(sweep, edge, sums);
        if (edge->adjoint_bytes > 0)
            pool_give(&sweep->visit->segment->pool, edge->adjoint, edge->adjoint_bytes);
    }
    return done;
}

static bool are_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return false;
    }
    return true;
}

static bool sweep_trees(struct sweep *sweep, size_t count, double *sums)
{
    if (!link_sweep_edges(sweep->visit->segment, sweep->plan, sweep->edges))
        return false;

    set_state_weights(sweep->visit->workspace, ALL_ONES);
    for (size_t e = 0; e < count; e++) {
        if (sweep->edges[e].is_top && !sweep_tree(sweep, &sweep->edges[e], sums))
            return false;
    }
    /* An adjoint can overflow where the true sums do not. */
    if (!sweep->plan->adjoints)
        return are_finite(sums, gradient_sum_count(sweep->engine, sweep->plan));

    /* That mostly starts at the top, and the library finds the rest. */
    for (size_t e = 0; e < count; e++) {
        if (sweep->edges[e].is_top &&
            !are_finite(sums + adjoints_at(sweep->engine, e), sweep->matrix_length))
            return false;
    }
    return true;
}

bool gradient_by_sweep(const struct visit *visit, const hmsx_plan *plan,
                       const struct pattern_order *order, double *sums)
{
    const size_t count = gradient_edges(plan);
    const struct engine *engine = visit->segment->engine;
    struct sweep sweep = {visit, plan, order, engine, .wide = engine->geometry};
    sweep.wide.stride = sweep.wide.wide_stride;
    sweep.row_length = sweep.wide.categories * sweep.wide.stride;
    sweep.matrix_length = sweep.wide.states * sweep.row_length;
    const size_t matrix_room = round_up(sweep.matrix_length, SITE_PADDING);
    const size_t rows = chunk_rows(engine), doubles = 2 * matrix_room + rows * sweep.row_length;
    const size_t bytes = doubles * sizeof(double) + count * sizeof(struct sweep_edge) +
                         rows * sweep.wide.categories * sizeof(int32_t);
    sweep.matrix = account_grow(visit->segment->pool.account, &visit->segment->sweep_space, bytes);
    if (!sweep.matrix)
        return false;
    sweep.outer = sweep.matrix + matrix_room;
    sweep.moved = sweep.outer + matrix_room;
    sweep.edges = (struct sweep_edge *)(sweep.matrix + doubles);
    sweep.shifts = (int32_t *)(sweep.edges + count);
    return sweep_trees(&sweep, count, sums);
}
