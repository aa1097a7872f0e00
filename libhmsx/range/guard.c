#include "guard.h"

#include "assess.h"
#include "mending/adjoints.h"
#include "mending/gradients.h"
#include "mending/likelihoods.h"
#include "partitions.h"
#include "promotion.h"
#include "retrace.h"
#include "tracing.h"

/* ---- Life ---- */

uint64_t guard_table_bytes(const hmsx_shape *shape)
{
    return sizeof(guard) + (uint64_t)shape->buffer_count * (sizeof(row_spread) + sizeof(bool)) +
           (uint64_t)shape->matrix_count * sizeof(guarded_matrix) +
           (uint64_t)shape->pattern_count * sizeof(int32_t);
}

static void free_tables(guard *self)
{
    traces_close(self);
    close_partitions(&self->partitions);
    budget_free(self->matrices);
    budget_free(self->own_sites);
    budget_free(self->transfer_space.memory);
    budget_free(self->trace_space.memory);
    budget_free(self->query_space.memory);
    budget_free(self);
}

static hmsx_status open_parts(guard *self)
{
    TRY(open_partitions(self, 1, NULL, &self->partitions));
    self->matrices = budget_allocate(self->shape->matrix_count, sizeof *self->matrices);
    return self->matrices ? self->plugin->create(self->shape, &self->state) : HMSX_ERROR_MEMORY;
}

hmsx_status guard_open(const hmsx_plugin *plugin, uint32_t device_features, hmsx_shape *shape,
                       generator *const *generators, hmsx_state **opened)
{
    guard *self = budget_allocate(1, sizeof *self);
    if (!self)
        return HMSX_ERROR_MEMORY;
    *self = (guard){
        .plugin = plugin,
        .shape = shape,
        .generators = generators,
        .states = shape->state_count,
        .patterns = shape->pattern_count,
        .categories = shape->category_count,
        .most_bits = bits_that_fit(shape->precision),
        .may_promote = shape->precision == HMSX_SINGLE && (device_features & HMSX_DEVICE_DOUBLE) &&
                       plugin->set_scaled_buffer,
    };
    const hmsx_status status = open_parts(self);
    if (status == HMSX_OK)
        *opened = (hmsx_state *)self;
    else
        free_tables(self);
    return status;
}

static void destroy(hmsx_state *state)
{
    guard *self = (guard *)state;
    self->plugin->destroy(self->state);
    free_tables(self);
}

static void get_usage(const hmsx_state *state, hmsx_usage *usage)
{
    const guard *self = (const guard *)state;
    self->plugin->get_usage(self->state, usage);
}

static hmsx_status set_thread_limit(hmsx_state *state, int32_t thread_limit)
{
    guard *self = (guard *)state;
    if (self->plugin->set_thread_limit)
        TRY(self->plugin->set_thread_limit(self->state, thread_limit));
    self->shape->thread_limit = thread_limit;
    return HMSX_OK;
}

static hmsx_status set_partitions(hmsx_state *state, int32_t count, const int32_t *partitions)
{
    return change_partitions((guard *)state, (size_t)count, partitions);
}

/* ---- Values from the client, and back ---- */

static hmsx_status make_room_for_bits(guard *self, unsigned bits)
{
    if (bits > self->most_bits && self->may_promote)
        TRY(promote(self));
    return bits > self->most_bits ? traces_open(self) : HMSX_OK;
}

static hmsx_status set_buffer(hmsx_state *state, int32_t buffer, hmsx_buffer_form form,
                              const void *data)
{
    guard *self = (guard *)state;
    const size_t rows = self->patterns * (form == HMSX_BUFFER_PARTIALS ? self->categories : 1);
    row_spread spread = form == HMSX_BUFFER_STATES ? (row_spread){.traits = TRAIT_STATES}
                                                   : spread_of_rows(data, rows, self->states);
    TRY(make_room_for_bits(self, spread.bits));
    if (self->traces.count > 0)
        TRY(forget_buffer(self, buffer));
    TRY(self->plugin->set_buffer(self->state, buffer, form, data));

    spread.traits = judged_traits(self, spread.traits, spread.bits);
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++) {
        *spread_of_buffer(self, buffer, partition) = spread;
        self->partitions.have_values[share_index(self, buffer, partition)] = true;
    }
    return spread.traits & TRAIT_DOUBTFUL ? trace_given_buffer(self, buffer, form, data) : HMSX_OK;
}

