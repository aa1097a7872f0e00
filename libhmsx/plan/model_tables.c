#include "model_tables.h"

#include "libhmsx/process/numbers.h"

static hmsx_status open_table(vector_table *table, uint64_t count)
{
    table->records = budget_allocate(count, sizeof *table->records);
    table->slots = budget_allocate(count, sizeof *table->slots);
    return table->records && table->slots ? HMSX_OK : HMSX_ERROR_MEMORY;
}

static hmsx_status allocate_tables(model_tables *models, const hmsx_shape *shape)
{
    uint64_t count = shape->model_count;
    TRY(open_table(&models->frequencies, count));
    TRY(open_table(&models->weights, count));
    TRY(open_table(&models->rates, count + 1));
    models->eigen_records = budget_allocate(count, sizeof *models->eigen_records);
    models->eigens = budget_allocate(count, sizeof *models->eigens);
    models->generators = budget_allocate(count, sizeof(generator *));
    models->generator_views = budget_allocate(count, sizeof *models->generator_views);
    models->category_models = budget_allocate(count, sizeof *models->category_models);
    models->frequency_steps = budget_allocate(count, sizeof *models->frequency_steps);
    models->unit_rates = budget_allocate(shape->category_count, sizeof(double));
    models->pattern_weights = budget_allocate(shape->pattern_count, sizeof(double));
    models->bad_pattern_weights = budget_allocate(shape->pattern_count, sizeof(bool));
    bool complete = models->eigen_records && models->eigens && models->generators &&
                    models->generator_views && models->category_models && models->frequency_steps &&
                    models->unit_rates && models->pattern_weights && models->bad_pattern_weights;
    return complete ? HMSX_OK : HMSX_ERROR_MEMORY;
}

hmsx_status models_open(instance *self)
{
    model_tables *models = &self->models;
    const hmsx_shape *shape = &self->shape;
    TRY(allocate_tables(models, shape));

    fill(models->unit_rates, shape->category_count, 1);
    fill(models->pattern_weights, shape->pattern_count, 1);
    hmsx_vector unit_rates = {++models->latest_version, models->unit_rates};
    for (int32_t model = 0; model < shape->model_count; model++) {
        models->eigen_records[model].use.mark = make_taint(TAINT_UNSET_EIGEN, model);
        models->frequencies.records[model].use.mark = make_taint(TAINT_UNSET_FREQUENCIES, model);
        models->weights.records[model].use.mark = make_taint(TAINT_UNSET_WEIGHTS, model);
        models->rates.slots[model] = unit_rates;
    }
    models->rates.slots[shape->model_count] = unit_rates;
    models->view = (hmsx_models){
        .eigens = models->eigens,
        .frequencies = models->frequencies.slots,
        .category_weights = models->weights.slots,
        .category_rates = models->rates.slots,
        .pattern_weights = {++models->latest_version, models->pattern_weights},
        .generators = models->generator_views,
        .frequency_steps = models->frequency_steps,
    };
    return HMSX_OK;
}

static void free_records(model_record *records, int32_t count)
{
    for (int32_t model = 0; records && model < count; model++)
        budget_free(records[model].storage.memory);
    budget_free(records);
}

void models_close(instance *self)
{
    model_tables *models = &self->models;
    vector_table *tables[] = {&models->frequencies, &models->weights, &models->rates};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        free_records(tables[i]->records, self->shape.model_count);
        budget_free(tables[i]->slots);
    }
    for (int32_t model = 0; models->generators && model < self->shape.model_count; model++)
        generator_release(models->generators[model]);
    for (int32_t model = 0; models->category_models && model < self->shape.model_count; model++)
        budget_free(models->category_models[model]);
    budget_free(models->category_models);
    budget_free(models->frequency_steps);
    budget_free(models->generators);
    budget_free(models->generator_views);
    budget_free(models->eigen_records);
    budget_free(models->eigens);
    budget_free(models->unit_rates);
    budget_free(models->pattern_weights);
    budget_free(models->bad_pattern_weights);
}

void taint_pattern_weights(instance *self)
{
    for (int32_t partition = 0; partition < self->partition_count; partition++)
        self->partitions[partition].weight_cause = 0;
    for (int32_t pattern = self->shape.pattern_count; pattern-- > 0;)
        if (self->models.bad_pattern_weights[pattern])
            self->partitions[self->pattern_partitions[pattern]].weight_cause =
                make_taint(TAINT_BAD_PATTERN_WEIGHT, pattern);
}
