#include "executor.h"

#include "buffers.h"
#include "look_ahead.h"
#include "plugins/cpu/matrices/mixing.h"
#include "plugins/cpu/planner/effort.h"
#include "plugins/cpu/repeats/layout/layout.h"
#include "plugins/cpu/repeats/queries/likelihood.h"
#include "plugins/cpu/repeats/queries/site_slopes.h"
#include "plugins/cpu/repeats/queries/sweep.h"
#include "plugins/cpu/repeats/rows/edges.h"
#include "plugins/cpu/repeats/rows/preorder.h"
#include "plugins/cpu/team/task_mode.h"
#include "plugins/cpu/team/team.h"

#include <string.h>

struct execution {
    struct repeats *repeats;
    const hmsx_plan *plan;
    struct program program;
    const struct segment_list *segments;
    double *sums; /* As run_likelihood writes them, or a gradient's shares by segment. */
    atomic_bool failed;
    struct crew *crew; /* NULL unless threads help each other. */
};

/* ---- One segment ---- */

static bool run_task(const struct visit *visit, const struct task *task)
{
    switch (task->action) {
    case PRUNE:
        return run_postorder(visit, task);
    case EXTEND_TRUNK:
    case EXTEND_CHAIN:
        return note_postorder(visit, task);
    case NOTE_PREORDER:
        return defer_preorder(visit, task);
    default:
        return run_root_preorder(visit, task);
    }
}

static bool run_gradient(const struct execution *job, const struct visit *visit, size_t index)
{
    const struct store *store = &job->repeats->store;
    const size_t count = gradient_sum_count(&store->engine, job->plan);
    double *sums = job->sums + index * count;
    memset(sums, 0, count * sizeof *sums);
    const hmsx_plan *plan = job->plan;
    if (!(job->program.tries_sweep ? gradient_by_sweep(visit, plan, &store->order, sums)
                                   : gradient_by_site_slopes(visit, plan, &store->order, sums))) {
        memset(sums, 0, count * sizeof *sums);
        if (!gradient_by_pattern(visit, plan, &store->order, sums))
            return false;
    }
    return !plan->adjoints || root_adjoints(visit, plan, &store->order, sums);
}

static bool visit_segment(const struct execution *job, size_t index, int seat)
{
    const struct store *store = &job->repeats->store;
    struct visit visit = visit_to(store, &job->segments->items[index], seat, job->plan->models);
    visit.crew = job->crew;
    const struct assignment *assignment = &job->program.assignments[visit.segment->partition];
    for (size_t i = 0; i < assignment->task_count; i++) {
        look_ahead(&visit, assignment, i);
        if (!run_task(&visit, &assignment->tasks[i]))
            return false;
    }
    if (is_gradient(job->plan))
        return run_gradient(job, &visit, index);
    return !assignment->query || run_likelihood(&visit, assignment, &store->order, job->sums);
}

static void run_segment(void *context, size_t index, int seat)
{
    struct execution *job = context;
    if (!visit_segment(job, index, seat))
        atomic_store_explicit(&job->failed, true, memory_order_relaxed);
}

/* ---- All segments ---- */

/* A program may fail in some segments only. Those of a partition must keep trunks of one shape. */
static void clear_destinations(const struct execution *job)
{
    const struct program *program = &job->program;
    for (size_t i = 0; i < job->segments->count; i++) {
        struct segment *segment = &job->segments->items[i];
        const struct assignment *assignment = &program->assignments[segment->partition];
        for (size_t k = 0; k < assignment->task_count; k++)
            buffer_assign(segment, &segment->buffers[assignment->tasks[k].destination], NULL, NULL);
        for (size_t k = 0; k < program->import_count; k++) {
            if ((size_t)program->imports[k].partition == segment->partition)
                buffer_assign(segment, &segment->buffers[program->imports[k].buffer], NULL, NULL);
        }
    }
}

