#include "gradients.h"

#include "message.h"
#include "transfers.h"

#include <math.h>

static struct step *add_edge(hmsx_state *state, int32_t preorder, int32_t postorder)
{
    const address above = address_of(state, place_of_buffer(state, preorder));
    const address below = address_of(state, place_of_buffer(state, postorder));
    struct step *edge = message_add_step(state);
    *edge = (struct step){
        .action = STEP_EDGE,
        .first_form = above.form,
        .first = above.index,
        .second_form = below.form,
        .second = below.index,
    };
    return edge;
}

static hmsx_status download_work(hmsx_state *state, uint64_t count)
{
    return transfer_out(state, MEMORY_STORE, state->layout.frame.work_at, state->scratch,
                        count * state->layout.wide_bytes);
}

static double work_entry(const hmsx_state *state, size_t index)
{
    return get_number(state->scratch, state->layout.wide_bytes, index);
}

/* ---- Edge derivatives ---- */

static bool needs_each_pattern(const hmsx_state *state, const hmsx_derivative_query *query)
{
    return query->by_pattern != NULL || state->layout.basic;
}

static void sum_on_host(const hmsx_state *state, const double *weights, size_t edge, double *sums)
{
    const size_t patterns = state->shape.pattern_count;
    for (size_t p = 0; p < patterns; p++) {
        const double slope = work_entry(state, edge * patterns + p);
        if (weights[p] != 0) {
            sums[0] += weights[p] * slope;
            sums[1] += weights[p] * slope * slope;
        }
    }
}

static hmsx_status collect_edges(hmsx_state *state, const hmsx_models *models,
                                 const hmsx_derivative_query *query, size_t first, size_t count)
{
    const size_t patterns = state->shape.pattern_count, shares = state->parameters.frame.shares;
    if (needs_each_pattern(state, query))
        TRY(download_work(state, count * patterns));
    for (size_t k = 0; query->by_pattern != NULL && k < count * patterns; k++)
        query->by_pattern[first * patterns + k] = work_entry(state, k);

    if (!state->layout.basic)
        TRY(records_open(state, count * shares));
    for (size_t edge = 0; edge < count; edge++) {
        double sums[2] = {0};
        if (state->layout.basic)
            sum_on_host(state, models->pattern_weights.values, edge, sums);
        else
            TRY(records_sum(state, edge * shares, shares, 2, sums));
        if (query->sums != NULL)
            query->sums[first + edge] = sums[0];
        if (query->squares != NULL)
            query->squares[first + edge] = sums[1];
    }
    return HMSX_OK;
}

hmsx_status gradients_by_edge(hmsx_state *state, const hmsx_models *models,
                              const hmsx_derivative_query *query)
{
    enum { MOST_SHARES = 32 };
    const layout *sizes = &state->layout;
    struct frame *frame = &state->parameters.frame;
    frame->shares = smaller(pieces(frame->patterns, sizes->plain_threads), MOST_SHARES);
    size_t batch = smaller(sizes->message.steps, sizes->record_count / frame->shares);
    if (needs_each_pattern(state, query))
        batch = smaller(batch, sizes->work_entries / frame->patterns);

    for (size_t first = 0; first < query->edge_count; first += batch) {
        const size_t count = smaller(batch, query->edge_count - first);
        frame->weights = message_add_weights(state, models, query->weights);
        for (size_t k = first; k < first + count; k++) {
            const hmsx_derivative_edge *edge = &query->edges[k];
            add_edge(state, edge->preorder, edge->postorder)->second_matrix =
                place_of_matrix(state, edge->matrix);
        }

        launch request = plain_launch(state, KERNEL_EDGE_DERIVATIVES, count * frame->shares);
        request.flags = needs_each_pattern(state, query) ? FRAME_BY_PATTERN : 0;
        TRY(message_launch(state, request));
        message_clear(state);
        TRY(collect_edges(state, models, query, first, count));
    }
    return HMSX_OK;
}

/* ---- Cross products ---- */

/* Adds the edges in the message to the table. */
static hmsx_status add_to_table(hmsx_state *state, double *table)
{
    const layout *sizes = &state->layout;
    struct frame *frame = &state->parameters.frame;
    const uint64_t entries = (uint64_t)frame->states * frame->states;
    const uint64_t jobs = state->message.used.steps * pieces(frame->patterns, sizes->plain_threads);
    const uint64_t most_groups = 4 * sizes->busy_groups;

    frame->shares = smaller(smaller(jobs, most_groups), sizes->work_entries / entries - 1);
    TRY(message_launch(state, plain_launch(state, KERNEL_CROSS_PRODUCTS, frame->shares)));
    TRY(message_launch(state,
                       plain_launch(state, KERNEL_SUM_TABLES, smaller(entries, most_groups))));
    message_clear(state);

    TRY(download_work(state, entries));
    for (size_t k = 0; k < entries; k++)
        table[k] += work_entry(state, k);
    return HMSX_OK;
}

