#include "schedule.h"

#include <stdlib.h>
#include <string.h>

static bool grow_scratch(hmsx_state *state, size_t bytes)
{
    if (bytes <= state->plan_scratch_bytes)
        return true;
    account_free(&state->account, state->plan_scratch);
    state->plan_scratch = account_allocate(&state->account, bytes);
    state->plan_scratch_bytes = state->plan_scratch ? bytes : 0;
    return state->plan_scratch != NULL;
}

static int by_readiness(const void *first, const void *second)
{
    const struct pending_edge *a = first, *b = second;
    return (a->after_steps > b->after_steps) - (a->after_steps < b->after_steps);
}

/* `ready` has room for an entry for each buffer. */
static void order_edges(const hmsx_state *state, const hmsx_plan *plan, size_t *ready,
                        struct pending_edge *pending)
{
    const hmsx_derivative_query *query = plan->derivatives;
    memset(ready, 0, (size_t)state->shape.buffer_count * sizeof *ready);
    for (size_t i = 0; i < plan->partials_count; i++)
        ready[plan->partials[i].destination] = i + 1;
    for (size_t e = 0; e < query->edge_count; e++) {
        const size_t post = ready[query->edges[e].postorder], pre = ready[query->edges[e].preorder];
        pending[e] = (struct pending_edge){e, post > pre ? post : pre};
    }
    qsort(pending, query->edge_count, sizeof *pending, by_readiness);
}

bool schedule_plan(hmsx_state *state, const hmsx_plan *plan, struct schedule *schedule)
{
    const size_t partitions = state->order.partition_count;
    const size_t edges = plan->derivatives ? plan->derivatives->edge_count : 0;
    const size_t sums = (3 + 2 * edges) * state->order.block_count;
    const size_t buffers = edges ? (size_t)state->shape.buffer_count : 0;
    if (!grow_scratch(state, sums * sizeof(double) + edges * sizeof(struct pending_edge) +
                                 partitions * sizeof(void *) +
                                 (partitions + plan->partials_count + buffers) * sizeof(size_t)))
        return false;
    schedule->block_sums = state->plan_scratch;
    schedule->edges = (struct pending_edge *)(schedule->block_sums + sums);
    schedule->edge_count = edges;
    schedule->queries = (const hmsx_likelihood_query **)(schedule->edges + edges);
    schedule->first_step = (size_t *)(schedule->queries + partitions);
    schedule->next_step = schedule->first_step + partitions;

    for (size_t k = 0; k < partitions; k++) {
        schedule->first_step[k] = END_OF_LIST;
        schedule->queries[k] = NULL;
    }
    for (size_t i = plan->partials_count; i-- > 0;) {
        size_t *first = &schedule->first_step[plan->partials[i].partition];
        schedule->next_step[i] = *first;
        *first = i;
    }
    for (size_t i = 0; i < plan->likelihood_count; i++)
        schedule->queries[plan->likelihoods[i].partition] = &plan->likelihoods[i];
    if (edges)
        order_edges(state, plan, schedule->next_step + plan->partials_count, schedule->edges);
    return true;
}