static hmsx_status set_matrix(hmsx_state *state, int32_t matrix, const double *values,
                              double row_sum)
{
    guard *self = (guard *)state;
    matrix_spread spread = spread_of_matrix(values, row_sum, self->categories, self->states);
    TRY(make_room_for_bits(self, spread.bits));
    if (self->traces.count > 0)
        TRY(forget_matrix(self, matrix));
    TRY(self->plugin->set_matrix(self->state, matrix, values, row_sum));

    spread.traits = judged_traits(self, spread.traits, spread.bits);
    self->matrices[matrix] = (guarded_matrix){spread, true, row_sum};
    return spread.traits & TRAIT_DOUBTFUL ? trace_given_matrix(self, matrix, values) : HMSX_OK;
}

static hmsx_status get_buffer(hmsx_state *state, int32_t buffer, double *values, int32_t *exponents)
{
    guard *self = (guard *)state;
    TRY(self->plugin->get_buffer(self->state, buffer, values, exponents));
    if (self->traces.count == 0)
        return HMSX_OK;
    return read_doubtful_rows(self, buffer, (scaled_buffer){values, exponents});
}

static hmsx_status get_matrix(hmsx_state *state, int32_t matrix, double *values)
{
    guard *self = (guard *)state;
    if (self->matrices[matrix].spread.traits & TRAIT_DOUBTFUL)
        return read_doubtful_matrix(self, matrix, values);
    return self->plugin->get_matrix(self->state, matrix, values);
}

static hmsx_status get_sites(hmsx_state *state, int32_t order, double *values)
{
    const guard *self = (const guard *)state;
    TRY(self->plugin->get_sites(self->state, order, values));
    read_own_sites(self, order, values);
    return HMSX_OK;
}

/* ---- Plans ---- */

static hmsx_status run_with_traces(guard *self, const hmsx_plan *plan)
{
    TRY(trace_plan(self, plan));
    TRY(self->plugin->run(self->state, plan));
    TRY(mend_likelihoods(self, plan));
    TRY(mend_gradients(self, plan));
    if (plan->adjoints)
        TRY(mend_adjoints(self, plan));
    return bound_traces(self);
}

static hmsx_status run(hmsx_state *state, const hmsx_plan *plan)
{
    guard *self = (guard *)state;
    bool doubtful = assess_plan(self, plan);
    if (doubtful && self->may_promote) {
        TRY(promote(self));
        doubtful = assess_plan(self, plan);
    }
    for (size_t k = 0; k < plan->likelihood_count; k++)
        self->partitions.items[plan->likelihoods[k].partition].has_own_sites = false;

    if (!doubtful && self->traces.count == 0) {
        TRY(self->plugin->run(self->state, plan));
        if (self->may_promote)
            note_written_values(self, plan);
        return plan->adjoints ? mend_adjoints(self, plan) : HMSX_OK;
    }
    TRY(traces_open(self));
    const hmsx_status status = run_with_traces(self, plan);
    if (status != HMSX_OK)
        forget_plan(self, plan);
    return status;
}

const hmsx_plugin guard_plugin = {
    .destroy = destroy,
    .get_usage = get_usage,
    .set_thread_limit = set_thread_limit,
    .set_partitions = set_partitions,
    .set_buffer = set_buffer,
    .get_buffer = get_buffer,
    .set_matrix = set_matrix,
    .get_matrix = get_matrix,
    .run = run,
    .get_sites = get_sites,
};
