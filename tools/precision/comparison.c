#include "comparison.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Nearer to the end of a double's range, a relative error says nothing about a device. */
static const double smallest_scale = DBL_MIN / DBL_EPSILON;

attempt attempt_start(results *all, size_t target, const case_spec *spec)
{
    return (attempt){all, &all->scores[target], spec->name, .pass = "the inputs"};
}

bool attempt_has_moved(const attempt *self, hmsx_instance instance)
{
    hmsx_details details = {.size = sizeof details};
    return hmsx_get_details(instance, &details) == HMSX_OK &&
           details.precision != self->record->target->precision;
}

void attempt_finish(const attempt *self, hmsx_instance instance, hmsx_status status)
{
    score *record = self->record;
    if (instance == 0 && (status == HMSX_ERROR_NO_DEVICE || status == HMSX_ERROR_MEMORY)) {
        results_add_finding(self->all, record->target, self->case_name, true, "%s",
                            hmsx_last_error());
        record->refused++;
        return;
    }
    if (status != HMSX_OK)
        results_add_finding(self->all, record->target, self->case_name, false, "error, with %s: %s",
                            self->pass, hmsx_last_error());
    if (status != HMSX_OK || self->failed)
        record->failed++;
    else
        record->passed++;
    record->moved += attempt_has_moved(self, instance);
}

void comparison_add(comparison *self, size_t index, double result, expectation expected)
{
    self->count++;
    /* The derivative of an impossible site has no value, and a device may not make one up. */
    if (result == expected.value || (isnan(expected.value) && !isfinite(result)))
        return;

    double error = fabs(result - expected.value), share = error / expected.bound;
    if (isnan(share) || !(expected.bound >= 0 && isfinite(expected.bound)))
        error = share = INFINITY;
    self->failures += share > 1;
    if (expected.scale > smallest_scale && error / expected.scale > self->largest_error)
        self->largest_error = error / expected.scale;
    if (share > self->largest_share) {
        self->largest_share = share;
        self->worst_index = index;
        self->worst_result = result;
        self->worst = expected;
    }
}

static void keep_worst(worst_value *worst, double value, const char *case_name)
{
    if (value <= worst->value)
        return;
    worst->value = value;
    snprintf(worst->case_name, sizeof worst->case_name, "%s", case_name);
}

void comparison_finish(const comparison *self)
{
    attempt *turn = self->turn;
    score *record = turn->record;
    record->judged += self->count;
    keep_worst(&record->errors[self->kind], self->largest_error, turn->case_name);
    keep_worst(&record->shares[self->kind], self->largest_share, turn->case_name);
    if (self->failures == 0)
        return;

    turn->failed = true;
    results_add_finding(turn->all, record->target, turn->case_name, false,
                        "%s, with %s: %zu of %zu out of bounds; number %zu is %.17g, not %.17g "
                        "(error %.3g, bound %.3g)",
                        self->what, turn->pass, self->failures, self->count, self->worst_index,
                        self->worst_result, self->worst.value,
                        fabs(self->worst_result - self->worst.value), self->worst.bound);
}
