#include "run.h"

#include "cross_products.h"
#include "exponential.h"
#include "likelihood.h"
#include "schedule.h"
#include "team.h"

/* Multiply-adds, a few microseconds' worth, that make it worth handing work to one more thread. */
#define WORK_PER_THREAD 60e3

/* What a matrix's exponentials cost, for each state and category, in multiply-adds. */
#define WORK_PER_EXPONENTIAL 30.0

struct job {
    hmsx_state *state;
    const hmsx_plan *plan;
    struct schedule schedule;
    size_t matrix_shares;
    atomic_bool failed;
};

static int threads_for(const hmsx_state *state, double work)
{
    const double threads = work / WORK_PER_THREAD;
    return threads >= state->shape.thread_limit ? state->shape.thread_limit
           : threads > 1                        ? (int)threads
                                                : 1;
}

static void build_matrices(void *context, size_t share, int lane)
{
    const struct job *job = context;
    const size_t first = job->plan->matrix_count * share / job->matrix_shares;
    const size_t end = job->plan->matrix_count * (share + 1) / job->matrix_shares;
    exponentials_build(&job->state->matrices, job->plan->models, job->plan->matrices + first,
                       end - first, &job->state->workspaces[lane]);
}

static void combine_matrices(void *context, size_t index, int lane)
{
    (void)index;
    const struct job *job = context;
    for (size_t i = 0; i < job->plan->combination_count; i++)
        matrix_combine(&job->state->matrices, &job->plan->combinations[i],
                       &job->state->workspaces[lane]);
}

static bool run_matrices(struct job *job)
{
    const hmsx_plan *plan = job->plan;
    if (plan->matrix_count > 0) {
        if (!exponentials_prepare(&job->state->matrices, plan))
            return false;
        const struct geometry *geometry = &job->state->engine.geometry;
        const double work = (double)(plan->matrix_count * geometry->categories * geometry->states) *
                            ((double)(geometry->states * geometry->stride) + WORK_PER_EXPONENTIAL);
        const int threads = threads_for(job->state, work);
        job->matrix_shares = smaller((size_t)threads, plan->matrix_count);
        team_run(build_matrices, job, job->matrix_shares, threads);
    }
    if (plan->combination_count > 0)
        team_run(combine_matrices, job, 1, 1);
    return true;
}

static bool walk_plan(const struct job *job, const struct walk *walk)
{
    const hmsx_plan *plan = job->plan;
    const struct schedule *schedule = &job->schedule;
    const struct pattern_order *order = &job->state->order;
    const size_t partition = walk->segment->partition;

    const struct pending_edge *edge = schedule->edges, *end = edge + schedule->edge_count;
    for (size_t step = schedule->first_step[partition];; step = schedule->next_step[step]) {
        for (; edge < end && edge->after_steps <= step; edge++) {
            if (!run_edge_derivative(walk, plan->derivatives, edge->edge, order,
                                     (size_t)job->state->shape.pattern_count, schedule->block_sums))
                return false;
        }
        if (step == END_OF_LIST)
            break;
        if (!run_partials_step(walk, &plan->partials[step]))
            return false;
    }
    const hmsx_likelihood_query *query = schedule->queries[partition];
    return !query || run_likelihood(walk, query, order, schedule->block_sums);
}

static void run_segment(void *context, size_t index, int lane)
{
    struct job *job = context;
    hmsx_state *state = job->state;
    const struct walk walk = {&state->segments.items[index], &state->workspaces[lane],
                              state->matrices.matrices, job->plan->models};
    if (!walk_plan(job, &walk))
        atomic_store_explicit(&job->failed, true, memory_order_relaxed);
}

static double sum_in_order(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static void report_sums(const struct job *job)
{
    const struct pattern_order *order = &job->state->order;
    const double *block_sums = job->schedule.block_sums;
    const size_t blocks = order->block_count;
    for (size_t i = 0; i < job->plan->likelihood_count; i++) {
        const hmsx_likelihood_query *query = &job->plan->likelihoods[i];
        const struct partition *partition = &order->partitions[query->partition];
        double sums[3] = {0};
        for (int32_t d = 0; d <= query->order; d++)
            sums[d] = sum_in_order(block_sums + (size_t)d * blocks + partition->first_block,
                                   partition->block_count);
        *query->result = (hmsx_result){sums[0], sums[1], sums[2]};
    }

    const hmsx_derivative_query *query = job->plan->derivatives;
    for (size_t e = 0; query && e < query->edge_count; e++) {
        if (query->sums)
            query->sums[e] = sum_in_order(block_sums + 2 * e * blocks, blocks);
        if (query->squares)
            query->squares[e] = sum_in_order(block_sums + (2 * e + 1) * blocks, blocks);
    }
}

/* The multiply-adds of one operation on all patterns, of which repeats save about half. */
static double work_per_pass(const hmsx_state *state)
{
    return 0.5 * state->shape.pattern_count * (double)row_work(&state->engine);
}

static bool run_segments(struct job *job)
{
    hmsx_state *state = job->state;
    const hmsx_plan *plan = job->plan;
    if (!schedule_plan(state, plan, &job->schedule))
        return false;
    const double passes = (double)(plan->partials_count + 2 * plan->likelihood_count) /
                              (double)state->order.partition_count +
                          2.0 * (double)job->schedule.edge_count;
    team_run(run_segment, job, state->segments.count,
             threads_for(state, passes * work_per_pass(state)));
    if (job->failed)
        return false;
    report_sums(job);
    return true;
}

bool run_plan(hmsx_state *state, const hmsx_plan *plan)
{
    struct job job = {.state = state, .plan = plan};
    if (!run_matrices(&job))
        return false;
    const bool has_query = plan->likelihood_count || plan->derivatives || plan->cross_products;
    if (!has_query && plan->partials_count == 0)
        return true;

    if (!state->order.sorted && !layout_sort(state))
        return false;
    if (has_query)
        layout_update_weights(&state->order, &plan->models->pattern_weights);
    if (!run_segments(&job))
        return false;
    if (!plan->cross_products)
        return true;
    const double passes = 4.0 * (double)plan->cross_products->edge_count;
    return run_cross_products(state, plan, threads_for(state, passes * work_per_pass(state)));
}
