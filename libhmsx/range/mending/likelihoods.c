#include "likelihoods.h"

#include "common/magnitude.h"
#include "common/matrix_step.h"
#include "libhmsx/range/assess.h"
#include "libhmsx/range/retrace.h"

/* ---- Site values ---- */

static double *own_sites(const guard *self, int32_t order)
{
    return self->own_sites + (size_t)order * self->patterns;
}

/* Copies the plugin's site values, for the partitions that the guard does not hold. */
static hmsx_status fetch_sites(guard *self, int32_t highest_order)
{
    if (!self->own_sites)
        self->own_sites = budget_allocate(SITE_ORDERS * (uint64_t)self->patterns, sizeof(double));
    double *copy = scratch_get(&self->transfer_space, self->patterns * sizeof *copy);
    if (!self->own_sites || !copy)
        return HMSX_ERROR_MEMORY;
    for (int32_t order = 0; order <= highest_order; order++) {
        TRY(self->plugin->get_sites(self->state, order, copy));
        read_own_sites(self, order, copy);
        memcpy(own_sites(self, order), copy, self->patterns * sizeof *copy);
    }
    return HMSX_OK;
}

hmsx_status adopt_all_sites(guard *self)
{
    TRY(fetch_sites(self, SITE_ORDERS - 1));
    for (size_t k = 0; k < self->partitions.count; k++)
        self->partitions.items[k].has_own_sites = true;
    return HMSX_OK;
}

void read_own_sites(const guard *self, int32_t order, double *values)
{
    for (size_t k = 0; self->own_sites && k < self->partitions.count; k++) {
        const guarded_partition *part = &self->partitions.items[k];
        for (size_t rank = 0; part->has_own_sites && rank < part->pattern_count; rank++)
            values[part->patterns[rank]] = own_sites(self, order)[part->patterns[rank]];
    }
}

/* ---- Which sites are at risk ---- */

/* References. A root has only the first. */
typedef struct component_traces {
    trace *buffer, *child, *matrices[SITE_ORDERS];
} component_traces;

typedef struct mending {
    guard *self;
    const hmsx_models *models;
    const hmsx_likelihood_query *query;
    guarded_partition *partition;
    component_traces *traces;
    double least_safe; /* No loss can have moved a site whose log-likelihood is above this. */
} mending;

static double sum_or_one(const double *values, size_t count)
{
    return fmax(1, (double)count * largest_magnitude(values, count));
}

/* The logarithm of the most that a component can have lost, in units of one step's loss. */
static double log_of_losses(const mending *work, size_t index)
{
    const guard *self = work->self;
    const hmsx_component *component = &work->query->components[index];
    const component_traces *traces = &work->traces[index];
    unsigned traits = spread_of_buffer(self, component->buffer, work->query->partition)->traits;
    double steps = 1 + traces->buffer->lossy_steps, derivative_bits = 0;
    if (traces->child) {
        traits |= spread_of_buffer(self, component->child, work->query->partition)->traits;
        traits |= self->matrices[component->matrix].spread.traits;
        steps += traces->child->lossy_steps + traces->matrices[0]->lossy_steps;
    }
    if (traits & TRAIT_LARGE)
        return INFINITY;

    /* A derivative may be far smaller than the likelihood, or multiply a loss. */
    for (int32_t order = 1; order <= work->query->order; order++)
        derivative_bits += self->matrices[matrix_of_order(component, order)].spread.bits;
    const hmsx_models *models = work->models;
    const root_frequencies given = frequencies_in(models, component->frequencies);
    return derivative_bits * M_LN2 +
           log(steps *
               sum_or_one(models->category_weights[component->weights].values, self->categories) *
               sum_or_one(given.values, self->states + (self->categories - 1) * given.step));
}

/*
 * While no partial and no row sum is over 1, an underflow loses less than 2^-120 or 2^-940 of true
 * value, and the site's likelihood loses no more than that. A step has S of them for each entry,
 * and each of the two pre-order buffers that may stand in a component can multiply a loss by S.
 */
