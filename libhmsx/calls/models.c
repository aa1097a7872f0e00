/* Setting models and pattern weights. */
#include "handles.h"
#include "libhmsx/model/analysis.h"
#include "libhmsx/plan/model_tables.h"
#include "libhmsx/plan/queue.h"
#include "libhmsx/process/numbers.h"
#include "tips.h"

#include <string.h>

static bool same_bits(const double *a, const double *b, size_t count)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < count && !differences; i++)
        differences = bits_of(a[i]) ^ bits_of(b[i]);
    return !differences;
}

static hmsx_status note_lack_of_memory(instance *self, model_record *slot)
{
    slot->use.mark = note_failure(self, HMSX_ERROR_MEMORY);
    return HMSX_ERROR_MEMORY;
}

static hmsx_status check_plugin_knows(const instance *self, const char *what)
{
    if (self->device->owner->entry->abi > 1)
        return HMSX_OK;
    return FAIL(HMSX_ERROR_NO_DEVICE,
                "the plugin of %s was built for hmsx 0.1, which had no %s; use another device",
                self->device->name, what);
}

/* Empties a slot, and gives a generator that nothing else refers to. */
static hmsx_status clear_generator(instance *self, int32_t model, generator **cleared)
{
    const size_t states = self->shape.state_count;
    model_record *slot = &self->models.eigen_records[model];
    generator **held = &self->models.generators[model];
    TRY(queue_settle(self, &slot->use));
    self->models.eigens[model].version = 0;
    if (!*held || (*held)->references > 1) {
        generator_release(*held);
        if (!(*held = generator_create(states, analysis_working_bytes(states))))
            return note_lack_of_memory(self, slot);
    }
    *cleared = *held;
    return HMSX_OK;
}

/* ---- Eigen systems ---- */

static hmsx_status check_pairs(const double *imaginary, size_t states)
{
    /* After a part that is not finite, the pairs are unknown, and the slot will be tainted. */
    for (size_t i = 0; imaginary && i < states && isfinite(imaginary[i]); i++) {
        if (imaginary[i] == 0)
            continue;
        if (i + 1 == states)
            return REFUSE("imaginary[%zu] is %g, but the last eigenvalue has no next one to pair "
                          "with; it must be 0",
                          i, imaginary[i]);
        i++;
    }
    return HMSX_OK;
}

static bool same_eigenvalues(const generator *held, const double *real, const double *imaginary,
                             size_t states)
{
    if (!imaginary)
        return !held->is_complex && same_bits(held->real, real, states);
    for (size_t i = 0; i < states; i += imaginary[i] == 0 ? 1 : 2) {
        if (!same_bits(&held->real[i], &real[i], 1) || held->imaginary[i] != imaginary[i])
            return false;
    }
    return true;
}

/* Writes each pair as (a, b), (a, -b). Returns whether there is any. */
static bool store_eigenvalues(double *stored_real, double *stored_imaginary, const double *real,
                              const double *imaginary, size_t states)
{
    bool paired = false;
    for (size_t i = 0; i < states; i++) {
        stored_real[i] = real[i];
        stored_imaginary[i] = imaginary ? imaginary[i] : 0;
        if (stored_imaginary[i] != 0 && i + 1 < states) {
            stored_real[i + 1] = real[i];
            stored_imaginary[i + 1] = -stored_imaginary[i];
            paired = true;
            i++;
        }
    }
    return paired;
}

static void publish_eigen_system(model_tables *models, int32_t model)
{
    generator *held = models->generators[model];
    generator_analyse(held);
    models->generator_views[model] = held->view;
    models->has_had_jumps |= held->view.jumps != NULL;
    models->eigens[model] =
        (hmsx_eigen_system){++models->latest_version, held->vectors, held->inverse,
                            held->settled_real, held->is_complex ? held->imaginary : NULL};
}

static hmsx_status set_eigen_system(instance *self, int32_t model, const double *vectors,
                                    const double *inverse, size_t matrix_count, const double *real,
                                    const double *imaginary, size_t value_count)
{
    size_t states = self->shape.state_count, square = states * states;
    TRY(check_index("model", model, self->shape.model_count));
    TRY(check_array("vectors", vectors, matrix_count, square, "states x states"));
    TRY(check_pointer("inverse", inverse));
    TRY(check_array("real", real, value_count, states, "states"));
    TRY(check_pairs(imaginary, states));

    model_record *slot = &self->models.eigen_records[model];
    hmsx_eigen_system *system = &self->models.eigens[model];
    generator *held = self->models.generators[model];
    if (system->version && !held->is_direct && same_eigenvalues(held, real, imaginary, states) &&
        same_bits(held->vectors, vectors, square) && same_bits(held->inverse, inverse, square))
        return HMSX_OK;

    TRY(clear_generator(self, model, &held));
    held->is_direct = false;
    memcpy(held->vectors, vectors, square * sizeof *vectors);
    memcpy(held->inverse, inverse, square * sizeof *inverse);
    held->is_complex = store_eigenvalues(held->real, held->imaginary, real, imaginary, states);

    bool finite = all_finite(held->vectors, 2 * square + 2 * states);
    slot->use.mark = finite ? 0 : make_taint(TAINT_BAD_EIGEN, model);
    if (finite)
        publish_eigen_system(&self->models, model);
    return HMSX_OK;
}

