/*
 * A table for each block would be too large, so the blocks form a fixed number of groups instead.
 * Groups ignore the segments, which they only read.
 */
#include "cross_products.h"

#include "likelihood.h"
#include "team.h"

#include <math.h>

enum { MAX_GROUPS = 32, MAX_TABLE_BYTES = 64 << 20 };

struct job {
    hmsx_state *state;
    const hmsx_plan *plan;
    size_t group_count, table_entries;
    double *tables;
};

static bool all_zero(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] != 0)
            return false;
    }
    return true;
}

/* Scales each category of the expanded pre-order rows by its share of the pattern's weight. */
static void weigh_rows(const struct walk *walk, const hmsx_cross_product_query *query,
                       double length, const double *pattern_weights, bool scaled, struct span span)
{
    const struct geometry *geometry = &walk->segment->engine->geometry;
    const struct workspace *workspace = walk->workspace;
    const struct site_sums *likelihoods = &workspace->sums[0];
    const double *rates = walk->models->category_rates[query->rates].values;
    const double *weights = walk->models->category_weights[query->weights].values;
    const size_t stride = geometry->wide_stride;

    size_t at = 0;
    for (size_t k = 0; k < span.count; k++) {
        const double share =
            pattern_weights[k] == 0 ? 0 : pattern_weights[k] * length / likelihoods->value[k];
        for (size_t c = 0; c < geometry->categories; c++, at += stride) {
            double *pre = workspace->expanded[0] + at;
            double factor = share * weights[c] * rates[c];
            if (scaled) {
                /* A row of zeros may carry any exponent. */
                const int64_t shift = workspace->term_exponents[c][k] - likelihoods->exponent[k];
                if (workspace->terms[c][k] == 0 && isfinite(factor) &&
                    (all_zero(pre, stride) || all_zero(workspace->expanded[1] + at, stride)))
                    factor = 0;
                factor = scalbln(factor, shift);
            }
            for (size_t s = 0; s < stride; s++)
                pre[s] *= factor;
        }
    }
}

static void add_block(const struct walk *walk, const struct job *job,
                      const hmsx_cross_product_edge *edge, struct span span, double *table)
{
    const struct segment *segment = walk->segment;
    const struct engine *engine = segment->engine;
    const struct geometry *geometry = &engine->geometry;
    const struct workspace *workspace = walk->workspace;
    const hmsx_cross_product_query *query = job->plan->cross_products;

    struct product pre = {.count = 0}, post = {.count = 0};
    product_add_buffer(&pre, &segment->buffers[edge->preorder]);
    product_add_buffer(&post, &segment->buffers[edge->postorder]);
    struct product both = post;
    product_add_buffer(&both, &segment->buffers[edge->preorder]);

    site_sums_clear(&workspace->sums[0], span);
    site_sums_add(walk, &both, walk->models->category_weights[query->weights].values, span,
                  &workspace->sums[0]);
    engine->rows->expand(geometry, &pre, span.first, span.count, workspace->expanded[0]);
    engine->rows->expand(geometry, &post, span.first, span.count, workspace->expanded[1]);
    weigh_rows(walk, query, edge->length,
               job->state->order.weights + segment->first_position + span.first,
               product_is_scaled(&both), span);
    engine->multiply(&(struct matrix_product){.a = workspace->expanded[0],
                                              .b = workspace->expanded[1],
                                              .out = table,
                                              .rows = geometry->states,
                                              .depth = span.count * geometry->categories,
                                              .width = geometry->wide_stride,
                                              .a_row = 1,
                                              .a_depth = geometry->wide_stride,
                                              .b_stride = geometry->wide_stride,
                                              .out_stride = geometry->wide_stride,
                                              .accumulate = true});
}

static void sum_group(void *context, size_t group, int lane)
{
    const struct job *job = context;
    hmsx_state *state = job->state;
    const hmsx_cross_product_query *query = job->plan->cross_products;
    const size_t first = state->order.block_count * group / job->group_count;
    const size_t end = state->order.block_count * (group + 1) / job->group_count;

    struct segment *start = state->segments.items;
    const struct segment *last = start + state->segments.count - 1;
    while (start < last && start[1].first_block <= first)
        start++;
    struct walk walk = {start, &state->workspaces[lane], NULL, job->plan->models};
    set_state_weights(&walk, NULL);

    for (size_t e = 0; e < query->edge_count; e++) {
        walk.segment = start;
        for (size_t block = first; block < end; block++) {
            if (walk.segment < last && walk.segment[1].first_block <= block)
                walk.segment++;
            const size_t offset =
                (block - walk.segment->first_block) * block_patterns(&state->engine);
            add_block(&walk, job, &query->edges[e], span_at(walk.segment, offset),
                      job->tables + group * job->table_entries);
        }
    }
}

bool run_cross_products(hmsx_state *state, const hmsx_plan *plan, int thread_count)
{
    const size_t states = state->engine.geometry.states,
                 stride = state->engine.geometry.wide_stride;
    struct job job = {state, plan, .table_entries = states * stride};
    const size_t table_bytes = job.table_entries * sizeof(double);
    job.group_count =
        smaller(smaller(MAX_GROUPS, 1 + MAX_TABLE_BYTES / table_bytes), state->order.block_count);
    job.tables = account_allocate_zeroed(&state->account, job.group_count * table_bytes);
    if (!job.tables)
        return false;

    team_run(sum_group, &job, job.group_count, thread_count);
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            double sum = 0;
            for (size_t group = 0; group < job.group_count; group++)
                sum += job.tables[group * job.table_entries + i * stride + j];
            plan->cross_products->table[i * states + j] = sum;
        }
    }
    account_free(&state->account, job.tables);
    return true;
}
