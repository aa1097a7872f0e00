#include "lifetime.h"

#include "libhmsx/range/guard.h"
#include "model_tables.h"
#include "partition_tables.h"
#include "queue.h"

#include <stdio.h>

uint64_t instance_table_bytes(const hmsx_shape *shape)
{
    /* No sum of a few 31-bit counts times small sizes can wrap. */
    uint64_t per_model = 4 * sizeof(model_record) + sizeof(int32_t *) + sizeof(size_t) +
                         3 * sizeof(hmsx_vector) + sizeof(hmsx_eigen_system) +
                         sizeof(hmsx_generator) + sizeof(generator *);
    uint64_t per_pattern = sizeof(int32_t) + sizeof(double) + sizeof(bool);
    return sizeof(instance) + guard_table_bytes(shape) + (uint64_t)shape->tip_count * sizeof(bool) +
           (uint64_t)shape->buffer_count * sizeof(record) +
           (uint64_t)shape->matrix_count * sizeof(matrix_record) +
           (uint64_t)shape->model_count * per_model + (uint64_t)shape->pattern_count * per_pattern;
}

static hmsx_status open_records(instance *self)
{
    const hmsx_shape *shape = &self->shape;
    self->holds_states = budget_allocate(shape->tip_count, sizeof(bool));
    self->buffers = budget_allocate(shape->buffer_count, sizeof(record));
    self->matrices = budget_allocate(shape->matrix_count, sizeof(matrix_record));
    if (!self->holds_states || !self->buffers || !self->matrices)
        return HMSX_ERROR_MEMORY;

    for (int32_t buffer = 0; buffer < shape->buffer_count; buffer++) {
        taint_kind kind = buffer < shape->tip_count ? TAINT_UNSET_TIP : TAINT_UNSET_BUFFER;
        self->buffers[buffer].mark = make_taint(kind, buffer);
    }
    for (int32_t matrix = 0; matrix < shape->matrix_count; matrix++)
        self->matrices[matrix].use.mark = make_taint(TAINT_UNSET_MATRIX, matrix);
    return HMSX_OK;
}

static hmsx_status open_parts(instance *self)
{
    TRY(open_records(self));
    TRY(partitions_open(self));
    TRY(models_open(self));
    TRY(queue_open(self));

    const hmsx_plugin *own = self->device->owner->entry;
    self->plugin = own->has_full_range ? own : &guard_plugin;
    if (own->has_full_range)
        return own->create(&self->shape, &self->state);
    return guard_open(own, self->device->facts.features, &self->shape, self->models.generators,
                      &self->state);
}

static void free_tables(instance *self)
{
    queue_close(self);
    models_close(self);
    partitions_close(self);
    budget_free(self->holds_states);
    budget_free(self->buffers);
    budget_free(self->matrices);
    budget_free(self->call_space.memory);
    budget_free(self->tree_space.memory);
    budget_free(self->table_space.memory);
    budget_free(self->series_space.memory);
    budget_free(self->note);
    budget_free(self);
}

hmsx_status instance_open(const device *chosen, const hmsx_shape *shape, instance **opened)
{
    instance *self = budget_allocate(1, sizeof *self);
    if (!self)
        return HMSX_ERROR_MEMORY;
    self->device = chosen;
    self->shape = *shape;
    snprintf(self->kernel, sizeof self->kernel, "%s", shape->kernel);
    self->shape.kernel = self->kernel;

    hmsx_status status = open_parts(self);
    if (status == HMSX_OK)
        *opened = self;
    else
        free_tables(self);
    return status;
}

void instance_close(instance *self)
{
    self->plugin->destroy(self->state);
    free_tables(self);
}