hmsx_status hmsx_set_eigen_system(hmsx_instance handle, int32_t model, const double *vectors,
                                  const double *inverse, size_t matrix_count, const double *real,
                                  const double *imaginary, size_t value_count)
{
    RETURN_CALL(handle, set_eigen_system, model, vectors, inverse, matrix_count, real, imaginary,
                value_count);
}

/* ---- Rate matrices, and mixtures of them ---- */

static hmsx_status set_rate_matrix(instance *self, int32_t model, const double *rates, size_t count)
{
    model_tables *models = &self->models;
    const size_t square = (size_t)self->shape.state_count * (size_t)self->shape.state_count;
    TRY(check_index("model", model, self->shape.model_count));
    TRY(check_array("rates", rates, count, square, "states x states"));
    record *use = &models->eigen_records[model].use;
    generator *held = models->generators[model];
    if (models->eigens[model].version && held->is_direct && same_bits(held->vectors, rates, square))
        return HMSX_OK;

    TRY(clear_generator(self, model, &held));
    held->is_direct = true;
    memcpy(held->vectors, rates, square * sizeof *rates);
    use->mark = make_taint(TAINT_BAD_RATE_MATRIX, model);
    if (!all_finite(rates, square) || !generator_adopt(held))
        return HMSX_OK;

    hmsx_status status = check_plugin_knows(self, "hmsx_set_rate_matrix");
    if (status == HMSX_OK && !generator_conserves(held))
        status = spell_out_unknown_states(self);
    use->mark = status == HMSX_OK ? 0 : note_failure(self, status);
    TRY(status);
    models->generator_views[model] = held->view;
    models->has_had_jumps = true;
    models->eigens[model] = (hmsx_eigen_system){.version = ++models->latest_version};
    return HMSX_OK;
}

hmsx_status hmsx_set_rate_matrix(hmsx_instance handle, int32_t model, const double *rates,
                                 size_t count)
{
    RETURN_CALL(handle, set_rate_matrix, model, rates, count);
}

static hmsx_status set_category_models(instance *self, int32_t model, const int32_t *slots,
                                       size_t count)
{
    TRY(check_index("model", model, self->shape.model_count));
    int32_t **held = &self->models.category_models[model];
    if (count == 0) {
        budget_free(*held);
        *held = NULL;
        return HMSX_OK;
    }

    TRY(check_array("models", slots, count, self->shape.category_count, "categories"));
    for (size_t category = 0; category < count; category++)
        TRY(check_entry("models", category, "", slots[category], self->shape.model_count));
    if (!*held && !(*held = budget_allocate(count, sizeof **held))) {
        /* A caller that ignores this must not get the likelihood of the slot's own Q. */
        TRY(queue_settle(self, &self->models.eigen_records[model].use));
        self->models.eigens[model].version = 0;
        return note_lack_of_memory(self, &self->models.eigen_records[model]);
    }
    memcpy(*held, slots, count * sizeof *slots);
    return HMSX_OK;
}

hmsx_status hmsx_set_category_models(hmsx_instance handle, int32_t model, const int32_t *models,
                                     size_t count)
{
    RETURN_CALL(handle, set_category_models, model, models, count);
}

/* ---- Frequencies, category weights and category rates ---- */

static bool is_usable(const double *values, size_t count, taint_kind fault)
{
    for (size_t i = 0; i < count; i++)
        if (!is_finite(values[i]) || (fault == TAINT_BAD_RATES && is_negative(values[i])))
            return false;
    return true;
}

