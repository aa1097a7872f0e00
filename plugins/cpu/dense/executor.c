#include "executor.h"

#include "plugins/cpu/planner/effort.h"
#include "plugins/cpu/sites/gradients.h"
#include "plugins/cpu/team/team.h"
#include "queries.h"

/* Their number follows from the partitions alone, so that threads do not change a sum's bits. */
enum { MOST_GRADIENT_SHARES = 16 };

struct shared_job {
    const struct dense *dense;
    const hmsx_plan *plan;
    size_t shares;
    double *gradient_sums;
};

static struct dense_job share_of(const struct shared_job *whole, size_t share, int seat)
{
    const struct store *store = &whole->dense->store;
    const size_t count = store->order.partition_count;
    return (struct dense_job){whole->dense, whole->plan, &store->workspaces[seat],
                              count * share / whole->shares, count * (share + 1) / whole->shares};
}

static void run_job(const struct dense_job *job)
{
    run_dense_steps(job);
    run_dense_likelihoods(job);
}

static void run_share(void *context, size_t share, int seat)
{
    const struct dense_job job = share_of(context, share, seat);
    run_job(&job);
}

static void run_gradient_share(void *context, size_t share, int seat)
{
    const struct shared_job *whole = context;
    const struct dense_job job = share_of(whole, share, seat);
    const size_t count = gradient_sum_count(job.workspace->engine, whole->plan);
    run_dense_gradient(&job, whole->gradient_sums + share * count);
}

static bool run_gradient(struct store *store, const hmsx_plan *plan, int threads)
{
    const size_t shares = smaller(MOST_GRADIENT_SHARES, store->order.partition_count);
    const size_t bytes = shares * gradient_sum_count(&store->engine, plan) * sizeof(double);
    struct shared_job whole = {as_dense(store), plan, shares,
                               account_grow(store->account, &store->plan_scratch, bytes)};
    if (!whole.gradient_sums)
        return false;
    team_run(run_gradient_share, &whole, shares, threads);
    report_gradient(&store->engine, plan, whole.gradient_sums, shares);
    return true;
}

static int threads_for_rows(const struct store *store, const hmsx_plan *plan)
{
    const size_t partitions = store->order.partition_count;
    if (partitions == 1)
        return 1;
    const double pass = 2.0 * (double)(store->order.pattern_count * row_work(&store->engine));
    return (int)smaller((size_t)threads_for(&store->shape, passes_of(plan, partitions) * pass),
                        partitions);
}

bool run_dense_plan(struct store *store, const hmsx_plan *plan)
{
    const int threads = threads_for_rows(store, plan);
    if (!store_prepare(store, plan,
                       threads_for_matrices(&store->shape, &store->engine, plan, threads > 1)))
        return false;

    if (threads > 1) {
        struct shared_job whole = {as_dense(store), plan, (size_t)threads, NULL};
        team_run(run_share, &whole, whole.shares, threads);
    } else {
        run_job(&(struct dense_job){as_dense(store), plan, store->workspaces, 0,
                                    store->order.partition_count});
    }
    return !is_gradient(plan) || run_gradient(store, plan, threads);
}
