/* The resources, ranked by their speed on one shape. */
#include <stdlib.h>

#include "arguments.h"
#include "choice.h"

static hmsx_status measure(const hmsx_config *config, void *seconds)
{
    return hmsx_measure(config, seconds);
}

static bool time_resource(front_choice *choice, const front_resource *resource,
                          const hmsx_config *config, BeagleBenchmarkedResource *entry)
{
    double seconds;
    long flags;
    if (front_try_resource(choice, resource, *config, measure, &seconds, &flags) != HMSX_OK)
        return false;
    bool scalar =
        resource->number == CPU_RESOURCE && choice->wishes.required & BEAGLE_FLAG_VECTOR_NONE;
    const char *kernel = scalar ? FRONT_SCALAR_KERNEL : resource->kernels;
    *entry = (BeagleBenchmarkedResource){
        .number = resource->number,
        .name = resource->listed.name,
        .description = resource->listed.description,
        .supportFlags = resource->listed.supportFlags,
        .requiredFlags = resource->listed.requiredFlags,
        .returnCode = BEAGLE_SUCCESS,
        .implName = front_implementation_name(kernel, flags),
        .benchedFlags = flags | front_kernel_flags(kernel),
        .benchmarkResult = seconds * 1e3,
    };
    return true;
}

static int by_time(const void *left, const void *right)
{
    const BeagleBenchmarkedResource *a = left, *b = right;
    if (a->benchmarkResult == b->benchmarkResult)
        return a->number - b->number;
    return a->benchmarkResult < b->benchmarkResult ? -1 : 1;
}

/* Ratios are to the CPU; if that was not timed, to the slowest. */
static void rank(BeagleBenchmarkedResource *entries, int count)
{
    qsort(entries, count, sizeof *entries, by_time);
    double baseline = entries[count - 1].benchmarkResult;
    for (int i = 0; i < count; i++) {
        if (entries[i].number == CPU_RESOURCE)
            baseline = entries[i].benchmarkResult;
    }
    for (int i = 0; i < count; i++)
        entries[i].performanceRatio = baseline / entries[i].benchmarkResult;
}

BeagleBenchmarkedResourceList *
beagleGetBenchmarkedResourceList(int tipCount, int compactBufferCount, int stateCount,
                                 int patternCount, int categoryCount, int *resources,
                                 int resourceCount, long preferred, long required, int eigenCount,
                                 int partitionCount, int wantDerivatives, long benchmarkFlags)
{
    static _Thread_local BeagleBenchmarkedResource entries[MOST_RESOURCES];
    static _Thread_local BeagleBenchmarkedResourceList list;
    /* One full evaluation is timed, whatever these say. */
    (void)compactBufferCount, (void)eigenCount, (void)partitionCount;
    (void)wantDerivatives, (void)benchmarkFlags;

    front_choice choice = {.call = __func__, .wishes = front_make_wishes(preferred, required)};
    if (!check_at_least(__func__, "the category count", categoryCount, 1) ||
        front_find_candidates(&choice, FOR_BENCHMARK, resources, resourceCount) != BEAGLE_SUCCESS)
        return NULL;
    hmsx_config config = {
        .size = sizeof config,
        .tip_count = tipCount,
        .state_count = stateCount,
        .pattern_count = patternCount,
        .category_count = categoryCount,
    };
    /* Clients take the best entry without reading its code, so failures are left out. */
    int count = 0;
    for (int i = 0; i < choice.candidate_count; i++)
        count += time_resource(&choice, &choice.candidates[i], &config, &entries[count]);
    if (*choice.reasons)
        front_report(BEAGLE_SUCCESS, __func__, "%s", choice.reasons);
    if (count == 0)
        return NULL;
    rank(entries, count);
    list = (BeagleBenchmarkedResourceList){entries, count};
    return &list;
}