/* `fault` is the taint for values that cannot be used. Clients mostly send the same ones again. */
static inline hmsx_status set_vector(instance *self, vector_table *table, int32_t model,
                                     const double *values, size_t count, taint_kind fault)
{
    TRY(check_index("model", model, self->shape.model_count));
    model_record *slot = &table->records[model];
    hmsx_vector *vector = &table->slots[model];
    if (vector->version && same_bits(vector->values, values, count))
        return HMSX_OK;

    TRY(queue_settle(self, &slot->use));
    vector->version = 0;
    if (!scratch_get(&slot->storage, count * sizeof *values))
        return note_lack_of_memory(self, slot);
    slot->use.mark = is_usable(values, count, fault) ? 0 : make_taint(fault, model);
    if (!cause_of(&slot->use)) {
        memcpy(slot->storage.memory, values, count * sizeof *values);
        *vector = (hmsx_vector){++self->models.latest_version, slot->storage.memory};
    }
    return HMSX_OK;
}

/* `step` is that of hmsx_models. */
static inline hmsx_status store_frequencies(instance *self, int32_t model, const double *values,
                                            size_t count, size_t step)
{
    model_tables *models = &self->models;
    TRY(check_index("model", model, self->shape.model_count));
    if (models->frequency_steps[model] != step) {
        TRY(queue_settle(self, &models->frequencies.records[model].use));
        models->frequencies.slots[model].version = 0;
        models->frequency_steps[model] = step;
    }
    return set_vector(self, &models->frequencies, model, values, count, TAINT_BAD_FREQUENCIES);
}

static hmsx_status set_frequencies(instance *self, int32_t model, const double *frequencies,
                                   size_t count)
{
    TRY(check_array("frequencies", frequencies, count, self->shape.state_count, "states"));
    return store_frequencies(self, model, frequencies, count, 0);
}

hmsx_status hmsx_set_frequencies(hmsx_instance handle, int32_t model, const double *frequencies,
                                 size_t count)
{
    RETURN_RECORDING_CALL(handle, set_frequencies, model, frequencies, count);
}

static hmsx_status set_category_frequencies(instance *self, int32_t model,
                                            const double *frequencies, size_t count)
{
    const size_t states = self->shape.state_count;
    TRY(check_array("frequencies", frequencies, count, self->shape.category_count * states,
                    "categories x states"));
    TRY(store_frequencies(self, model, frequencies, count, states));
    const hmsx_status status = check_plugin_knows(self, "hmsx_set_category_frequencies");
    if (status != HMSX_OK) {
        self->models.frequencies.slots[model].version = 0;
        self->models.frequencies.records[model].use.mark = note_failure(self, status);
    }
    return status;
}

hmsx_status hmsx_set_category_frequencies(hmsx_instance handle, int32_t model,
                                          const double *frequencies, size_t count)
{
    RETURN_RECORDING_CALL(handle, set_category_frequencies, model, frequencies, count);
}

static hmsx_status set_category_weights(instance *self, int32_t model, const double *weights,
                                        size_t count)
{
    TRY(check_array("weights", weights, count, self->shape.category_count, "categories"));
    return set_vector(self, &self->models.weights, model, weights, count, TAINT_BAD_WEIGHTS);
}

hmsx_status hmsx_set_category_weights(hmsx_instance handle, int32_t model, const double *weights,
                                      size_t count)
{
    RETURN_RECORDING_CALL(handle, set_category_weights, model, weights, count);
}

static hmsx_status set_category_rates(instance *self, int32_t model, const double *rates,
                                      size_t count)
{
    TRY(check_array("rates", rates, count, self->shape.category_count, "categories"));
    return set_vector(self, &self->models.rates, model, rates, count, TAINT_BAD_RATES);
}

hmsx_status hmsx_set_category_rates(hmsx_instance handle, int32_t model, const double *rates,
                                    size_t count)
{
    RETURN_RECORDING_CALL(handle, set_category_rates, model, rates, count);
}

/* ---- Pattern weights: only queries read them, so no queued step does ---- */

static bool any_bad_pattern_weight(const instance *self)
{
    for (int32_t partition = 0; partition < self->partition_count; partition++)
        if (self->partitions[partition].weight_cause)
            return true;
    return false;
}

static hmsx_status set_pattern_weights(instance *self, const double *weights, size_t count)
{
    model_tables *models = &self->models;
    TRY(check_array("weights", weights, count, self->shape.pattern_count, "patterns"));
    if (same_bits(models->pattern_weights, weights, count) && !any_bad_pattern_weight(self))
        return HMSX_OK;

    for (size_t pattern = 0; pattern < count; pattern++) {
        bool bad = !isfinite(weights[pattern]);
        models->bad_pattern_weights[pattern] = bad;
        models->pattern_weights[pattern] = bad ? 0 : weights[pattern];
    }
    models->view.pattern_weights.version = ++models->latest_version;
    taint_pattern_weights(self);
    return HMSX_OK;
}

hmsx_status hmsx_set_pattern_weights(hmsx_instance handle, const double *weights, size_t count)
{
    RETURN_CALL(handle, set_pattern_weights, weights, count);
}
