/* Holds arrays of results to their bounds, and keeps the worst. */
#ifndef HMSX_PRECISION_COMPARISON_H
#define HMSX_PRECISION_COMPARISON_H

#include "results.h"

typedef struct expectation {
    double value;
    double bound; /**< Absolute. */
    double scale; /**< The table shows the error divided by this. */
} expectation;

/** One device's turn at one case. */
typedef struct attempt {
    results *all;
    score *record;
    const char *case_name;
    const char *pass; /**< Such as "given matrices". */
    bool failed;
} attempt;

attempt attempt_start(results *all, size_t target, const case_spec *spec);

/** The library moves an instance to double precision, for good, if floats might not hold a value.
 */
bool attempt_has_moved(const attempt *self, hmsx_instance instance);

/** Counts the case. `status` is that of the latest call; the instance is 0 if there was none. */
void attempt_finish(const attempt *self, hmsx_instance instance, hmsx_status status);

/** One array. Set the first three fields, and zero the rest. */
typedef struct comparison {
    attempt *turn;
    measure kind;
    const char *what;

    size_t count, failures;
    double largest_error, largest_share;
    size_t worst_index;
    double worst_result;
    expectation worst;
} comparison;

void comparison_add(comparison *self, size_t index, double result, expectation expected);

/** Updates the score. If any value was out of bounds, the worst becomes a finding. */
void comparison_finish(const comparison *self);

#endif
