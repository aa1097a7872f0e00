/* Updating, combining, setting and reading matrices. */
#include "handles.h"
#include "libhmsx/plan/steps.h"
#include "libhmsx/process/numbers.h"
#include "queries.h"

#include <inttypes.h>
#include <string.h>

enum { HIGHEST_ORDER = 2 };

ALWAYS_INLINE hmsx_status check_updates(const instance *self, const hmsx_matrix_update *updates,
                                        size_t count, bool with_eigen)
{
    int32_t matrices = self->shape.matrix_count, models = self->shape.model_count;
    TRY(check_list("updates", updates, count));
    for (size_t k = 0; k < count; k++) {
        TRY_FIELD(updates, k, matrix, matrices);
        TRY_FIELD(updates, k, order, HIGHEST_ORDER + 1);
        if (with_eigen)
            TRY_FIELD(updates, k, eigen, models);
        if (updates[k].rates != HMSX_NONE)
            TRY_FIELD(updates, k, rates, models);
    }
    return HMSX_OK;
}

static hmsx_status update_matrices(instance *self, const hmsx_matrix_update *updates, size_t count)
{
    TRY(check_updates(self, updates, count, true));
    for (size_t k = 0; k < count;) {
        const size_t recorded = record_plain_matrices(self, &updates[k], count - k);
        if (recorded == 0)
            TRY(record_matrix(self, &updates[k]));
        k += larger(recorded, 1);
    }
    return HMSX_OK;
}

hmsx_status hmsx_update_matrices(hmsx_instance handle, const hmsx_matrix_update *updates,
                                 size_t count)
{
    RETURN_RECORDING_CALL(handle, update_matrices, updates, count);
}

/* The queue's copy of a list of eigen slots, or NULL if it has none. */
static const int32_t *find_eigen_list(const instance *self, const int32_t *eigens, size_t count)
{
    const step_list *lists = &self->queue.eigen_lists;
    for (size_t k = lists->count; k-- > 0;) {
        const int32_t *held = (const int32_t *)lists->steps + k * count;
        if (memcmp(held, eigens, count * sizeof *eigens) == 0)
            return held;
    }
    return NULL;
}

static hmsx_status record_by_category(instance *self, const int32_t *eigens, size_t count,
                                      taint eigen_cause, const hmsx_matrix_update *update)
{
    TRY(queue_prepare(self, &self->queue.matrices, sizeof(hmsx_matrix_step),
                      &self->matrices[update->matrix].use));
    const int32_t *held = find_eigen_list(self, eigens, count);
    if (held) {
        push_matrix_step(self, update, eigens[0], held, eigen_cause);
        return HMSX_OK;
    }

    step_list *lists = &self->queue.eigen_lists;
    if (lists->count == lists->capacity)
        TRY(queue_drain(self));
    int32_t *copy = (int32_t *)lists->steps + lists->count * count;
    memcpy(copy, eigens, count * sizeof *eigens);
    if (push_matrix_step(self, update, eigens[0], copy, eigen_cause)) {
        lists->count++;
        for (size_t category = 0; category < count; category++)
            self->models.eigen_records[eigens[category]].use.mark = self->queue.plan;
    }
    return HMSX_OK;
}

hmsx_status update_by_category(instance *self, const int32_t *eigens, size_t category_count,
                               const hmsx_matrix_update *updates, size_t count)
{
    TRY(check_array("eigens", eigens, category_count, self->shape.category_count, "categories"));
    taint eigen_cause = 0;
    for (size_t category = 0; category < category_count; category++) {
        TRY(check_entry("eigens", category, "", eigens[category], self->shape.model_count));
        eigen_cause =
            worse(eigen_cause, cause_of(&self->models.eigen_records[eigens[category]].use));
    }
    TRY(check_updates(self, updates, count, false));
    for (size_t k = 0; k < count; k++)
        TRY(record_by_category(self, eigens, category_count, eigen_cause, &updates[k]));
    return HMSX_OK;
}

hmsx_status hmsx_update_matrices_by_category(hmsx_instance handle, const int32_t *eigens,
                                             size_t category_count,
                                             const hmsx_matrix_update *updates, size_t count)
{
    RETURN_RECORDING_CALL(handle, update_by_category, eigens, category_count, updates, count);
}

