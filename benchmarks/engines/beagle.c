/* The calls, flags and ways of rescaling are those that BEAST uses. */
#include "engine.h"

#include "against.h"
#include "benchmarks/failure.h"
#include "common/system/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODEL_SLOT = 0 };

struct beagle_engine {
    struct engine base;
    const struct problem *problem;
    struct setup setup;
    int instance;
    int cumulative_scale, preorder_scale;
    bool has_gradient_inputs;
    uint64_t resident_at_start;
    BeagleOperation *operations;
    int *lists[3]; /* Working space, an index for each node. */
};

/* Makes a call, unless an earlier one has failed. */
#define CALL(self, function, ...)                                                                  \
    (void)(!engine_failed(&(self)->base) &&                                                        \
           note(self, #function, beagle.function((self)->instance, __VA_ARGS__)))

static bool note(struct beagle_engine *self, const char *function, int code)
{
    /* An underflow shows in the value. */
    bool failed = code < 0 && code != BEAGLE_ERROR_FLOATING_POINT;
    if (failed)
        snprintf(self->base.error, sizeof self->base.error, "beagle%s returned %d", function, code);
    return !failed;
}

static void set_weights(struct engine *engine, const double *weights)
{
    CALL((struct beagle_engine *)engine, SetPatternWeights, weights);
}

/* Factors that are renewed at each update belong to a buffer; those that are kept, to a node. */
static int scale_of(const struct beagle_engine *self, int buffer)
{
    const struct tree *tree = &self->problem->tree;
    int inner_node = buffer % tree->node_count - tree->tip_count;
    bool second = self->setup.rescaling == RESCALE_ALWAYS && buffer >= tree->node_count;
    return second ? inner_node + tree->tip_count - 1 : inner_node;
}

/* The tips' second buffers serve only gradients, and BEAGLE would allocate them all the same. */
static int place_of(const struct beagle_engine *self, int buffer)
{
    const struct tree *tree = &self->problem->tree;
    bool packed = self->base.differentiate == NULL && buffer >= tree->node_count;
    return packed ? buffer - tree->tip_count : buffer;
}

static void accumulate_factors(struct beagle_engine *self, const struct update *update)
{
    const struct tree *tree = &self->problem->tree;
    int count = 0;
    for (int node = tree->tip_count; node < tree->node_count; node++)
        self->lists[0][count++] = scale_of(self, update->buffers[node]);
    CALL(self, ResetScaleFactors, self->cumulative_scale);
    CALL(self, AccumulateScaleFactors, self->lists[0], count, self->cumulative_scale);
}

static double evaluate(struct engine *engine, const struct update *update)
{
    struct beagle_engine *self = (struct beagle_engine *)engine;
    bool scaled = self->setup.rescaling != RESCALE_NEVER;
    bool writes = self->setup.rescaling == RESCALE_ALWAYS || (scaled && update->renew_factors);
    for (int i = 0; i < update->operation_count; i++) {
        const hmsx_operation *given = &update->operations[i];
        int scale = scaled ? scale_of(self, given->destination) : BEAGLE_OP_NONE;
        self->operations[i] = (BeagleOperation){
            .destinationPartials = place_of(self, given->destination),
            .destinationScaleWrite = writes ? scale : BEAGLE_OP_NONE,
            .destinationScaleRead = writes ? BEAGLE_OP_NONE : scale,
            .child1Partials = place_of(self, given->left),
            .child1TransitionMatrix = given->left_matrix,
            .child2Partials = place_of(self, given->right),
            .child2TransitionMatrix = given->right_matrix,
        };
    }
    CALL(self, UpdateTransitionMatrices, MODEL_SLOT, update->matrices, NULL, NULL, update->lengths,
         update->matrix_count);
    CALL(self, UpdatePartials, self->operations, update->operation_count, BEAGLE_OP_NONE);
    if (writes)
        accumulate_factors(self, update);

    int root = self->operations[update->operation_count - 1].destinationPartials;
    int slot = MODEL_SLOT, cumulative = scaled ? self->cumulative_scale : BEAGLE_OP_NONE;
    double log_likelihood = NAN;
    CALL(self, CalculateRootLogLikelihoods, &root, &slot, &slot, &cumulative, 1, &log_likelihood);
    return log_likelihood;
}

static void get_sites(struct engine *engine, double *log_likelihoods)
{
    CALL((struct beagle_engine *)engine, GetSiteLogLikelihoods, log_likelihoods);
}

/* They stay valid, since no other work follows gradients. */
static void set_gradient_inputs(struct beagle_engine *self)
{
    const struct model *model = &self->problem->model;
    int root = self->problem->tree.node_count - 1;
    size_t states = (size_t)model->states, categories = (size_t)model->categories;
    size_t rows = categories * (size_t)self->problem->patterns.count;

    double *partials = allocate(rows * states, sizeof *partials);
    for (size_t row = 0; row < rows; row++)
        memcpy(partials + row * states, model->frequencies, states * sizeof *partials);
    CALL(self, SetPartials, root + 1 + root, partials);
    free(partials);

    size_t entries = states * states;
    double *matrix = allocate(categories * entries, sizeof *matrix);
    for (size_t i = 0; i < categories * entries; i++)
        matrix[i] = model->rates[i / entries] * model->rate_matrix[i % entries];
    CALL(self, SetDifferentialMatrix, root, matrix);
    free(matrix);
    self->has_gradient_inputs = true;
}

static void differentiate(struct engine *engine, const struct descent *descent, double *slopes)
{
    struct beagle_engine *self = (struct beagle_engine *)engine;
    if (!self->has_gradient_inputs)
        set_gradient_inputs(self);
    /* Derivatives are ratios, so the factors of pre-order partials need not be kept. */
    int scale = self->setup.rescaling == RESCALE_ALWAYS ? self->preorder_scale : BEAGLE_OP_NONE;
    for (int i = 0; i < descent->count; i++) {
        const hmsx_preorder_operation *given = &descent->operations[i];
        self->operations[i] = (BeagleOperation){given->destination,   scale,         BEAGLE_OP_NONE,
                                                given->parent,        given->matrix, given->sibling,
                                                given->sibling_matrix};
        self->lists[0][i] = descent->edges[i].postorder;
        self->lists[1][i] = descent->edges[i].preorder;
        self->lists[2][i] = descent->edges[i].matrix;
    }
    int slot = MODEL_SLOT;
    CALL(self, UpdatePrePartials, self->operations, descent->count, BEAGLE_OP_NONE);
    CALL(self, CalculateEdgeDerivatives, self->lists[0], self->lists[1], self->lists[2], &slot,
         descent->count, NULL, slopes, NULL);
}

/* BEAGLE does not tell, so this is how much the process has grown. */
static uint64_t memory_bytes(struct engine *engine)
{
    struct beagle_engine *self = (struct beagle_engine *)engine;
    uint64_t now = system_resident_bytes();
    return self->setup.is_gpu || now < self->resident_at_start ? 0 : now - self->resident_at_start;
}

static void destroy(struct engine *engine)
{
    struct beagle_engine *self = (struct beagle_engine *)engine;
    if (self->instance >= 0)
        beagle.FinalizeInstance(self->instance);
    for (size_t i = 0; i < COUNT_OF(self->lists); i++)
        free(self->lists[i]);
    free(self->operations);
    free(self);
}

static void create_instance(struct beagle_engine *self, int resource)
{
    const struct problem *problem = self->problem;
    const struct setup *setup = &self->setup;
    int tips = problem->tree.tip_count, nodes = problem->tree.node_count;
    long required = setup->precision == HMSX_SINGLE ? BEAGLE_FLAG_PRECISION_SINGLE
                                                    : BEAGLE_FLAG_PRECISION_DOUBLE;
    long preferred = BEAGLE_FLAG_SCALING_MANUAL;
    if (resource == 0)
        preferred |=
            BEAGLE_FLAG_VECTOR_SSE | (setup->thread_limit > 1 ? BEAGLE_FLAG_THREADING_CPP : 0);
    else if (self->base.differentiate != NULL && problem->model.states > 4)
        required |= BEAGLE_FLAG_PREORDER_TRANSPOSE_AUTO;

    /* Any tip may come as partials, so the buffers for states are in addition. */
    int buffers = place_of(self, 2 * nodes - 1) + 1;
    int compact = problem->alignment.ambiguity_count > 0 ? tips : 0;
    int scales = setup->rescaling == RESCALE_NEVER ? 0 : scale_of(self, 2 * nodes - 1) + 1;
    self->cumulative_scale = scales++;
    self->preorder_scale = scales++;
    BeagleInstanceDetails given = {0};
    self->instance = beagle.CreateInstance(
        tips, buffers - tips + compact, tips, problem->model.states, problem->patterns.count, 1,
        2 * nodes, problem->model.categories, scales, &resource, 1, preferred, required, &given);
    if (!note(self, "CreateInstance", self->instance))
        return;

    struct engine_details *details = &self->base.details;
    snprintf(details->device, NAME_SIZE, "%s", setup->device);
    snprintf(details->description, NAME_SIZE, "%s", given.resourceName);
    snprintf(details->kernel, NAME_SIZE, "%s", given.implName);
    snprintf(details->version, NAME_SIZE, "%s", beagle.GetVersion());
    details->thread_count = preferred & BEAGLE_FLAG_THREADING_CPP ? setup->thread_limit : 1;
    if (details->thread_count > 1)
        CALL(self, SetCPUThreadCount, details->thread_count);
}

static void load(struct beagle_engine *self)
{
    const struct problem *problem = self->problem;
    for (int taxon = 0; taxon < problem->tree.tip_count && !engine_failed(&self->base); taxon++) {
        struct tip tip = tip_create(&problem->alignment, &problem->patterns, taxon);
        if (tip.partials != NULL)
            CALL(self, SetTipPartials, taxon, tip.partials);
        else
            CALL(self, SetTipStates, taxon, tip.states);
        tip_free(&tip);
    }
    const struct model *model = &problem->model;
    CALL(self, SetPatternWeights, problem->patterns.weights);
    CALL(self, SetEigenDecomposition, MODEL_SLOT, model->vectors, model->inverse, model->real);
    CALL(self, SetStateFrequencies, MODEL_SLOT, model->frequencies);
    CALL(self, SetCategoryWeights, MODEL_SLOT, model->weights);
    CALL(self, SetCategoryRates, model->rates);
}

struct engine *beagle_engine_create(const struct problem *problem, const struct setup *setup,
                                    bool with_gradients)
{
    size_t nodes = (size_t)problem->tree.node_count;
    with_gradients &= beagle.CalculateEdgeDerivatives != NULL && beagle.UpdatePrePartials != NULL &&
                      beagle.SetDifferentialMatrix != NULL;
    struct beagle_engine *self = allocate(1, sizeof *self);
    *self = (struct beagle_engine){
        .base = {.set_weights = set_weights,
                 .evaluate = evaluate,
                 .get_sites = get_sites,
                 .differentiate = with_gradients ? differentiate : NULL,
                 .memory_bytes = memory_bytes,
                 .destroy = destroy},
        .problem = problem,
        .setup = *setup,
        .instance = -1,
        .operations = allocate(nodes, sizeof(BeagleOperation)),
    };
    for (size_t i = 0; i < COUNT_OF(self->lists); i++)
        self->lists[i] = allocate(nodes, sizeof(int));

    int resource = against_resource(setup->device);
    system_return_freed_pages(); /* Memory that was freed and is used again would not count as
                                    growth. */
    self->resident_at_start = system_resident_bytes();
    if (resource < 0)
        snprintf(self->base.error, MESSAGE_SIZE, "this BEAGLE has no such resource");
    else
        create_instance(self, resource);
    load(self);
    return &self->base;
}
