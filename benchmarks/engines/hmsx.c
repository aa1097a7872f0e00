#include "engine.h"

#include "benchmarks/failure.h"
#include "benchmarks/report/progress.h"
#include "phylo/model/load.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODEL_SLOT = 0 };

struct hmsx_engine {
    struct engine base;
    hmsx_instance instance;
    int node_count;
    size_t pattern_count;
    hmsx_matrix_update *updates;
    int32_t *category_models; /* NULL unless it is a mixture. */
    size_t category_count;
};

/* Makes a call, unless an earlier one has failed. */
#define CALL(self, function, ...)                                                                  \
    (void)(!engine_failed(&(self)->base) && note(self, function((self)->instance, __VA_ARGS__)))

static bool note(struct hmsx_engine *self, hmsx_status status)
{
    if (status != HMSX_OK)
        snprintf(self->base.error, sizeof self->base.error, "%s", hmsx_last_error());
    return status == HMSX_OK;
}

static void set_weights(struct engine *engine, const double *weights)
{
    struct hmsx_engine *self = (struct hmsx_engine *)engine;
    CALL(self, hmsx_set_pattern_weights, weights, self->pattern_count);
}

static void update_matrices(struct hmsx_engine *self, const hmsx_matrix_update *updates, int count)
{
    if (self->category_models != NULL)
        CALL(self, hmsx_update_matrices_by_category, self->category_models, self->category_count,
             updates, (size_t)count);
    else
        CALL(self, hmsx_update_matrices, updates, (size_t)count);
}

/* With hundreds of states, the reference takes minutes over a tree's matrices. */
static void build_with_progress(struct hmsx_engine *self, int count)
{
    enum { PERCENT = 100 };
    for (int done = 0, percent = 0; percent < PERCENT; percent++) {
        show_progress("%s: %d%%", self->base.task, percent);
        const int end = (int)((int64_t)count * (percent + 1) / PERCENT);
        update_matrices(self, self->updates + done, end - done);
        if (!engine_failed(&self->base))
            note(self, hmsx_flush(self->instance));
        done = end;
    }
}

static double evaluate(struct engine *engine, const struct update *update)
{
    struct hmsx_engine *self = (struct hmsx_engine *)engine;
    for (int i = 0; i < update->matrix_count; i++)
        self->updates[i] = (hmsx_matrix_update){update->matrices[i], MODEL_SLOT, MODEL_SLOT, 0,
                                                update->lengths[i]};
    double log_likelihood = NAN;
    if (engine->task != NULL)
        build_with_progress(self, update->matrix_count);
    else
        update_matrices(self, self->updates, update->matrix_count);
    CALL(self, hmsx_update_partials, update->operations, (size_t)update->operation_count);
    CALL(self, hmsx_root_log_likelihood, MODEL_SLOT, update->buffers[self->node_count - 1],
         &log_likelihood);
    return log_likelihood;
}

static void get_sites(struct engine *engine, double *log_likelihoods)
{
    struct hmsx_engine *self = (struct hmsx_engine *)engine;
    CALL(self, hmsx_get_site_values, 0, log_likelihoods, self->pattern_count);
}

static void differentiate(struct engine *engine, const struct descent *descent, double *slopes)
{
    struct hmsx_engine *self = (struct hmsx_engine *)engine;
    int root = self->node_count - 1;
    size_t count = (size_t)descent->count;
    hmsx_matrix_update rate_matrix = {root, MODEL_SLOT, MODEL_SLOT, .order = 1, .length = 0};
    update_matrices(self, &rate_matrix, 1);
    CALL(self, hmsx_set_root_preorder, self->node_count + root, MODEL_SLOT);
    CALL(self, hmsx_update_preorder, descent->operations, count);
    CALL(self, hmsx_edge_derivatives, MODEL_SLOT, descent->edges, count, slopes, NULL, NULL, 0);
}

static uint64_t memory_bytes(struct engine *engine)
{
    hmsx_details details = {.size = sizeof details};
    CALL((struct hmsx_engine *)engine, hmsx_get_details, &details);
    engine->details.is_double = !engine_failed(engine) && details.precision == HMSX_DOUBLE;
    return details.memory_bytes;
}

static void destroy(struct engine *engine)
{
    struct hmsx_engine *self = (struct hmsx_engine *)engine;
    if (self->instance != 0)
        hmsx_destroy(self->instance);
    free(self->updates);
    free(self->category_models);
    free(self);
}

static void load_patterns(struct hmsx_engine *self, const struct alignment *alignment,
                          const struct patterns *patterns)
{
    for (int taxon = 0; taxon < alignment->taxon_count && !engine_failed(&self->base); taxon++) {
        struct tip tip = tip_create(alignment, patterns, taxon);
        if (tip.partials != NULL)
            CALL(self, hmsx_set_tip_partials, taxon, tip.partials,
                 self->pattern_count * (size_t)alignment->state_count);
        else
            CALL(self, hmsx_set_tip_states, taxon, tip.states, self->pattern_count);
        tip_free(&tip);
    }
    set_weights(&self->base, patterns->weights);
}

static void load_model(struct hmsx_engine *self, const struct model *model)
{
    if (model->profile_count > 0) {
        self->category_count = (size_t)model->categories;
        self->category_models = allocate(self->category_count, sizeof *self->category_models);
        for (int32_t category = 0; category < model->categories; category++)
            self->category_models[category] = MODEL_SLOT + profile_of_category(model, category);
    }
    if (!engine_failed(&self->base))
        note(self, model_load(model, self->instance, MODEL_SLOT));
}

static void describe(struct hmsx_engine *self)
{
    hmsx_details given = {.size = sizeof given};
    CALL(self, hmsx_get_details, &given);
    if (engine_failed(&self->base))
        return;
    struct engine_details *details = &self->base.details;
    snprintf(details->device, NAME_SIZE, "%s", given.device);
    snprintf(details->description, NAME_SIZE, "%s", given.description);
    snprintf(details->kernel, NAME_SIZE, "%s", given.kernel);
    snprintf(details->version, NAME_SIZE, "%s", hmsx_version());
    details->thread_count = given.thread_count;
}

struct engine *hmsx_engine_create(const struct problem *problem, const struct patterns *patterns,
                                  const struct setup *setup, const char *kernel)
{
    struct hmsx_engine *self = allocate(1, sizeof *self);
    *self = (struct hmsx_engine){
        .base = {.set_weights = set_weights,
                 .evaluate = evaluate,
                 .get_sites = get_sites,
                 .differentiate = differentiate,
                 .memory_bytes = memory_bytes,
                 .destroy = destroy},
        .node_count = problem->tree.node_count,
        .pattern_count = (size_t)patterns->count,
        .updates = allocate((size_t)problem->tree.node_count, sizeof(hmsx_matrix_update)),
    };
    hmsx_config config = {
        .size = sizeof config,
        .tip_count = problem->tree.tip_count,
        .state_count = problem->model.states,
        .pattern_count = patterns->count,
        .category_count = problem->model.categories,
        .model_count = problem->model.profile_count,
        .thread_limit = setup->thread_limit,
        .precision = setup->precision,
        .device = setup->device,
        .kernel = kernel,
    };
    note(self, hmsx_create(&config, &self->instance));
    describe(self);
    load_patterns(self, &problem->alignment, patterns);
    load_model(self, &problem->model);
    return &self->base;
}
