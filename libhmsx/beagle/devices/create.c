/* Creating instances, and their threads. */
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>

#include "choice.h"
#include "libhmsx/beagle/arguments.h"
#include "libhmsx/beagle/clients.h"

/* To libhmsx, a count of 0 would mean its default. */
static int at_least_one(int count)
{
    return count > 0 ? count : 1;
}

static hmsx_status create(const hmsx_config *config, void *handle)
{
    return hmsx_create(config, handle);
}

static void describe(const front_choice *choice, const front_resource *resource,
                     const hmsx_details *made, long flags, BeagleInstanceDetails *details)
{
    *details = (BeagleInstanceDetails){
        .resourceNumber = resource->number,
        .resourceName = resource->listed.name,
        .implName = front_implementation_name(made->kernel, flags),
        .implDescription = front_lasting_text("hmsx %s on %s (%s)%s%s", hmsx_version(),
                                              made->device, made->description,
                                              *choice->reasons ? ", since " : "", choice->reasons),
        .flags = flags,
    };
}

static hmsx_status create_on(front_choice *choice, const front_resource *resource,
                             const front_shape *shape, hmsx_instance *handle,
                             BeagleInstanceDetails *details)
{
    hmsx_config config = {
        .size = sizeof config,
        .tip_count = shape->tips,
        .state_count = shape->states,
        .pattern_count = front_native_patterns(shape->patterns),
        .category_count = shape->categories,
        .buffer_count = shape->buffers,
        .matrix_count = shape->matrices,
        .model_count = shape->models,
    };
    long flags;
    hmsx_status status = front_try_resource(choice, resource, config, create, handle, &flags);
    if (status != HMSX_OK)
        return status;

    hmsx_details made = {.size = sizeof made};
    status = hmsx_get_details(*handle, &made);
    if (status != HMSX_OK) {
        front_add_reason(choice->reasons, "%s", hmsx_last_error());
        hmsx_destroy(*handle);
        return status;
    }
    front_resource found;
    if (choice->overrides.device) {
        found = front_resource_of_device(made.device);
        resource = &found;
        flags = (flags & FLAGS_PRECISION) |
                (front_granted_flags(choice->wishes, found.listed.supportFlags) & ~FLAGS_PRECISION);
    }
    flags |= front_kernel_flags(made.kernel);
    long lacking = choice->wishes.required & ~flags;
    if (lacking) {
        char names[FLAG_NAMES_SIZE];
        front_add_reason(choice->reasons, "the %s kernel of resource %d (%s) lacks %s", made.kernel,
                         resource->number, resource->listed.name, front_flag_names(lacking, names));
        hmsx_destroy(*handle);
        return HMSX_ERROR_NO_DEVICE;
    }
    describe(choice, resource, &made, flags, details);
    return HMSX_OK;
}

static int create_on_best(front_choice *choice, const front_shape *shape, hmsx_instance *handle,
                          BeagleInstanceDetails *details)
{
    int code = BEAGLE_ERROR_NO_RESOURCE;
    for (int i = 0; i < choice->candidate_count; i++) {
        const front_resource *resource = &choice->candidates[i];
        hmsx_status status = create_on(choice, resource, shape, handle, details);
        if (status == HMSX_ERROR_ARGUMENT)
            return front_report(front_code(status), choice->call, "%s", hmsx_last_error());
        if (status == HMSX_ERROR_MEMORY)
            code = BEAGLE_ERROR_OUT_OF_MEMORY;
        if (status != HMSX_OK)
            continue;
        if (*choice->reasons)
            front_report(BEAGLE_SUCCESS, choice->call, "using resource %d (%s), since %s",
                         resource->number, resource->listed.name, choice->reasons);
        return BEAGLE_SUCCESS;
    }
    return front_report(code, choice->call, "%s", choice->reasons);
}

/*
 * MrBayes 3.2.7 sends each tip of a covarion model as one of the two states that it may have, and
 * so gets a wrong likelihood from any library. When creation fails it uses its own code, which is
 * right.
 */
static bool is_covarion_of_mrbayes(int states)
{
    return (states == 2 * 4 || states == 2 * 20) && is_mrbayes(system_program_name());
}

static atomic_bool expects_basta;

void front_expect_basta(void)
{
    expects_basta = true;
}

int plain_beagleCreateInstance(int tipCount, int partialsBufferCount, int compactBufferCount,
                               int stateCount, int patternCount, int eigenCount, int matrixCount,
                               int categoryCount, int scaleBufferCount, int *resources,
                               int resourceCount, int64_t preferred, int64_t required,
                               BeagleInstanceDetails *details)
{
    const char *call = FRONT_CALL_NAME;
    if (!check_at_least(call, "the tip count", tipCount, 0) ||
        !check_range(call, "the compact buffer count", compactBufferCount, 0, tipCount) ||
        !check_range(call, "the partials buffer count", partialsBufferCount,
                     tipCount - compactBufferCount, INT_MAX - compactBufferCount) ||
        !check_at_least(call, "the pattern count", patternCount, 0) ||
        !check_at_least(call, "the eigen buffer count", eigenCount, 0) ||
        !check_at_least(call, "the matrix count", matrixCount, 0) ||
        !check_at_least(call, "the category count", categoryCount, 1) ||
        !check_at_least(call, "the scale buffer count", scaleBufferCount, 0))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    if (is_covarion_of_mrbayes(stateCount))
        return front_report(BEAGLE_ERROR_NO_RESOURCE, call,
                            "MrBayes sends wrong tip data for covarion models, so it is left to "
                            "compute this one itself");
    front_shape shape = {
        .tips = tipCount,
        .states = stateCount,
        .patterns = patternCount,
        .categories = categoryCount,
        .buffers = at_least_one(partialsBufferCount + compactBufferCount),
        .matrices = at_least_one(matrixCount),
        .models = at_least_one(eigenCount),
        .scales = scaleBufferCount,
    };

    front_choice choice = {.call = call, .wishes = front_make_wishes(preferred, required)};
    if (expects_basta && tipCount == 0 && patternCount == 1 && categoryCount == 1)
        choice.why_only_cpu = "hmsx computes BASTA only on the CPU";
    hmsx_instance handle = 0;
    BeagleInstanceDetails made = {0};
    int code = front_find_candidates(&choice, FOR_INSTANCE, resources, resourceCount);
    if (code == BEAGLE_SUCCESS)
        code = create_on_best(&choice, &shape, &handle, &made);
    if (code != BEAGLE_SUCCESS)
        return code;

    shape.flags = made.flags;
    shape.has_fixed_threads = choice.overrides.threads > 0;
    /* In these modes BEAGLE has a scale buffer for each node, whatever the client asked for. */
    if (made.flags & FLAGS_SELF_SCALING && shape.scales < shape.buffers)
        shape.scales = shape.buffers;
    int number = front_register(handle, &shape);
    if (number >= 0 && details)
        *details = made;
    return number;
}

int plain_beagleSetCPUThreadCount(int instance, int threadCount)
{
    FRONT_ENTER(instance);
    if (!check_at_least(self->call, "the thread count", threadCount, 1))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    if (!(self->shape.flags & FLAGS_THREADED) || self->shape.has_fixed_threads)
        return BEAGLE_SUCCESS;
    return front_result(self, hmsx_set_thread_limit(self->handle, threadCount));
}
