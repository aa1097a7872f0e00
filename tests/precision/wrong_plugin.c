/* The CPU plugin, with a different small fault on each device. hmsx-precision must find them all.
 */
#include <dlfcn.h>
#include <hmsx/plugin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum fault {
    NO_FAULT,
    REFUSES_PROTEIN,
    LONGER_BRANCHES,
    LAST_SITE,
    SECRETLY_SINGLE,
    LIKELIHOOD_SUM,
    SECOND_DERIVATIVE,
    LAST_BRANCH_DERIVATIVE,
    CROSS_PRODUCT,
    SHORT_MANTISSAS,
    SITE_IS_NAN,
    BREAKS_DOWN,
    NOISY_ENTRIES,
    MATRIX_DERIVATIVE,
    FAULT_COUNT
} fault;

static const char *const descriptions[FAULT_COUNT] = {
    [NO_FAULT] = "no fault",
    [REFUSES_PROTEIN] = "refuses protein",
    [LONGER_BRANCHES] = "longer branches",
    [LAST_SITE] = "last site",
    [SECRETLY_SINGLE] = "secretly single",
    [LIKELIHOOD_SUM] = "likelihood sum",
    [SECOND_DERIVATIVE] = "second derivative",
    [LAST_BRANCH_DERIVATIVE] = "last branch derivative",
    [CROSS_PRODUCT] = "cross product",
    [SHORT_MANTISSAS] = "short mantissas",
    [SITE_IS_NAN] = "site is NaN",
    [BREAKS_DOWN] = "breaks down",
    [NOISY_ENTRIES] = "noisy entries",
    [MATRIX_DERIVATIVE] = "matrix derivative",
};

static const double slightly_more = 1 + 1e-12;

static const hmsx_host *library;
static const hmsx_plugin *cpu;

struct hmsx_state {
    hmsx_state *inner;
    fault kind;
    hmsx_shape shape;
};

static hmsx_status list_devices(const hmsx_host *host, const char *folder,
                                const hmsx_plugin_device **devices, size_t *count)
{
    library = host;
    void *module = dlopen(BUILT_PLUGINS "/hmsx-cpu.so", RTLD_NOW);
    cpu = module != NULL ? dlsym(module, "hmsx_plugin_entry") : NULL;
    if (cpu == NULL || cpu->list_devices(host, folder, devices, count) != HMSX_OK)
        return host->fail(HMSX_ERROR_NO_DEVICE, "the CPU plugin is missing");

    static hmsx_plugin_device own[FAULT_COUNT];
    for (int kind = 0; kind < FAULT_COUNT; kind++)
        own[kind] = (hmsx_plugin_device){
            .description = descriptions[kind],
            .kernels = "scalar",
            .features = kind == SHORT_MANTISSAS ? HMSX_DEVICE_SINGLE : HMSX_DEVICE_DOUBLE,
        };
    *devices = own;
    *count = FAULT_COUNT;
    return HMSX_OK;
}

static hmsx_shape inner_shape(const hmsx_shape *shape)
{
    hmsx_shape inner = *shape;
    inner.device = 0;
    inner.thread_limit = 1;
    if (shape->device == SECRETLY_SINGLE) {
        inner.precision = HMSX_SINGLE;
        inner.kernel = "repeats"; /* The others compute small work in double. */
    }
    return inner;
}

static hmsx_status check(const hmsx_shape *shape, hmsx_memory_need *need)
{
    if (shape->device == REFUSES_PROTEIN && shape->state_count == 20)
        return library->fail(HMSX_ERROR_NO_DEVICE, "it has no kernel for \"20 states\" \xff");
    hmsx_shape inner = inner_shape(shape);
    return cpu->check(&inner, need);
}

static hmsx_status create(const hmsx_shape *shape, hmsx_state **result)
{
    hmsx_state *state = malloc(sizeof *state);
    if (state == NULL)
        return library->fail(HMSX_ERROR_MEMORY, "out of memory");
    *state = (hmsx_state){.kind = (fault)shape->device, .shape = inner_shape(shape)};
    hmsx_status status = cpu->create(&state->shape, &state->inner);
    if (status == HMSX_OK)
        *result = state;
    else
        free(state);
    return status;
}

static void destroy(hmsx_state *state)
{
    cpu->destroy(state->inner);
    free(state);
}

static void get_usage(const hmsx_state *state, hmsx_usage *usage)
{
    cpu->get_usage(state->inner, usage);
}

static hmsx_status set_partitions(hmsx_state *state, int32_t count, const int32_t *partitions)
{
    return cpu->set_partitions(state->inner, count, partitions);
}

static hmsx_status set_buffer(hmsx_state *state, int32_t buffer, hmsx_buffer_form form,
                              const void *data)
{
    return cpu->set_buffer(state->inner, buffer, form, data);
}

static hmsx_status get_buffer(hmsx_state *state, int32_t buffer, double *values, int32_t *exponents)
{
    return cpu->get_buffer(state->inner, buffer, values, exponents);
}

static size_t matrix_size(const hmsx_shape *shape)
{
    return (size_t)shape->category_count * shape->state_count * shape->state_count;
}

