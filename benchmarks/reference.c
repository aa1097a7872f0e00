#include "reference.h"

#include "failure.h"

#include <stdlib.h>

enum { CHECKED_STEPS = 40, LEAST_SAMPLE = 16 };

/* Multiplications in one pass of the reference, which makes it take some tens of milliseconds. */
static const double sample_cost = 4e6;

/* Entries of a transition matrix are sums with cancellation, so their errors are absolute. */
static const double matrix_error = 1e-14;

static void choose_sample(struct reference *reference, int asked)
{
    const struct problem *problem = reference->problem;
    const struct model *model = &problem->model;
    double cost = (double)problem->tree.node_count * model->category_count * model->state_count *
                  model->state_count;
    int total = problem->patterns.count;
    int wanted = (int)fmin(total, asked > 0 ? asked : fmax(LEAST_SAMPLE, sample_cost / cost));

    /* Selection sampling (Knuth's algorithm S). */
    struct random random = {reference->seed};
    reference->patterns = allocate((size_t)wanted, sizeof(int));
    for (int pattern = 0; reference->count < wanted; pattern++)
        if (random_below(&random, total - pattern) < wanted - reference->count)
            reference->patterns[reference->count++] = pattern;
}

/* Adds matrix_error to every transition probability, through the eigenvalue 0, which is last. */
static double *raised_inverse(const struct model *model)
{
    size_t n = (size_t)model->state_count;
    double *inverse = duplicate(model->inverse_eigenvectors, n * n, sizeof *inverse);
    double constant = model->eigenvectors[n - 1];
    for (size_t j = 0; j < n && fabs(constant) > 0.5; j++)
        inverse[(n - 1) * n + j] += matrix_error / constant;
    return inverse;
}

static void require(const struct engine *engine)
{
    if (engine_failed(engine))
        fail(EXIT_CANNOT_RUN, "the reference plugin cannot check the results: %s", engine->error);
}

static struct expected expect(size_t count)
{
    return (struct expected){allocate(count, sizeof(double)), allocate(count, sizeof(double))};
}

/* The first sampler has the model, and the second has its matrices raised. */
static struct expected expect_sites(struct sampler samplers[2], int count)
{
    struct expected sites = expect((size_t)count);
    for (int i = 0; i < 2; i++) {
        sampler_evaluate(&samplers[i], 1);
        samplers[i].engine->get_sites(samplers[i].engine, i == 0 ? sites.values : sites.leeways);
        require(samplers[i].engine);
    }
    for (int k = 0; k < count; k++)
        sites.leeways[k] = 2 * fabs(sites.leeways[k] - sites.values[k]);
    return sites;
}

static void expect_slopes(struct reference *reference, struct sampler samplers[2], double *weights)
{
    const struct descent *descent = &samplers[0].descent;
    size_t nodes = (size_t)reference->problem->tree.node_count;
    reference->gradient_weights =
        allocate((size_t)reference->problem->patterns.count, sizeof(double));
    for (int k = 0; k < reference->count; k++) {
        if (!is_determined(&reference->sites, k))
            weights[k] = 0;
        reference->gradient_weights[reference->patterns[k]] = weights[k];
    }

    struct expected listed = expect(nodes);
    for (int i = 0; i < 2; i++) {
        struct engine *engine = samplers[i].engine;
        engine->set_weights(engine, weights);
        engine->differentiate(engine, descent, i == 0 ? listed.values : listed.leeways);
        require(engine);
    }
    reference->slopes = expect(nodes);
    for (int k = 0; k < descent->count; k++) {
        int node = descent->edges[k].postorder;
        reference->slopes.values[node] = listed.values[k];
        reference->slopes.leeways[node] = 4 * fabs(listed.leeways[k] - listed.values[k]);
    }
    free(listed.values);
    free(listed.leeways);
}

double run_checked_chain(struct sampler *sampler, uint64_t seed)
{
    sampler_start_chain(sampler, seed);
    for (int step = 1; step < CHECKED_STEPS; step++)
        sampler_step(sampler, false);
    return sampler_step(sampler, true);
}

static double evaluate_nothing(struct engine *engine, const struct update *update)
{
    (void)engine, (void)update;
    return 0;
}

/* The reference gets only the chain's last tree, so it shares no mistake in the undoing. */
static void go_to_end_of_chain(struct sampler samplers[2], const struct setup *setup, uint64_t seed)
{
    struct engine idle = {.evaluate = evaluate_nothing};
    struct sampler chain = sampler_create(&idle, samplers[0].start, setup);
    run_checked_chain(&chain, seed);
    for (int i = 0; i < 2; i++)
        sampler_copy_tree(&samplers[i], &chain);
    sampler_free(&chain);
}

struct reference reference_create(const struct problem *problem, const struct options *options)
{
    struct reference reference = {.problem = problem, .seed = options->seed};
    choose_sample(&reference, options->checked_patterns);
    struct patterns sample = patterns_slice(&problem->patterns, 0, reference.count);
    for (int k = 0; k < sample.count; k++) {
        sample.first_sites[k] = problem->patterns.first_sites[reference.patterns[k]];
        sample.weights[k] = problem->patterns.weights[reference.patterns[k]];
    }

    struct problem raised = *problem;
    raised.model.inverse_eigenvectors = raised_inverse(&problem->model);
    const struct setup setup = {.device = "reference"};
    struct sampler samplers[2];
    for (int i = 0; i < 2; i++) {
        struct engine *engine = hmsx_engine_create(i ? &raised : problem, &sample, &setup, NULL);
        samplers[i] = sampler_create(engine, &problem->tree, &setup);
    }

    reference.sites = expect_sites(samplers, sample.count);
    for (int k = 0; k < sample.count; k++)
        reference.undetermined_count += !is_determined(&reference.sites, k);
    if (options->works[WORK_GRADIENT])
        expect_slopes(&reference, samplers, sample.weights);
    if (options->works[WORK_PARTIAL]) {
        go_to_end_of_chain(samplers, &setup, reference.seed);
        reference.chain_sites = expect_sites(samplers, sample.count);
    }

    for (int i = 0; i < 2; i++) {
        samplers[i].engine->destroy(samplers[i].engine);
        sampler_free(&samplers[i]);
    }
    free(raised.model.inverse_eigenvectors);
    patterns_free(&sample);
    return reference;
}

void reference_free(struct reference *reference)
{
    struct expected *all[] = {&reference->sites, &reference->chain_sites, &reference->slopes};
    for (int i = 0; i < COUNT_OF(all); i++) {
        free(all[i]->values);
        free(all[i]->leeways);
    }
    free(reference->patterns);
    free(reference->gradient_weights);
}