hmsx_status gradients_cross_products(hmsx_state *state, const hmsx_models *models,
                                     const hmsx_cross_product_query *query)
{
    struct frame *frame = &state->parameters.frame;
    for (size_t k = 0; k < (size_t)frame->states * frame->states; k++)
        query->table[k] = 0;

    for (size_t k = 0; k < query->edge_count;) {
        frame->weights = message_add_weights(state, models, query->weights);
        frame->rates = message_add_rates(state, models, query->rates);
        const capacity needed = {.steps = 1, .numbers = 1};
        for (; k < query->edge_count && message_has_room(state, needed); k++) {
            const hmsx_cross_product_edge *edge = &query->edges[k];
            const uint32_t length = message_add_numbers(state, &edge->length, 1);
            add_edge(state, edge->preorder, edge->postorder)->first_matrix = length;
        }
        TRY(add_to_table(state, query->table));
    }
    return HMSX_OK;
}

/* ---- Adjoints. The root is one more edge, the first, with ones above it. ---- */

static void add_adjoint_edge(hmsx_state *state, const hmsx_adjoint_query *query, size_t index)
{
    if (index == 0) {
        *message_add_step(state) =
            (struct step){STEP_EDGE, .first_form = FORM_ABSENT, .second_form = FORM_ABSENT};
        add_edge(state, query->root_preorder, query->root_postorder);
        return;
    }
    const hmsx_adjoint_edge *edge = &query->edges[index - 1];
    struct step *above = add_edge(state, edge->above.parent, edge->above.sibling);
    above->second_form |= FORM_MATRIX;
    above->second_matrix = place_of_matrix(state, edge->above.sibling_matrix);
    add_edge(state, edge->above.destination, edge->postorder);
}

/* Tables are counted through all edges' categories. */
static void take_tables(const hmsx_state *state, const hmsx_adjoint_query *query, size_t first,
                        size_t count)
{
    const size_t states = state->shape.state_count, square = states * states;
    const size_t categories = state->shape.category_count;
    for (size_t k = 0, table = first; k < count; k++, table++) {
        const bool is_root = table < categories;
        double *out =
            is_root ? query->root + table * states : query->tables + (table - categories) * square;
        for (size_t at = 0; at < (is_root ? states : square); at++)
            out[at] = work_entry(state, k * square + (is_root ? at * states : at));
    }
}

static launch launch_for_tables(hmsx_state *state, size_t count)
{
    enum { FEW_THREADS = 64 };
    const layout *sizes = &state->layout;
    struct frame *frame = &state->parameters.frame;
    uint32_t threads = sizes->plain_threads;
    /* A small group spends less on adding up its threads' sums. */
    if (frame->states <= TILE && !state->limits.is_cpu && count >= MOST_WAVES * sizes->busy_groups)
        threads = smaller(threads, FEW_THREADS);

    const uint64_t tiles = pieces(frame->states, TILE);
    const uint64_t across = pieces(tiles, (uint64_t)sqrt(threads));
    frame->span = pieces(tiles, across);
    return (launch){KERNEL_ADJOINT_TABLES, count * across * across, threads,
                    (size_t)threads * 2 * TILE * sizeof(double), 0};
}

static hmsx_status find_tables(hmsx_state *state, const hmsx_adjoint_query *query, size_t first,
                               size_t count)
{
    struct frame *frame = &state->parameters.frame;
    for (size_t edge = first / frame->categories; edge * frame->categories < first + count; edge++)
        add_adjoint_edge(state, query, edge);
    frame->first_table = first % frame->categories;
    TRY(message_launch(state, launch_for_tables(state, count)));
    message_clear(state);

    /* Tables of doubles need no conversion, and go straight to their place. */
    const size_t square = (size_t)frame->states * frame->states;
    const size_t roots = first < frame->categories ? smaller(count, frame->categories - first) : 0;
    if (state->layout.wide_bytes == sizeof(double) && roots < count) {
        TRY(transfer_out(state, MEMORY_STORE, frame->work_at + roots * square * sizeof(double),
                         query->tables + (first + roots - frame->categories) * square,
                         (count - roots) * square * sizeof(double)));
        count = roots;
    }
    TRY(download_work(state, count * square));
    take_tables(state, query, first, count);
    return HMSX_OK;
}

hmsx_status gradients_adjoints(hmsx_state *state, const hmsx_models *models,
                               const hmsx_adjoint_query *query)
{
    const layout *sizes = &state->layout;
    struct frame *frame = &state->parameters.frame;
    frame->weights = message_add_weights(state, models, query->weights);
    add_edge(state, query->root_preorder, query->root_postorder);
    const uint64_t groups = pieces(frame->patterns, sizes->plain_threads);
    TRY(message_launch(state, plain_launch(state, KERNEL_SITE_SHARES,
                                           smaller(groups, MOST_WAVES * sizes->busy_groups))));
    message_clear(state);

    const size_t total = (query->edge_count + 1) * frame->categories;
    const uint64_t tiles = pieces(frame->states, TILE);
    size_t batch = smaller(sizes->work_entries / frame->states / frame->states,
                           (size_t)(sizes->message.steps / 2 - 1) * frame->categories);
    batch = smaller(batch, larger(1, state->limits.group_count / (tiles * tiles)));
    for (size_t first = 0; first < total; first += batch)
        TRY(find_tables(state, query, first, smaller(batch, total - first)));
    return HMSX_OK;
}
