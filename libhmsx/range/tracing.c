#include "tracing.h"

#include "common/matrix_step.h"
#include "retrace.h"

static trace **entry_of_buffer(const guard *self, int32_t buffer, int32_t partition)
{
    return &self->partitions.traces[share_index(self, buffer, partition)];
}

/* If memory is short, a value is lost, and a result that needs it says so. */
static hmsx_status empty_overwritten(guard *self, bool save)
{
    hmsx_status status = HMSX_OK;
    while (self->traces.overwritten) {
        trace *item = self->traces.overwritten;
        self->traces.overwritten = item->next;
        if (save && status == HMSX_OK && item->references > 1 &&
            retrace_whole(self, item) == HMSX_ERROR_DEVICE)
            status = HMSX_ERROR_DEVICE;
        item->index = HMSX_NONE;
        trace_release(self, item);
    }
    return status;
}

hmsx_status forget_buffer(guard *self, int32_t buffer)
{
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++)
        trace_replace(self, entry_of_buffer(self, buffer, partition), NULL);
    return empty_overwritten(self, true);
}

hmsx_status forget_matrix(guard *self, int32_t matrix)
{
    trace_replace(self, &self->traces.of_matrices[matrix], NULL);
    return empty_overwritten(self, true);
}

/* ---- Given values ---- */

/* `steps` are those from one category, and from one pattern, to the next. */
static trace *given_rows(guard *self, int32_t partition, const double *values, size_t category_step,
                         size_t pattern_step)
{
    const guarded_partition *part = &self->partitions.items[partition];
    trace *item = trace_create_given(self, TRACE_GIVEN_ROWS, part->pattern_count);
    wide *to = item ? item->values : NULL;
    for (size_t rank = 0; item && rank < part->pattern_count; rank++)
        for (size_t c = 0; c < self->categories; c++)
            for (size_t s = 0; s < self->states; s++)
                *to++ =
                    wide_of(values[c * category_step + part->patterns[rank] * pattern_step + s]);
    return item;
}

hmsx_status trace_given_buffer(guard *self, int32_t buffer, hmsx_buffer_form form,
                               const double *values)
{
    const size_t category_step = form == HMSX_BUFFER_PARTIALS ? self->patterns * self->states : 0;
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++) {
        trace **entry = entry_of_buffer(self, buffer, partition);
        if (!(*entry = given_rows(self, partition, values, category_step, self->states)))
            return HMSX_ERROR_MEMORY;
    }
    return HMSX_OK;
}

hmsx_status trace_given_matrix(guard *self, int32_t matrix, const double *values)
{
    trace *item = self->traces.of_matrices[matrix] =
        trace_create_given(self, TRACE_GIVEN_MATRIX, 0);
    if (!item)
        return HMSX_ERROR_MEMORY;
    for (size_t c = 0; c < self->categories; c++)
        wide_matrix_set(wide_matrix_at(item->values, self->states, c),
                        values + c * self->states * self->states);
    return HMSX_OK;
}

/* ---- Steps. Each of these returns a reference, or NULL. ---- */

static bool is_recipe_of(const guard *self, const recipe *item, const hmsx_matrix_step *step,
                         const double *rates)
{
    for (size_t c = 0; item && c < self->categories; c++)
        if (item->categories[c].source != self->generators[slot_of_category(step, c)] ||
            item->categories[c].rate != rates[c])
            return false;
    return item != NULL;
}

static recipe *recipe_of(guard *self, const hmsx_models *models, const hmsx_matrix_step *step)
{
    const double *rates = models->category_rates[step->rates].values;
    recipe *item = self->traces.latest_recipe;
    if (!is_recipe_of(self, item, step, rates)) {
        recipe_release(self, item);
        item = self->traces.latest_recipe =
            budget_allocate(1, sizeof *item + self->categories * sizeof *item->categories);
        if (!item)
            return NULL;
        item->references = 1;
        for (size_t c = 0; c < self->categories; c++)
            item->categories[c] = (struct category_model){
                generator_retain(self->generators[slot_of_category(step, c)]), rates[c]};
    }
    item->references++;
    return item;
}

static trace *trace_of_exponential(guard *self, const hmsx_models *models,
                                   const hmsx_matrix_step *step)
{
    trace *item = trace_create(self, TRACE_EXPONENTIAL);
    if (!item || !(item->recipe = recipe_of(self, models, step))) {
        trace_release(self, item);
        return NULL;
    }
    item->index = step->order;
    item->length = step->length;
    item->lossy_steps = 1;
    return item;
}

