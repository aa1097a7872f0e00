#include "queries.h"

#include "plugins/cpu/sites/gradients.h"
#include "pruning.h"

#include <string.h>

/* One span of a partition. */
struct place {
    const struct dense_job *job;
    size_t partition, rank;
    struct span span;
};

static struct place place_at(const struct dense_job *job, size_t index, size_t offset)
{
    const struct partition *partition = &job->dense->store.order.partitions[index];
    return (struct place){job, index, partition->first_rank + offset,
                          dense_span(job->dense, partition, offset)};
}

static void advance(struct place *place)
{
    const struct partition *partition =
        &place->job->dense->store.order.partitions[place->partition];
    *place = place_at(place->job, place->partition,
                      place->rank + place->span.count - partition->first_rank);
}

static struct stretch rows_at(const struct place *place, int32_t buffer)
{
    return stretch_at(place->job->dense, buffer, place->partition, place->rank);
}

/* above * (matrix x below), in a spare. */
static struct stretch across_edge(const struct place *place, int32_t above, int32_t matrix,
                                  int32_t below)
{
    const struct workspace *workspace = place->job->workspace;
    return multiply_children(
        workspace, (struct child){rows_at(place, above), NULL},
        (struct child){rows_at(place, below), &place->job->dense->store.matrices.matrices[matrix]},
        place->span.count, spares_of(workspace)->stretches[SPARE_PRODUCT]);
}

/* Returns one row of weights for the plain sum, or NULL if they are not moderate. */
static inline const double *site_weights(const struct dense_job *job,
                                         const hmsx_vector *frequencies, size_t step,
                                         int32_t weights_slot)
{
    const hmsx_vector *weights = &job->plan->models->category_weights[weights_slot];
    struct spares *spares = spares_of(job->workspace);
    if (spares->frequencies_version != frequencies->version ||
        spares->weights_version != weights->version) {
        spares->weights_are_moderate = multiply_weights(
            &job->dense->store.engine.geometry, (root_frequencies){frequencies->values, step},
            weights->values, spares->site_weights);
        spares->frequencies_version = frequencies->version;
        spares->weights_version = weights->version;
    }
    return spares->weights_are_moderate ? spares->site_weights : NULL;
}

/* ---- Likelihoods ---- */

/* The rows whose sums are a component's likelihood, or one of its derivatives. */
static struct stretch rows_of_component(const struct place *place, const hmsx_component *component,
                                        int order)
{
    const int32_t matrices[ORDERS] = {component->matrix, component->first_derivative,
                                      component->second_derivative};
    if (component->child != HMSX_NONE)
        return across_edge(place, component->buffer, matrices[order], component->child);
    const struct stretch rows = rows_at(place, component->buffer);
    return rows.states ? written_out(place->job->workspace, rows, place->span.count, SPARE_PRODUCT)
                       : rows;
}

static void add_component(const struct place *place, const hmsx_component *component,
                          struct stretch rows, struct site_sums *sums)
{
    const struct workspace *workspace = place->job->workspace;
    const hmsx_models *models = place->job->plan->models;
    const struct product product = {{as_factor(workspace, rows, place->span.count)}, 1};
    set_state_weights(workspace, frequencies_in(models, component->frequencies));
    site_sums_add(workspace, &product, models->category_weights[component->weights].values,
                  place->span, sums);
}

/* Serves any query. `first` has the rows of its first component's likelihood. */
static __attribute__((noinline)) void sum_with_exponents(const struct place *place,
                                                         const hmsx_likelihood_query *query,
                                                         struct stretch first)
{
    const struct workspace *workspace = place->job->workspace;
    for (int order = 0; order <= highest_order(query); order++) {
        site_sums_clear(&workspace->sums[order], place->span);
        for (size_t m = 0; m < query->component_count; m++) {
            const hmsx_component *component = &query->components[m];
            add_component(place, component,
                          order == 0 && m == 0 ? first : rows_of_component(place, component, order),
                          &workspace->sums[order]);
        }
    }
    double sums[ORDERS] = {0};
    finish_sites(workspace, highest_order(query), &place->job->dense->store.order, place->span,
                 sums);
    query->result->log_likelihood += sums[0];
    query->result->first_derivative += sums[1];
    query->result->second_derivative += sums[2];
}

static inline double sum_plainly(const struct store *store, const double *rows,
                                 const double *weights, size_t position, size_t count)
{
    double *sites = store->order.sites + position;
    store->engine.dense->dot(&store->engine.geometry, rows, weights, count, sites);
    return store->engine.sites->sum_logs(store->order.weights + position, sites, count);
}

/* `weights` is NULL unless the query may be summed plainly. */
static __attribute__((noinline)) void
sum_by_spans(const struct dense_job *job, const hmsx_likelihood_query *query, const double *weights)
{
    for (struct place place = place_at(job, (size_t)query->partition, 0); place.span.count > 0;
         advance(&place)) {
        const struct stretch rows = rows_of_component(&place, query->components, 0);
        if (weights && !rows.scaled)
            query->result->log_likelihood += sum_plainly(&job->dense->store, rows.values, weights,
                                                         place.span.position, place.span.count);
        else
            sum_with_exponents(&place, query, rows);
    }
}