static void report_likelihoods(const struct execution *job)
{
    const struct pattern_order *order = &job->repeats->store.order;
    for (size_t i = 0; i < job->plan->likelihood_count; i++) {
        const hmsx_likelihood_query *query = &job->plan->likelihoods[i];
        const struct partition *partition = &order->partitions[query->partition];
        const double *block_sums = job->sums + partition->first_block;
        double sums[ORDERS] = {0};
        for (int d = 0; d <= highest_order(query); d++, block_sums += order->block_count)
            for (size_t block = 0; block < partition->block_count; block++)
                sums[d] += block_sums[block];
        *query->result = (hmsx_result){sums[0], sums[1], sums[2]};
    }
}

static void keep_pace(struct repeats *repeats, double passes, int wanted, int granted)
{
    const int threads_before = repeats->pacing.threads;
    pacing_record(&repeats->pacing, passes, wanted, granted);
    if (repeats->pacing.threads != threads_before)
        layout_recut(repeats); /* If memory is short, the old cut serves as well. */
}

static bool run_program(struct execution *job)
{
    struct store *store = &job->repeats->store;
    if (!layout_open(job->repeats, job->program.cut) || !run_imports(job->repeats, &job->program))
        return false;
    const size_t segments = job->segments->count;
    const size_t sum_count = is_gradient(job->plan)
                                 ? segments * gradient_sum_count(&store->engine, job->plan)
                                 : ORDERS * store->order.block_count;
    if (!(job->sums =
              account_grow(store->account, &store->plan_scratch, sum_count * sizeof(double))))
        return false;

    /* Repeats save about half of the multiply-adds. */
    const double passes = passes_of(job->plan, store->order.partition_count);
    const double pass = 0.5 * (double)(store->order.pattern_count * row_work(&store->engine));
    const int wanted = (int)smaller((size_t)threads_for(&store->shape, passes * pass), segments);
    struct crew crew;
    job->crew = wanted > 1 && rows_are_worth_sharing(&store->engine) ? &crew : NULL;
    const int granted = job->crew ? crew_run(&crew, run_segment, job, segments, wanted)
                                  : team_run(run_segment, job, segments, wanted);
    job->crew = NULL;
    if (job->failed)
        return false;

    report_likelihoods(job);
    report_gradient(&store->engine, job->plan, job->sums, segments);
    if (job->program.cut == ORDINARY_CUT)
        keep_pace(job->repeats, passes, wanted, granted);
    return true;
}

/* Nodes outlive their buffers while others stand on them, so their number is bounded too. */
static bool trunk_has_room(const struct repeats *repeats)
{
    for (size_t k = 0; k < repeats->store.order.partition_count; k++) {
        const struct segment_range own = segments_of(&repeats->cuts[ORDINARY_CUT], k);
        if (own.first < own.end && own.first->trunk_node_count >= 2 * own.first->buffer_count)
            return false;
    }
    return true;
}

static bool plan_and_run(struct store *store, const hmsx_plan *plan)
{
    struct repeats *repeats = as_repeats(store);
    const bool uses_rows =
        plan->partials_count > 0 || plan->likelihood_count > 0 || is_gradient(plan);
    if (uses_rows && !repeats->is_sorted && !layout_sort(repeats))
        return false;

    const bool rows_are_shared = repeats->cuts[repeats->planner.latest_cut].count > 1;
    if (!store_prepare(store, plan,
                       threads_for_matrices(&store->shape, &store->engine, plan, rows_are_shared)))
        return false;
    mixing_judge_plan(&store->matrices, plan);
    if (!uses_rows)
        return true;

    struct execution job = {.repeats = repeats, .plan = plan};
    if (!make_program(&repeats->planner, plan, trunk_has_room(repeats), &job.program))
        return false;
    job.segments = &repeats->cuts[job.program.cut];
    if (run_program(&job))
        return true;
    clear_destinations(&job);
    forget_program(&repeats->planner, &job.program);
    return false;
}

bool run_with_repeats(struct store *store, const hmsx_plan *plan)
{
    const task_mode callers = task_mode_enter();
    const bool done = plan_and_run(store, plan);
    task_mode_restore(callers);
    return done;
}
