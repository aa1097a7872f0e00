#include "forecast.h"

#include "benchmarks/failure.h"
#include "common/system/system.h"

#include <math.h>
#include <stdlib.h>

enum { SIZES = 64, REMEMBERED_STEPS = 16 };

struct instance_steps {
    bool has_stepped;
    double work, seconds, recorded_seconds; /* Of the step under way. */
    double warm_work, warm_seconds;         /* Of the steps that touched no new memory. */
    struct {
        double mean;
        int count;
    } by_size[SIZES];
};

struct forecast forecast_create(const struct recording *recording)
{
    const size_t count = (size_t)recording->highest_instance + 1;
    return (struct forecast){.recording = recording,
                             .instances =
                                 (struct instance_steps **)allocate(count, sizeof(void *))};
}

void forecast_free(struct forecast *forecast)
{
    for (int number = 0; number <= forecast->recording->highest_instance; number++)
        free(forecast->instances[number]);
    free((void *)forecast->instances);
}

/* The matrices and buffers that a call computes. */
static double work_of(const beagle_call *call)
{
    const bool computes =
        (call->kind >= CALL_UpdateTransitionMatrices && call->kind <= CALL_AddTransitionMatrices) ||
        (call->kind >= CALL_UpdatePartials && call->kind <= CALL_UpdatePrePartialsByPartition) ||
        is_gradient(call->kind);
    return computes ? fmax((double)array_length(call, EXTENT_LIST, NULL), 0) : 0;
}

/* Two to an octave. */
static int size_of(double work)
{
    return (int)fmin(2 * log2(1 + work), SIZES - 1);
}

/* Asking would slow a short step, which cannot have touched much. */
static bool touched_new_memory(struct forecast *forecast, double seconds)
{
    enum { FEW_PAGES = 64 };
    if (seconds < 1e-4)
        return false;
    const uint64_t before = forecast->page_faults;
    forecast->page_faults = system_usage().page_faults;
    return forecast->page_faults - before > FEW_PAGES;
}

/* What the step would take again. Memory is touched only once, but that can take seconds. */
static double lasting_seconds(struct forecast *forecast, struct instance_steps *own)
{
    if (!touched_new_memory(forecast, own->seconds)) {
        own->warm_work += own->work;
        own->warm_seconds += own->seconds;
        return own->seconds;
    }
    if (own->warm_work == 0)
        return own->seconds;
    return fmin(own->seconds, own->work * own->warm_seconds / own->warm_work);
}

static double cost_of_step(struct forecast *forecast, struct instance_steps *own)
{
    __auto_type alike = &own->by_size[size_of(own->work)];
    if (isnan(own->seconds)) {
        if (own->has_stepped && alike->count > 0)
            return alike->mean;
        return own->recorded_seconds * forecast->replayed_seconds /
               fmax(forecast->recorded_seconds, 1e-9);
    }
    forecast->replayed_seconds += own->seconds;
    forecast->recorded_seconds += own->recorded_seconds;
    if (own->has_stepped) {
        forecast->later_replayed_seconds += own->seconds;
        alike->count += alike->count < REMEMBERED_STEPS;
        alike->mean += (lasting_seconds(forecast, own) - alike->mean) / alike->count;
    }
    return own->seconds;
}

void forecast_add(struct forecast *forecast, const struct entry *entry, double seconds,
                  uint64_t query)
{
    struct instance_steps **place = &forecast->instances[entry->call.instance];
    if (entry->call.kind == CALL_FinalizeInstance) {
        free(*place);
        *place = NULL;
        return;
    }
    struct instance_steps *own = *place ? *place : (*place = allocate(1, sizeof *own));
    own->work += work_of(&entry->call);
    own->seconds += seconds;
    own->recorded_seconds += entry->times.call;
    if (!is_query(&entry->call))
        return;

    const double cost = cost_of_step(forecast, own);
    if (query >= forecast->recording->first_timed_query) {
        *(own->has_stepped ? &forecast->step_seconds : &forecast->first_step_seconds) += cost;
        ++*(own->has_stepped ? &forecast->step_count : &forecast->first_step_count);
    }
    own->has_stepped = true;
    own->work = own->seconds = own->recorded_seconds = 0;
}