static void run_likelihood(const struct dense_job *job, const hmsx_likelihood_query *query)
{
    const struct dense *dense = job->dense;
    const hmsx_component *component = query->components;
    const size_t index = (size_t)query->partition;
    const struct partition *partition = &dense->store.order.partitions[index];
    const bool is_simple = query->order == 0 && query->component_count == 1;
    const double *weights =
        is_simple ? site_weights(job, &job->plan->models->frequencies[component->frequencies],
                                 job->plan->models->frequency_steps[component->frequencies],
                                 component->weights)
                  : NULL;
    *query->result = (hmsx_result){0};
    if (weights && component->child == HMSX_NONE &&
        *form_of(dense, component->buffer, index) == FORM_PLAIN)
        query->result->log_likelihood =
            sum_plainly(&dense->store,
                        stretch_at(dense, component->buffer, index, partition->first_rank).values,
                        weights, partition->first_position, partition->pattern_count);
    else
        sum_by_spans(job, query, weights);
}

void run_dense_likelihoods(const struct dense_job *job)
{
    for (size_t i = 0; i < job->plan->likelihood_count; i++) {
        if (job_has(job, job->plan->likelihoods[i].partition))
            run_likelihood(job, &job->plan->likelihoods[i]);
    }
}

/* ---- Gradients ---- */

static struct factor factor_at(const struct place *place, int32_t buffer, enum spare spare)
{
    const struct workspace *workspace = place->job->workspace;
    const size_t count = place->span.count;
    return as_factor(workspace, written_out(workspace, rows_at(place, buffer), count, spare),
                     count);
}

/* Sums pre-order partials times post-order ones, which may go through a matrix. */
static void sum_across(const struct place *place, const hmsx_derivative_edge *edge,
                       const struct matrix *matrix, struct site_sums *sums)
{
    const struct dense_job *job = place->job;
    const struct workspace *workspace = job->workspace;
    const int32_t slot = job->plan->derivatives->weights;
    const size_t count = place->span.count;
    const struct stretch rows =
        multiply_children(workspace, (struct child){rows_at(place, edge->preorder), NULL},
                          (struct child){rows_at(place, edge->postorder), matrix}, count,
                          spares_of(workspace)->stretches[SPARE_PRODUCT]);

    const hmsx_vector ones = {UINT64_MAX, rows_of_ones(workspace).values};
    const double *weights = rows.scaled ? NULL : site_weights(job, &ones, 0, slot);
    site_sums_clear(sums, place->span);
    if (weights)
        workspace->engine->dense->dot(&workspace->engine->geometry, rows.values, weights, count,
                                      sums->value);
    else
        site_sums_add(workspace, &(struct product){{as_factor(workspace, rows, count)}, 1},
                      job->plan->models->category_weights[slot].values, place->span, sums);
}

static void add_derivatives(const struct place *place, double *sums)
{
    const struct dense_job *job = place->job;
    const struct store *store = &job->dense->store;
    const hmsx_derivative_query *query = job->plan->derivatives;
    for (size_t e = 0; e < query->edge_count; e++) {
        const hmsx_derivative_edge *edge = &query->edges[e];
        sum_across(place, edge, NULL, &job->workspace->sums[0]);
        sum_across(place, edge, &store->matrices.matrices[edge->matrix], &job->workspace->sums[1]);
        double *by_pattern =
            query->by_pattern ? query->by_pattern + e * store->order.pattern_count : NULL;
        add_ratios(job->workspace, &job->workspace->sums[0], &store->order, place->span, by_pattern,
                   sums + 2 * e);
    }
}

static void add_cross_products(const struct place *place, double *table)
{
    const struct dense_job *job = place->job;
    const hmsx_cross_product_query *query = job->plan->cross_products;
    for (size_t e = 0; e < query->edge_count; e++) {
        const struct product post = {{factor_at(place, query->edges[e].postorder, SPARE_POSTORDER)},
                                     1};
        add_cross_product_terms(job->workspace, job->plan, e, &post,
                                factor_at(place, query->edges[e].preorder, SPARE_PREORDER),
                                &job->dense->store.order, place->span, table);
    }
}

static void add_adjoints(const struct place *place, double *sums)
{
    const struct dense_job *job = place->job;
    const struct workspace *workspace = job->workspace;
    const struct pattern_order *order = &job->dense->store.order;
    const hmsx_adjoint_query *query = job->plan->adjoints;
    const struct product root = {{factor_at(place, query->root_postorder, SPARE_POSTORDER)}, 1};
    add_root_adjoints(workspace, job->plan, &root,
                      factor_at(place, query->root_preorder, SPARE_PREORDER), order, place->span,
                      sums);

    for (size_t e = 0; e < query->edge_count; e++) {
        const hmsx_preorder_operation *above = &query->edges[e].above;
        const struct stretch joined =
            across_edge(place, above->parent, above->sibling_matrix, above->sibling);
        const struct adjoint_rows rows = {
            .above = {{as_factor(workspace, joined, place->span.count)}, 1},
            .post = {{factor_at(place, query->edges[e].postorder, SPARE_POSTORDER)}, 1},
            .pre = factor_at(place, above->destination, SPARE_PREORDER),
        };
        add_edge_adjoints(workspace, job->plan, &rows, order, place->span,
                          sums + adjoints_at(workspace->engine, e));
    }
}

void run_dense_gradient(const struct dense_job *job, double *sums)
{
    memset(sums, 0, gradient_sum_count(job->workspace->engine, job->plan) * sizeof *sums);
    set_state_weights(job->workspace, ALL_ONES);
    for (size_t partition = job->first; partition < job->end; partition++) {
        for (struct place place = place_at(job, partition, 0); place.span.count > 0;
             advance(&place)) {
            if (job->plan->derivatives)
                add_derivatives(&place, sums);
            else if (job->plan->adjoints)
                add_adjoints(&place, sums);
            else
                add_cross_products(&place, sums);
        }
    }
}
