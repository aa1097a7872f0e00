#include "comparison.h"

#include <math.h>
#include <stdio.h>

void comparison_add(comparison *self, size_t index, double result, expectation expected)
{
    if (isinf(expected.bound)) {
        self->turn->record->unjudged++;
        return;
    }
    self->count++;
    if (result == expected.value)
        return;

    double error = fabs(result - expected.value), share = error / expected.bound;
    if (isnan(share))
        error = share = INFINITY;
    self->failures += share > 1;
    if (expected.scale > 0 && error / expected.scale > self->largest_error)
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
