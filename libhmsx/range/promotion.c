#include "promotion.h"

#include "mending/likelihoods.h"

#include <string.h>

void note_written_values(guard *self, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->matrix_count; k++)
        self->matrices[plan->matrices[k].matrix].has_value = true;
    for (size_t k = 0; k < plan->combination_count; k++)
        self->matrices[plan->combinations[k].result].has_value = true;
    for (size_t k = 0; k < plan->partials_count; k++) {
        const hmsx_partials_step *step = &plan->partials[k];
        self->partitions.have_values[share_index(self, step->destination, step->partition)] = true;
    }
}

static hmsx_status copy_partitions(guard *self, hmsx_state *target)
{
    if (self->partitions.count == 1)
        return HMSX_OK;
    int32_t *of_pattern = scratch_get(&self->query_space, self->patterns * sizeof *of_pattern);
    if (!of_pattern)
        return HMSX_ERROR_MEMORY;
    for (size_t k = 0; k < self->partitions.count; k++) {
        const guarded_partition *part = &self->partitions.items[k];
        for (size_t rank = 0; rank < part->pattern_count; rank++)
            of_pattern[part->patterns[rank]] = (int32_t)k;
    }
    return self->plugin->set_partitions(target, (int32_t)self->partitions.count, of_pattern);
}

/* A tip's row has a 1 for the state that it shows, or for every state if that is unknown. */
static size_t state_of_row(const double *row, size_t states)
{
    size_t state = 0;
    while (state + 1 < states && row[state] == 0)
        state++;
    return state == 0 && row[1] != 0 ? states : state;
}

static hmsx_status copy_states(const guard *self, int32_t tip, scaled_buffer copy,
                               hmsx_state *target)
{
    int32_t *states = copy.exponents;
    for (size_t pattern = 0; pattern < self->patterns; pattern++)
        states[pattern] = (int32_t)state_of_row(copy.values + pattern * self->states, self->states);
    return self->plugin->set_buffer(target, tip, HMSX_BUFFER_STATES, states);
}

/* The plugin may have written anything for these. */
static void clear_rows(const guard *self, const guarded_partition *part, scaled_buffer copy)
{
    for (size_t c = 0; c < self->categories; c++) {
        for (size_t rank = 0; rank < part->pattern_count; rank++) {
            const size_t row = c * self->patterns + (size_t)part->patterns[rank];
            memset(copy.values + row * self->states, 0, self->states * sizeof *copy.values);
            copy.exponents[row] = 0;
        }
    }
}

static hmsx_status copy_buffer(guard *self, int32_t buffer, hmsx_state *target)
{
    const bool *have_values = &self->partitions.have_values[share_index(self, buffer, 0)];
    if (!memchr(have_values, true, self->partitions.count))
        return HMSX_OK;
    scaled_buffer copy;
    TRY(fetch_buffer(self, buffer, &copy));
    if (spread_of_buffer(self, buffer, 0)->traits & TRAIT_STATES)
        return copy_states(self, buffer, copy, target);
    for (size_t k = 0; k < self->partitions.count; k++)
        if (!have_values[k])
            clear_rows(self, &self->partitions.items[k], copy);
    return self->plugin->set_scaled_buffer(target, buffer, copy.values, copy.exponents);
}

static hmsx_status copy_values(guard *self, hmsx_state *target)
{
    TRY(copy_partitions(self, target));
    for (int32_t buffer = 0; buffer < self->shape->buffer_count; buffer++)
        TRY(copy_buffer(self, buffer, target));
    for (int32_t matrix = 0; matrix < self->shape->matrix_count; matrix++) {
        double *copy;
        if (!self->matrices[matrix].has_value)
            continue;
        TRY(fetch_matrix(self, matrix, &copy));
        TRY(self->plugin->set_matrix(target, matrix, copy, self->matrices[matrix].row_sum));
    }
    return adopt_all_sites(self);
}

hmsx_status promote(guard *self)
{
    self->may_promote = false;
    hmsx_shape shape = *self->shape;
    shape.precision = HMSX_DOUBLE;
    hmsx_memory_need need;
    hmsx_state *target;
    if (self->plugin->check(&shape, &need) != HMSX_OK ||
        self->plugin->create(&shape, &target) != HMSX_OK)
        return HMSX_OK;

    const hmsx_status status = copy_values(self, target);
    self->plugin->destroy(status == HMSX_OK ? self->state : target);
    if (status != HMSX_OK)
        return status == HMSX_ERROR_DEVICE ? status : HMSX_OK;
    self->state = target;
    self->shape->precision = HMSX_DOUBLE;
    self->most_bits = bits_that_fit(HMSX_DOUBLE);
    return HMSX_OK;
}
