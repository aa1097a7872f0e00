#include "likelihood.h"

#include "plugins/cpu/repeats/rows/descent.h"
#include "plugins/cpu/repeats/rows/edges.h"
#include "plugins/cpu/repeats/rows/resolve.h"
#include "plugins/cpu/sites/sums.h"

#include <string.h>

/* The rows whose products are one component's likelihood and its derivatives. */
struct held_component {
    struct rows *const *shared;   /* The two factors of a buffer, or of the foot of its trunk. */
    struct rows *own[ORDERS];     /* References to one more factor for each, or NULL. */
    root_frequencies frequencies; /* ALL_ONES if the rows include them. */
};

/* `descent` is NULL unless it comes down the trunk. */
static bool hold_component(const struct visit *visit, const hmsx_likelihood_query *query,
                           const hmsx_component *component, const struct chaining *descent,
                           struct held_component *held)
{
    if (descent) {
        held->own[0] = descend(visit, component, descent, &held->shared);
        return held->own[0] != NULL;
    }

    held->shared = visit->segment->buffers[component->buffer].factors;
    held->frequencies = frequencies_in(visit->models, component->frequencies);
    if (!resolve(visit, component->buffer))
        return false;
    if (component->child == HMSX_NONE)
        return true;
    const int32_t matrices[ORDERS] = {component->matrix, component->first_derivative,
                                      component->second_derivative};
    for (int order = 0; order <= highest_order(query); order++) {
        held->own[order] = edge_product(visit, component->child, matrices[order]);
        if (!held->own[order])
            return false;
    }
    return true;
}

static struct product product_of(const struct held_component *held, int order)
{
    struct product product;
    product.count = 0;
    for (int f = 0; f < 2 && held->shared[f]; f++)
        product_add_rows(&product, held->shared[f]);
    if (held->own[order])
        product_add_rows(&product, held->own[order]);
    return product;
}

static const double *weights_of(const struct visit *visit, const hmsx_component *component)
{
    return visit->models->category_weights[component->weights].values;
}

static void sum_components(const struct visit *visit, const hmsx_likelihood_query *query,
                           const struct held_component *held, struct span span)
{
    struct site_sums *sums = visit->workspace->sums;
    for (int order = 0; order <= highest_order(query); order++)
        site_sums_clear(&sums[order], span);
    for (size_t m = 0; m < query->component_count; m++) {
        if (query->component_count > 1)
            set_state_weights(visit->workspace, held[m].frequencies);
        for (int order = 0; order <= highest_order(query); order++) {
            const struct product product = product_of(&held[m], order);
            site_sums_add(visit->workspace, &product, weights_of(visit, &query->components[m]),
                          span, &sums[order]);
        }
    }
}

/* Whether the rows have room for exponents depends on the cut, so their values decide. */
static bool has_exponents(const struct product *product, size_t categories, struct span span)
{
    for (size_t k = span.first; product_is_scaled(product) && k < span.first + span.count; k++) {
        for (size_t c = 0; c < categories; c++) {
            int32_t sum = 0;
            for (int f = 0; f < product->count; f++) {
                const struct factor *factor = &product->factors[f];
                sum += factor->exponents ? factor->exponents[factor->rows[k] * categories + c] : 0;
            }
            if (sum != 0)
                return true;
        }
    }
    return false;
}

static double sum_plainly(const struct engine *engine, const struct product *product,
                          const double *weights, const struct pattern_order *order,
                          struct span span)
{
    double *sites = order->sites + span.position;
    engine->rows->weigh(&engine->geometry, product, weights, span.first, span.padded, sites);
    return engine->sites->sum_logs(order->weights + span.position, sites, span.count);
}

struct summation {
    const struct visit *visit;
    const hmsx_likelihood_query *query;
    const struct held_component *held;
    const struct pattern_order *order;
    double *block_sums;
    size_t helping; /* Blocks. */
};

static void sum_helping(void *context, size_t index, int seat)
{
    const struct summation *job = context;
    const struct visit visit = visit_from_seat(job->visit, seat);
    const hmsx_likelihood_query *query = job->query;
    const struct segment *segment = visit.segment;
    const struct engine *engine = segment->engine;
    const struct product first = product_of(job->held, 0);
    const struct site_weights weights = prepare_site_weights(
        visit.workspace, job->held->frequencies, weights_of(&visit, query->components));
    const bool is_simple = weights.row && query->order == 0 && query->component_count == 1;

    struct span span = span_at(segment, index * job->helping * block_patterns(engine));
    double *block_sum = job->block_sums + segment->first_block + index * job->helping;
    for (size_t left = job->helping; left > 0 && span.count > 0;
         left--, span = span_after(segment, span), block_sum++) {
        if (is_simple && !has_exponents(&first, engine->geometry.categories, span)) {
            *block_sum = sum_plainly(engine, &first, weights.row, job->order, span);
            continue;
        }
        double sums[ORDERS];
        sum_components(&visit, query, job->held, span);
        finish_sites(visit.workspace, highest_order(query), job->order, span, sums);
        for (int d = 0; d <= highest_order(query); d++)
            block_sum[(size_t)d * job->order->block_count] = sums[d];
    }
}

static void sum_blocks(struct summation job)
{
    const struct visit *visit = job.visit;
    const struct engine *engine = visit->segment->engine;
    const size_t blocks = pieces(visit->segment->pattern_count, block_patterns(engine));
    /* It waits for memory, so a byte counts as a multiply-add. */
    job.helping = visit->crew ? helping_of(block_patterns(engine) * engine->row_bytes) : blocks;
    if (blocks <= job.helping)
        sum_helping(&job, 0, visit->seat);
    else
        crew_loop(visit->crew, visit->seat, sum_helping, &job, pieces(blocks, job.helping));
}

bool run_likelihood(const struct visit *visit, const struct assignment *assignment,
                    const struct pattern_order *order, double *block_sums)
{
    struct segment *segment = visit->segment;
    const hmsx_likelihood_query *query = assignment->query;
    const size_t bytes = query->component_count * sizeof(struct held_component);
    struct held_component *held = segment_take(segment, bytes);
    if (!held)
        return false;
    memset(held, 0, bytes);

    bool done = true;
    for (size_t m = 0; done && m < query->component_count; m++)
        done = hold_component(visit, query, &query->components[m],
                              assignment->descends[m] ? assignment->chaining : NULL, &held[m]);
    if (done)
        sum_blocks((struct summation){visit, query, held, order, block_sums, 0});

    for (size_t m = 0; m < query->component_count; m++)
        for (int d = 0; d < ORDERS; d++)
            rows_release(segment, held[m].own[d]);
    pool_give(&segment->pool, held, bytes);
    return done;
}