/* Takes over the reference to an item whose first `count` inputs have been asked for. */
static trace *with_inputs(guard *self, trace *item, int count)
{
    item->lossy_steps = 1;
    for (int k = 0; k < count; k++) {
        if (!item->inputs[k]) {
            trace_release(self, item);
            return NULL;
        }
        item->lossy_steps += item->inputs[k]->lossy_steps;
    }
    return item;
}

static trace *trace_of_combination(guard *self, const hmsx_combination_step *step)
{
    trace *item = trace_create(self, TRACE_COMBINATION);
    if (!item)
        return NULL;
    item->index = (int32_t)step->kind;
    item->inputs[0] = trace_of_matrix(self, step->first);
    item->inputs[1] = trace_of_matrix(self, step->second);
    return with_inputs(self, item, 2);
}

static trace *trace_of_partials(guard *self, const hmsx_models *models,
                                const hmsx_partials_step *step)
{
    if (step->kind == HMSX_STEP_ROOT_PREORDER)
        return given_rows(self, step->partition, models->frequencies[step->first].values,
                          models->frequency_steps[step->first], 0);

    trace *item =
        trace_create(self, step->kind == HMSX_STEP_POSTORDER ? TRACE_POSTORDER : TRACE_PREORDER);
    if (!item)
        return NULL;
    item->partition = step->partition;
    item->inputs[0] = trace_of_buffer(self, step->first, step->partition);
    item->inputs[1] = trace_of_matrix(self, step->first_matrix);
    item->inputs[2] = trace_of_buffer(self, step->second, step->partition);
    item->inputs[3] = trace_of_matrix(self, step->second_matrix);
    return with_inputs(self, item, TRACE_INPUTS);
}

/* ---- Plans ---- */

static bool trace_matrices(guard *self, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->matrix_count; k++) {
        const hmsx_matrix_step *step = &plan->matrices[k];
        trace *item = NULL;
        if ((self->matrices[step->matrix].spread.traits & TRAIT_DOUBTFUL) &&
            !(item = trace_of_exponential(self, plan->models, step)))
            return false;
        trace_replace(self, &self->traces.of_matrices[step->matrix], item);
    }
    for (size_t k = 0; k < plan->combination_count; k++) {
        const hmsx_combination_step *step = &plan->combinations[k];
        trace *item = NULL;
        if ((self->matrices[step->result].spread.traits & TRAIT_DOUBTFUL) &&
            !(item = trace_of_combination(self, step)))
            return false;
        trace_replace(self, &self->traces.of_matrices[step->result], item);
    }
    return true;
}

static bool trace_partials(guard *self, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->partials_count; k++) {
        const hmsx_partials_step *step = &plan->partials[k];
        trace *item = NULL;
        if ((spread_of_buffer(self, step->destination, step->partition)->traits & TRAIT_DOUBTFUL) &&
            !(item = trace_of_partials(self, plan->models, step)))
            return false;
        trace_replace(self, entry_of_buffer(self, step->destination, step->partition), item);
    }
    return true;
}

/* Values are saved last, since the plan mostly replaces the traces that needed them. */
hmsx_status trace_plan(guard *self, const hmsx_plan *plan)
{
    if (!trace_matrices(self, plan) || !trace_partials(self, plan))
        return HMSX_ERROR_MEMORY;
    return empty_overwritten(self, true);
}

void forget_plan(guard *self, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->matrix_count; k++)
        trace_replace(self, &self->traces.of_matrices[plan->matrices[k].matrix], NULL);
    for (size_t k = 0; k < plan->combination_count; k++)
        trace_replace(self, &self->traces.of_matrices[plan->combinations[k].result], NULL);
    for (size_t k = 0; k < plan->partials_count; k++) {
        const hmsx_partials_step *step = &plan->partials[k];
        trace_replace(self, entry_of_buffer(self, step->destination, step->partition), NULL);
    }
    empty_overwritten(self, false);
}

/* A lack of memory only leaves a trace as long as it was. */
static hmsx_status complete_table(guard *self, trace **table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_doubtful(table[i]) && retrace_whole(self, table[i]) == HMSX_ERROR_DEVICE)
            return HMSX_ERROR_DEVICE;
    return HMSX_OK;
}

hmsx_status bound_traces(guard *self)
{
    enum { TRACES_PER_VALUE = 4 }; /* A sampler's old and new trees need at most about 2. */
    const size_t shares = (size_t)self->shape->buffer_count * self->partitions.count;
    const size_t matrices = (size_t)self->shape->matrix_count;
    if (self->traces.count <= TRACES_PER_VALUE * (shares + matrices))
        return HMSX_OK;
    TRY(complete_table(self, self->traces.of_matrices, matrices));
    return complete_table(self, self->partitions.traces, shares);
}