static double least_safe_site(const mending *work)
{
    const bool is_single = work->self->shape->precision == HMSX_SINGLE;
    const int loss_over_roundoff = is_single ? -120 + FLT_MANT_DIG : -940 + DBL_MANT_DIG;
    double losses = 0;
    for (size_t m = 0; m < work->query->component_count; m++)
        losses = fmax(losses, log_of_losses(work, m));
    const double states = (double)work->self->states;
    return loss_over_roundoff * M_LN2 + losses +
           log((double)work->query->component_count * states * states * states);
}

static bool is_below(const mending *work, size_t rank, double limit)
{
    return !(own_sites(work->self, 0)[work->partition->patterns[rank]] > limit);
}

static size_t count_below(const mending *work, const selection *chosen, double limit)
{
    size_t count = 0;
    for (size_t position = 0; position < chosen->count; position++)
        count += is_below(work, rank_at(chosen, position), limit);
    return count;
}

/*
 * Traces keep their values while the selection stays. So it takes in the sites that are near the
 * limit too, and changes only when it lacks one, or has far too many.
 */
static hmsx_status select_sites(const mending *work, size_t at_risk)
{
    const double margin = 50, near = work->least_safe + margin;
    const selection all = all_patterns(work->partition);
    selection *chosen = &work->partition->at_risk;
    const size_t wanted = count_below(work, &all, near);
    if (count_below(work, chosen, work->least_safe) == at_risk && chosen->count <= 4 * wanted)
        return HMSX_OK;

    int32_t *ranks = budget_allocate(wanted, sizeof *ranks);
    if (!ranks)
        return HMSX_ERROR_MEMORY;
    budget_free(chosen->ranks);
    *chosen = (selection){++work->self->latest_selection, 0, ranks};
    for (size_t rank = 0; rank < all.count; rank++)
        if (is_below(work, rank, near))
            ranks[chosen->count++] = (int32_t)rank;
    return HMSX_OK;
}

/* ---- Computing them ---- */

static wide component_value(const mending *work, size_t index, int32_t order, size_t position,
                            row_space space)
{
    const guard *self = work->self;
    const hmsx_component *component = &work->query->components[index];
    const component_traces *traces = &work->traces[index];
    const root_frequencies given = frequencies_in(work->models, component->frequencies);
    const double *weights = work->models->category_weights[component->weights].values;
    wide sum = {0};
    for (size_t c = 0; c < self->categories; c++) {
        const row_place place = {&work->partition->at_risk, position, c};
        const double *frequencies = given.values + c * given.step;
        if (traces->child)
            row_across(self, traces->matrices[order], traces->child, place, space.spare,
                       space.first);
        for (size_t s = 0; s < self->states; s++)
            space.first[s] = traces->child ? wide_product(space.first[s], wide_of(frequencies[s]))
                                           : wide_of(frequencies[s]);
        const wide value = wide_dot(row_of(self, traces->buffer, place), space.first, self->states);
        sum = wide_sum(sum, wide_product(wide_of(weights[c]), value));
    }
    return sum;
}

/* log L, (log L)' = L' / L and (log L)'' = L'' / L - (L' / L)^2. */
static void compute_site(const mending *work, size_t position, row_space space)
{
    wide sums[SITE_ORDERS] = {{0}};
    for (int32_t order = 0; order <= work->query->order && order < SITE_ORDERS; order++)
        for (size_t m = 0; m < work->query->component_count; m++)
            sums[order] = wide_sum(sums[order], component_value(work, m, order, position, space));

    const int32_t pattern = work->partition->patterns[rank_at(&work->partition->at_risk, position)];
    const double slope = wide_to_double(wide_quotient(sums[1], sums[0]));
    own_sites(work->self, 0)[pattern] = wide_log(sums[0]);
    own_sites(work->self, 1)[pattern] = slope;
    own_sites(work->self, 2)[pattern] =
        wide_to_double(wide_quotient(sums[2], sums[0])) - slope * slope;
}

