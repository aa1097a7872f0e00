/* Post-order and pre-order operations on partials. */
#include "handles.h"
#include "partitions.h"
#include "steps.h"

#include <inttypes.h>

static inline bool holds_states(const instance *self, int32_t buffer)
{
    return buffer < self->shape.tip_count && self->holds_states[buffer];
}

static inline hmsx_status check_destination(const instance *self, size_t position,
                                            int32_t destination, int32_t first, int32_t second)
{
    if (destination == first || destination == second)
        return REFUSE("operations[%zu].destination is %" PRId32 ", which is also one of its inputs",
                      position, destination);
    if (holds_states(self, destination))
        return REFUSE("operations[%zu].destination is %" PRId32 ", a tip that holds states",
                      position, destination);
    return HMSX_OK;
}

/* `partitions` is NULL for whole buffers. */
ALWAYS_INLINE hmsx_status record_operation(instance *self, hmsx_partials_step step,
                                           const int32_t *partitions, size_t position)
{
    if (!partitions)
        return record_whole_partials(self, step);
    step.partition = partitions[position];
    return record_partials(self, step);
}

static hmsx_status update_partials(instance *self, const hmsx_operation *operations,
                                   const int32_t *partitions, size_t count)
{
    int32_t buffers = self->shape.buffer_count, matrices = self->shape.matrix_count;
    TRY(check_list("operations", operations, count));
    for (size_t k = 0; k < count; k++) {
        const hmsx_operation *entry = &operations[k];
        TRY_FIELD(operations, k, destination, buffers);
        TRY_FIELD(operations, k, left, buffers);
        TRY_FIELD(operations, k, left_matrix, matrices);
        TRY_FIELD(operations, k, right, buffers);
        TRY_FIELD(operations, k, right_matrix, matrices);
        TRY(check_destination(self, k, entry->destination, entry->left, entry->right));
    }
    for (size_t k = 0; k < count; k++) {
        const hmsx_operation *entry = &operations[k];
        hmsx_partials_step step = {.kind = HMSX_STEP_POSTORDER,
                                   .destination = entry->destination,
                                   .first = entry->left,
                                   .first_matrix = entry->left_matrix,
                                   .second = entry->right,
                                   .second_matrix = entry->right_matrix};
        TRY(record_operation(self, step, partitions, k));
    }
    return HMSX_OK;
}

hmsx_status hmsx_update_partials(hmsx_instance handle, const hmsx_operation *operations,
                                 size_t count)
{
    RETURN_CALL(handle, update_partials, operations, NULL, count);
}

static hmsx_status update_partials_by_partition(instance *self, const hmsx_operation *operations,
                                                const int32_t *partitions, size_t count)
{
    TRY(check_partitions(partitions, count, self->partition_count));
    return update_partials(self, operations, partitions, count);
}

hmsx_status hmsx_update_partials_by_partition(hmsx_instance handle,
                                              const hmsx_operation *operations,
                                              const int32_t *partitions, size_t count)
{
    RETURN_CALL(handle, update_partials_by_partition, operations, partitions, count);
}

static hmsx_status update_preorder(instance *self, const hmsx_preorder_operation *operations,
                                   const int32_t *partitions, size_t count)
{
    int32_t buffers = self->shape.buffer_count, matrices = self->shape.matrix_count;
    TRY(check_list("operations", operations, count));
    for (size_t k = 0; k < count; k++) {
        const hmsx_preorder_operation *entry = &operations[k];
        TRY_FIELD(operations, k, destination, buffers);
        TRY_FIELD(operations, k, parent, buffers);
        TRY_FIELD(operations, k, matrix, matrices);
        TRY_FIELD(operations, k, sibling, buffers);
        TRY_FIELD(operations, k, sibling_matrix, matrices);
        TRY(check_destination(self, k, entry->destination, entry->parent, entry->sibling));
    }
    for (size_t k = 0; k < count; k++) {
        const hmsx_preorder_operation *entry = &operations[k];
        hmsx_partials_step step = {.kind = HMSX_STEP_PREORDER,
                                   .destination = entry->destination,
                                   .first = entry->parent,
                                   .first_matrix = entry->matrix,
                                   .second = entry->sibling,
                                   .second_matrix = entry->sibling_matrix};
        TRY(record_operation(self, step, partitions, k));
    }
    return HMSX_OK;
}

hmsx_status hmsx_update_preorder(hmsx_instance handle, const hmsx_preorder_operation *operations,
                                 size_t count)
{
    RETURN_CALL(handle, update_preorder, operations, NULL, count);
}

static hmsx_status update_preorder_by_partition(instance *self,
                                                const hmsx_preorder_operation *operations,
                                                const int32_t *partitions, size_t count)
{
    TRY(check_partitions(partitions, count, self->partition_count));
    return update_preorder(self, operations, partitions, count);
}

hmsx_status hmsx_update_preorder_by_partition(hmsx_instance handle,
                                              const hmsx_preorder_operation *operations,
                                              const int32_t *partitions, size_t count)
{
    RETURN_CALL(handle, update_preorder_by_partition, operations, partitions, count);
}

hmsx_status record_root_preorder(instance *self, int32_t buffer, int32_t model)
{
    step_list *list = &self->queue.partials;
    record *frequencies = &self->models.frequencies.records[model].use;
    for (int32_t partition = 0; partition < self->partition_count; partition++) {
        record *output = buffer_record(self, buffer, partition);
        TRY(queue_prepare(self, list, sizeof(hmsx_partials_step), output));
        output->cause = frequencies->cause;
        if (output->cause)
            continue;
        ((hmsx_partials_step *)list->steps)[list->count++] = (hmsx_partials_step){
            HMSX_STEP_ROOT_PREORDER, partition, buffer, model, HMSX_NONE, HMSX_NONE, HMSX_NONE};
        output->plan = frequencies->plan = self->queue.plan;
    }
    return HMSX_OK;
}

static hmsx_status set_root_preorder(instance *self, int32_t buffer, int32_t model)
{
    TRY(check_index("buffer", buffer, self->shape.buffer_count));
    TRY(check_index("model", model, self->shape.model_count));
    if (holds_states(self, buffer))
        return REFUSE("buffer is %" PRId32 ", a tip that holds states", buffer);
    return record_root_preorder(self, buffer, model);
}

hmsx_status hmsx_set_root_preorder(hmsx_instance handle, int32_t buffer, int32_t model)
{
    RETURN_CALL(handle, set_root_preorder, buffer, model);
}