static hmsx_status set_matrix(hmsx_state *state, int32_t matrix, const double *values,
                              double row_sum)
{
    if (state->kind != SHORT_MANTISSAS)
        return cpu->set_matrix(state->inner, matrix, values, row_sum);

    size_t count = matrix_size(&state->shape);
    double *rounded = malloc(count * sizeof *rounded);
    if (rounded == NULL)
        return library->fail(HMSX_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++) {
        int exponent;
        double mantissa = round(frexp(values[i], &exponent) * 0x1p17) / 0x1p17; /* Of 24 bits. */
        rounded[i] = ldexp(mantissa, exponent);
    }
    hmsx_status status = cpu->set_matrix(state->inner, matrix, rounded, row_sum);
    free(rounded);
    return status;
}

static hmsx_status get_matrix(hmsx_state *state, int32_t matrix, double *values)
{
    return cpu->get_matrix(state->inner, matrix, values);
}

static hmsx_status run_with_longer_branches(hmsx_state *state, const hmsx_plan *plan)
{
    hmsx_matrix_step *steps = malloc(plan->matrix_count * sizeof *steps);
    if (steps == NULL)
        return library->fail(HMSX_ERROR_MEMORY, "out of memory");
    memcpy(steps, plan->matrices, plan->matrix_count * sizeof *steps);
    for (size_t i = 0; i < plan->matrix_count; i++)
        steps[i].length *= slightly_more;
    hmsx_plan changed = *plan;
    changed.matrices = steps;
    hmsx_status status = cpu->run(state->inner, &changed);
    free(steps);
    return status;
}

/* Less than a product of eigenvectors leaves, and too little to change an entry above 0.2. */
static hmsx_status add_noise(hmsx_state *state, int32_t matrix)
{
    size_t count = matrix_size(&state->shape);
    double *values = malloc(count * sizeof *values);
    if (values == NULL)
        return library->fail(HMSX_ERROR_MEMORY, "out of memory");
    hmsx_status status = cpu->get_matrix(state->inner, matrix, values);
    for (size_t i = 0; i < count && status == HMSX_OK; i++)
        values[i] += 1e-17;
    if (status == HMSX_OK)
        status = cpu->set_matrix(state->inner, matrix, values, 1);
    free(values);
    return status;
}

static hmsx_status run_with_noisy_entries(hmsx_state *state, const hmsx_plan *plan)
{
    hmsx_plan building = {.models = plan->models,
                          .matrices = plan->matrices,
                          .matrix_count = plan->matrix_count,
                          .series = plan->series};
    hmsx_status status = cpu->run(state->inner, &building);
    for (size_t i = 0; i < plan->matrix_count && status == HMSX_OK; i++) {
        if (plan->matrices[i].order == 0)
            status = add_noise(state, plan->matrices[i].matrix);
    }
    hmsx_plan rest = *plan;
    rest.matrix_count = 0;
    rest.series = NULL;
    return status == HMSX_OK ? cpu->run(state->inner, &rest) : status;
}

static void spoil_results(fault kind, const hmsx_plan *plan)
{
    if (kind == LIKELIHOOD_SUM && plan->likelihood_count > 0)
        plan->likelihoods[0].result->log_likelihood *= slightly_more;
    if (kind == SECOND_DERIVATIVE && plan->likelihood_count > 0)
        plan->likelihoods[0].result->second_derivative *= slightly_more;
    if (kind == LAST_BRANCH_DERIVATIVE && plan->derivatives && plan->derivatives->sums)
        plan->derivatives->sums[plan->derivatives->edge_count - 1] *= slightly_more;
    if (kind == CROSS_PRODUCT && plan->cross_products != NULL)
        plan->cross_products->table[1] *= slightly_more;
    if (kind == MATRIX_DERIVATIVE && plan->adjoints != NULL)
        plan->adjoints->tables[0] *= 1 + 1e-10;
}

static hmsx_status run(hmsx_state *state, const hmsx_plan *plan)
{
    if (state->kind == BREAKS_DOWN)
        return library->fail(HMSX_ERROR_DEVICE, "the card fell off the bus");
    if (state->kind == LONGER_BRANCHES && plan->matrix_count > 0)
        return run_with_longer_branches(state, plan);
    if (state->kind == NOISY_ENTRIES)
        return run_with_noisy_entries(state, plan);
    hmsx_status status = cpu->run(state->inner, plan);
    if (status == HMSX_OK)
        spoil_results(state->kind, plan);
    return status;
}

static hmsx_status get_sites(hmsx_state *state, int32_t order, double *values)
{
    hmsx_status status = cpu->get_sites(state->inner, order, values);
    if (status == HMSX_OK && order == 0 && state->kind == LAST_SITE)
        values[state->shape.pattern_count - 1] *= slightly_more;
    if (status == HMSX_OK && order == 0 && state->kind == SITE_IS_NAN)
        values[0] = NAN;
    return status;
}

const hmsx_plugin hmsx_plugin_entry = {
    .abi = HMSX_PLUGIN_ABI,
    .name = "wrong",
    .list_devices = list_devices,
    .check = check,
    .create = create,
    .destroy = destroy,
    .get_usage = get_usage,
    .set_partitions = set_partitions,
    .set_buffer = set_buffer,
    .get_buffer = get_buffer,
    .set_matrix = set_matrix,
    .get_matrix = get_matrix,
    .run = run,
    .get_sites = get_sites,
};