static hmsx_status check_combinations(const instance *self,
                                      const hmsx_matrix_combination *combinations, size_t count)
{
    int32_t matrices = self->shape.matrix_count;
    TRY(check_list("combinations", combinations, count));
    for (size_t k = 0; k < count; k++) {
        const hmsx_matrix_combination *entry = &combinations[k];
        bool binary = entry->kind != HMSX_MATRIX_TRANSPOSE;
        TRY(check_entry("combinations", k, ".kind", (int32_t)entry->kind,
                        HMSX_MATRIX_TRANSPOSE + 1));
        TRY_FIELD(combinations, k, result, matrices);
        TRY_FIELD(combinations, k, first, matrices);
        if (binary)
            TRY_FIELD(combinations, k, second, matrices);
        if (entry->result == entry->first || (binary && entry->result == entry->second))
            return REFUSE("combinations[%zu].result is %" PRId32
                          ", which is also one of its operands",
                          k, entry->result);
    }
    return HMSX_OK;
}

static double combined_row_sum(hmsx_combination_kind kind, double first, double second)
{
    if (kind == HMSX_MATRIX_PRODUCT)
        return first * second;
    return kind == HMSX_MATRIX_SUM ? first + second : first;
}

static hmsx_status record_combination(instance *self, const hmsx_matrix_combination *entry)
{
    step_list *list = &self->queue.combinations;
    int32_t second_index = entry->kind == HMSX_MATRIX_TRANSPOSE ? entry->first : entry->second;
    matrix_record *result = &self->matrices[entry->result];
    matrix_record *first = &self->matrices[entry->first];
    matrix_record *second = &self->matrices[second_index];
    TRY(queue_prepare(self, list, sizeof(hmsx_combination_step), &result->use));

    result->row_sum = combined_row_sum(entry->kind, first->row_sum, second->row_sum);
    result->use.mark = worse(cause_of(&first->use), cause_of(&second->use));
    if (!cause_of(&result->use) && !isfinite(result->row_sum))
        result->use.mark = make_taint(TAINT_MATRIX_RESULT, entry->result);
    if (cause_of(&result->use))
        return HMSX_OK;

    ((hmsx_combination_step *)list->steps)[list->count++] = (hmsx_combination_step){
        entry->kind, entry->result, entry->first, second_index, result->row_sum};
    result->use.mark = first->use.mark = second->use.mark = self->queue.plan;
    return HMSX_OK;
}

static hmsx_status combine_matrices(instance *self, const hmsx_matrix_combination *combinations,
                                    size_t count)
{
    TRY(check_combinations(self, combinations, count));
    for (size_t k = 0; k < count; k++)
        TRY(record_combination(self, &combinations[k]));
    return HMSX_OK;
}

hmsx_status hmsx_combine_matrices(hmsx_instance handle, const hmsx_matrix_combination *combinations,
                                  size_t count)
{
    RETURN_CALL(handle, combine_matrices, combinations, count);
}

/* Checks the arguments, and runs any queued step that uses the matrix. */
static hmsx_status begin_access(instance *self, int32_t matrix, const double *values, size_t count)
{
    size_t states = self->shape.state_count;
    TRY(check_index("matrix", matrix, self->shape.matrix_count));
    TRY(check_array("values", values, count, self->shape.category_count * states * states,
                    "categories x states x states"));
    return queue_settle(self, &self->matrices[matrix].use);
}

static hmsx_status set_matrix(instance *self, int32_t matrix, const double *values, size_t count,
                              double row_sum)
{
    TRY(begin_access(self, matrix, values, count));
    matrix_record *target = &self->matrices[matrix];
    if (!isfinite(row_sum) || !all_finite(values, count)) {
        target->use.mark = make_taint(TAINT_BAD_MATRIX, matrix);
        return HMSX_OK;
    }
    hmsx_status status = self->plugin->set_matrix(self->state, matrix, values, row_sum);
    target->use.mark = status == HMSX_OK ? 0 : note_failure(self, status);
    target->row_sum = row_sum;
    return status;
}

hmsx_status hmsx_set_matrix(hmsx_instance handle, int32_t matrix, const double *values,
                            size_t count, double row_sum)
{
    RETURN_CALL(handle, set_matrix, matrix, values, count, row_sum);
}

static hmsx_status read_matrix(instance *self, int32_t matrix, double *values, size_t count)
{
    TRY(report_taint(self, cause_of(&self->matrices[matrix].use)));
    TRY(self->plugin->get_matrix(self->state, matrix, values));
    if (!all_finite(values, count))
        return report_taint(self, make_taint(TAINT_MATRIX_RESULT, matrix));
    return HMSX_OK;
}

static hmsx_status get_matrix(instance *self, int32_t matrix, double *values, size_t count)
{
    TRY(begin_access(self, matrix, values, count));
    hmsx_status status = read_matrix(self, matrix, values, count);
    if (status != HMSX_OK)
        fill(values, count, NAN);
    return status;
}

hmsx_status hmsx_get_matrix(hmsx_instance handle, int32_t matrix, double *values, size_t count)
{
    RETURN_CALL(handle, get_matrix, matrix, values, count);
}