static double weighted_sum(const mending *work, int32_t order)
{
    const double *weights = work->models->pattern_weights.values;
    double sum = 0;
    for (size_t rank = 0; order <= work->query->order && rank < work->partition->pattern_count;
         rank++) {
        const int32_t pattern = work->partition->patterns[rank];
        if (weights[pattern] != 0) /* The pattern may be impossible. */
            sum += weights[pattern] * own_sites(work->self, order)[pattern];
    }
    return sum;
}

static hmsx_status retrace_component(const mending *work, const component_traces *traces)
{
    const selection *chosen = &work->partition->at_risk;
    TRY(retrace(work->self, traces->buffer, chosen));
    if (traces->child)
        TRY(retrace(work->self, traces->child, chosen));
    for (int32_t order = 0; order < SITE_ORDERS && traces->matrices[order]; order++)
        TRY(retrace(work->self, traces->matrices[order], chosen));
    return HMSX_OK;
}

static hmsx_status mend_sites(mending *work)
{
    const selection all = all_patterns(work->partition), *chosen = &work->partition->at_risk;
    work->least_safe = least_safe_site(work);
    const size_t at_risk = count_below(work, &all, work->least_safe);
    if (at_risk == 0)
        return HMSX_OK;

    TRY(select_sites(work, at_risk));
    for (size_t m = 0; m < work->query->component_count; m++)
        TRY(retrace_component(work, &work->traces[m]));
    row_space space;
    TRY(take_row_space(work->self, &space));
    for (size_t position = 0; position < chosen->count; position++)
        if (is_below(work, rank_at(chosen, position), work->least_safe))
            compute_site(work, position, space);
    *work->query->result =
        (hmsx_result){weighted_sum(work, 0), weighted_sum(work, 1), weighted_sum(work, 2)};
    return HMSX_OK;
}

static bool hold_component(const mending *work, size_t index)
{
    const hmsx_component *component = &work->query->components[index];
    component_traces *traces = &work->traces[index];
    const int32_t partition = work->query->partition;
    if (!(traces->buffer = trace_of_buffer(work->self, component->buffer, partition)))
        return false;
    if (component->child == HMSX_NONE)
        return true;
    for (int32_t order = 0; order <= work->query->order; order++)
        if (!(traces->matrices[order] =
                  trace_of_matrix(work->self, matrix_of_order(component, order))))
            return false;
    return (traces->child = trace_of_buffer(work->self, component->child, partition)) != NULL;
}

static hmsx_status mend_query(guard *self, const hmsx_models *models,
                              const hmsx_likelihood_query *query)
{
    const size_t count = query->component_count;
    mending work = {self,
                    models,
                    query,
                    &self->partitions.items[query->partition],
                    scratch_get(&self->query_space, count * sizeof(component_traces)),
                    0};
    if (!work.traces)
        return HMSX_ERROR_MEMORY;
    memset(work.traces, 0, count * sizeof *work.traces);

    bool held = true;
    for (size_t m = 0; held && m < count; m++)
        held = hold_component(&work, m);
    work.partition->has_own_sites = true;
    const hmsx_status status = held ? mend_sites(&work) : HMSX_ERROR_MEMORY;
    for (size_t m = 0; m < count; m++) {
        trace_release(self, work.traces[m].buffer);
        trace_release(self, work.traces[m].child);
        for (int32_t order = 0; order < SITE_ORDERS; order++)
            trace_release(self, work.traces[m].matrices[order]);
    }
    return status;
}

hmsx_status mend_likelihoods(guard *self, const hmsx_plan *plan)
{
    bool fetched = false;
    for (size_t k = 0; k < plan->likelihood_count; k++) {
        const hmsx_likelihood_query *query = &plan->likelihoods[k];
        if (!likelihood_is_doubtful(self, plan->models, query))
            continue;
        /* The queries of a plan come from one call, and so have one order. */
        if (!fetched)
            TRY(fetch_sites(self, query->order));
        fetched = true;
        TRY(mend_query(self, plan->models, query));
    }
    return HMSX_OK;
}
