#include "steps.h"

#include "common/matrix_step.h"
#include "pruning.h"

#include <string.h>

static inline struct child child_at(const struct dense *dense, int32_t buffer, int32_t matrix,
                                    size_t partition, size_t rank)
{
    return (struct child){stretch_at(dense, buffer, partition, rank),
                          &dense->store.matrices.matrices[matrix]};
}

static struct stretch root_preorder(const struct dense_job *job, const hmsx_partials_step *step,
                                    size_t count, struct stretch out)
{
    const struct engine *engine = job->workspace->engine;
    const size_t stride = engine->geometry.stride;
    const size_t categories = engine->geometry.categories;
    const root_frequencies given = frequencies_in(job->plan->models, step->first);
    out.scaled = false;
    for (size_t c = 0; c < categories; c++) {
        out.exponents[c] =
            store_category(engine, given.values + c * given.step, 1, out.values + c * stride);
        out.scaled |= out.exponents[c] != 0;
    }
    for (size_t i = categories; i < count * categories; i++) {
        memcpy(out.values + i * stride, out.values + (i - categories) * stride,
               stride * sizeof *out.values);
        out.exponents[i] = out.exponents[i - categories];
    }
    return out;
}

static struct stretch run_span(const struct dense_job *job, const hmsx_partials_step *step,
                               size_t rank, size_t count, struct stretch out)
{
    if (step->kind == HMSX_STEP_ROOT_PREORDER)
        return root_preorder(job, step, count, out);

    const struct workspace *workspace = job->workspace;
    const size_t partition = (size_t)step->partition;
    const struct child first =
        child_at(job->dense, step->first, step->first_matrix, partition, rank);
    const struct child second =
        child_at(job->dense, step->second, step->second_matrix, partition, rank);
    if (step->kind == HMSX_STEP_POSTORDER)
        return multiply_children(workspace, first, second, count, out);

    struct spares *spares = spares_of(workspace);
    const struct stretch above = multiply_children(workspace, (struct child){first.rows, NULL},
                                                   second, count, spares->stretches[SPARE_PRODUCT]);
    const struct matrix down =
        matrix_transposed(workspace->engine, first.matrix, spares->transposed);
    return multiply_children(workspace, (struct child){rows_of_ones(workspace), NULL},
                             (struct child){above, &down}, count, out);
}

/* Serves any step. Returns whether its result has exponents. */
static __attribute__((noinline)) bool run_by_spans(const struct dense_job *job,
                                                   const hmsx_partials_step *step)
{
    const struct dense *dense = job->dense;
    const struct partition *partition = &dense->store.order.partitions[step->partition];
    const size_t categories = dense->store.engine.geometry.categories;
    bool any_scaled = false;
    for (size_t offset = 0, count; offset < partition->pattern_count; offset += count) {
        const size_t rank = partition->first_rank + offset;
        count = dense_span(dense, partition, offset).count;
        const struct stretch out =
            run_span(job, step, rank, count,
                     stretch_at(dense, step->destination, (size_t)step->partition, rank));
        if (!out.scaled && count < partition->pattern_count)
            memset(out.exponents, 0, count * categories * sizeof *out.exponents);
        any_scaled |= out.scaled;
    }
    return any_scaled;
}

/* The rare end of a step that run_step() has multiplied. Returns whether it has exponents. */
static __attribute__((noinline)) bool settle_step(const struct dense *dense,
                                                  const hmsx_partials_step *step, bool unsafe)
{
    const size_t index = (size_t)step->partition;
    const struct partition *partition = &dense->store.order.partitions[index];
    const struct stretch first = stretch_at(dense, step->first, index, partition->first_rank);
    const struct stretch second = stretch_at(dense, step->second, index, partition->first_rank);
    const struct stretch out = stretch_at(dense, step->destination, index, partition->first_rank);
    return settle_exponents(&dense->store.engine, first.scaled ? first.exponents : NULL,
                            second.scaled ? second.exponents : NULL, unsafe,
                            partition->pattern_count, out.values, out.exponents);
}

/* One partition of all buffers, ready for the arithmetic of addresses. */
struct view {
    double *values;
    const uint16_t *states;
    uint8_t *forms;
    size_t buffer_length, pattern_count, partition_count;
    size_t count; /* The partition's own patterns. */
};

static inline struct view view_of(const struct dense *dense, size_t index)
{
    const struct pattern_order *order = &dense->store.order;
    const size_t rank = order->partitions[index].first_rank;
    return (struct view){
        dense->values + rank * dense->row_length, dense->states + rank, dense->forms + index,
        order->pattern_count * dense->row_length, order->pattern_count, order->partition_count,
        order->partitions[index].pattern_count};
}

static inline struct dense_child states_in(struct view view, size_t tip,
                                           const struct matrix *matrix)
{
    return (struct dense_child){matrix->values, view.states + tip * view.pattern_count};
}

static inline struct dense_child rows_in(struct view view, size_t buffer,
                                         const struct matrix *matrix)
{
    return (struct dense_child){matrix->values, view.values + buffer * view.buffer_length};
}

/* Nearly every step goes straight to one kernel. Returns whether its result has exponents. */
static inline bool run_step(const struct dense_job *job, struct view view,
                            const hmsx_partials_step *step)
{
    const struct store *store = &job->dense->store;
    if (step->kind != HMSX_STEP_POSTORDER)
        return run_by_spans(job, step);
    const struct matrix *m = &store->matrices.matrices[step->first_matrix];
    const struct matrix *n = &store->matrices.matrices[step->second_matrix];
    if (!is_ordinary(m) || !is_ordinary(n))
        return run_by_spans(job, step);

    const size_t a = (size_t)step->first, b = (size_t)step->second;
    const unsigned a_form = view.forms[a * view.partition_count];
    const unsigned b_form = view.forms[b * view.partition_count];
    double *out = view.values + (size_t)step->destination * view.buffer_length;
    const struct geometry *geometry = &store->engine.geometry;
    dense_pruner *const(*pruners)[CHILD_KINDS] = store->engine.pruners->for_kinds;
    bool unsafe;
    if (a_form != FORM_STATES && b_form != FORM_STATES)
        unsafe = pruners[BY_ROWS][BY_ROWS](rows_in(view, a, m), rows_in(view, b, n), out,
                                           view.count, 0, 0, geometry);
    else if (b_form != FORM_STATES)
        unsafe = pruners[BY_STATES][BY_ROWS](states_in(view, a, m), rows_in(view, b, n), out,
                                             view.count, m->row_sum, 0, geometry);
    else if (a_form != FORM_STATES)
        unsafe = pruners[BY_STATES][BY_ROWS](states_in(view, b, n), rows_in(view, a, m), out,
                                             view.count, n->row_sum, 0, geometry);
    else
        unsafe = pruners[BY_STATES][BY_STATES](states_in(view, a, m), states_in(view, b, n), out,
                                               view.count, m->row_sum, n->row_sum, geometry);
    return (unsafe || ((a_form | b_form) & FORM_SCALED)) && settle_step(job->dense, step, unsafe);
}

void run_dense_steps(const struct dense_job *job)
{
    const hmsx_partials_step *step = job->plan->partials, *end = step + job->plan->partials_count;
    while (step < end) {
        const int32_t partition = step->partition;
        if (!job_has(job, partition)) {
            step++;
            continue;
        }
        const struct view view = view_of(job->dense, (size_t)partition);
        do {
            view.forms[(size_t)step->destination * view.partition_count] =
                run_step(job, view, step) ? FORM_SCALED : FORM_PLAIN;
        } while (++step < end && step->partition == partition);
    }
}
