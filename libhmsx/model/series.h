/* How long a series (hmsx_series) must be, for every entry to be right relative to itself. */
#ifndef HMSX_MODEL_SERIES_H
#define HMSX_MODEL_SERIES_H

#include "generator.h"

/* Fills `reach`, for a generator whose routes have been followed. */
void series_prepare(generator *self);

/* Writes what hmsx_plan.series holds. Returns whether any has terms. */
bool series_of_plan(generator *const *generators, const hmsx_plan *plan, size_t categories,
                    hmsx_series *series);

/* For one category of one matrix. The generator has jumps. */
hmsx_series series_for(const generator *self, double rate, double length);

#endif
