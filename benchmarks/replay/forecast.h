/*
 * The time that a library takes over a recording, of which it may replay only the beginning.
 *
 * A step is an instance's calls up to a query. One that was not replayed costs what that instance's
 * recent steps of its size did. A plain mean would not do: BEAST begins with full evaluations.
 */
#ifndef HMSX_BENCH_FORECAST_H
#define HMSX_BENCH_FORECAST_H

#include "recording.h"

struct forecast {
    const struct recording *recording;
    struct instance_steps **instances;         /* By number. */
    double replayed_seconds, recorded_seconds; /* Of the steps that were replayed. */
    double later_replayed_seconds;             /* Without the instances' first steps. */

    /* Of the recording's timed part. A first step holds the instance's creation and its data. */
    double first_step_seconds, step_seconds;
    uint64_t first_step_count, step_count;
    uint64_t page_faults;
};

struct forecast forecast_create(const struct recording *recording);
void forecast_free(struct forecast *forecast);

/* Takes every call in turn. `seconds` is NAN if it was not replayed. `query` counts those before.
 */
void forecast_add(struct forecast *forecast, const struct entry *entry, double seconds,
                  uint64_t query);

#endif
