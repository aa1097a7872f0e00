#include "series.h"

#include "common/matrix_step.h"

#include <math.h>

/* No row of the jumps sums to more. */
static double growth_of(const generator *self)
{
    return 1 + self->gain / self->view.speed;
}

/*
 * With a mean of x, the terms from k on add at most 2 x^k / k! to any entry. An entry that is not 0
 * has a route of h <= most_hops hops, and so is at least (least_jump x)^h / h!.
 */
void series_prepare(generator *self)
{
    const int32_t hops = self->most_hops;
    const double growth = growth_of(self);
    const double log_share = -55 * M_LN2 + hops * log(self->least_jump / growth);
    double log_factorial = 0, log_of_hops_factorial = 0;
    for (int32_t terms = 1; terms <= HMSX_MOST_TERMS; terms++) {
        log_factorial += log(terms);
        self->reach[terms] = 0;
        if (terms <= hops) {
            log_of_hops_factorial = log_factorial;
            continue;
        }
        const double for_nearest = (log_share + log_factorial) / terms;
        const double for_furthest =
            (log_share + log_factorial - log_of_hops_factorial) / (terms - hops);
        self->reach[terms] = exp(for_nearest < for_furthest ? for_nearest : for_furthest) / growth;
    }
}

static int32_t halvings_to_reach(double value, double limit)
{
    return value <= limit ? 0 : (int32_t)ceil(log2(value) - log2(limit));
}

static int32_t terms_for(const generator *self, double mean)
{
    int32_t too_few = 0, enough = HMSX_MOST_TERMS;
    while (enough - too_few > 1) {
        const int32_t middle = (too_few + enough) / 2;
        if (self->reach[middle] >= mean)
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}

hmsx_series series_for(const generator *self, double rate, double length)
{
    const double mean = self->view.speed * (rate * length), reach = self->reach[HMSX_MOST_TERMS];
    if (mean <= reach)
        return (hmsx_series){mean, terms_for(self, mean), 0};
    const double span = mean * growth_of(self) + (double)self->states;
    if (!isfinite(span))
        return (hmsx_series){NAN, 1, 0};

    /*
     * Routes may have more hops than a series has terms, and squaring builds them from pieces. For
     * any rates, a route that counts has about `span` jumps or fewer. With 6 of them to a piece,
     * the chance that one piece holds more than a whole series is below 2^-78.
     */
    int32_t squarings = halvings_to_reach(span, 6);
    if (reach > 0 && halvings_to_reach(mean, reach) < squarings)
        squarings = halvings_to_reach(mean, reach);
    const double part = ldexp(mean, -squarings);
    return (hmsx_series){part, terms_for(self, part), squarings};
}

bool series_of_plan(generator *const *generators, const hmsx_plan *plan, size_t categories,
                    hmsx_series *series)
{
    bool any_terms = false;
    for (size_t k = 0; k < plan->matrix_count; k++) {
        const hmsx_matrix_step *step = &plan->matrices[k];
        const double *rates = plan->models->category_rates[step->rates].values;
        for (size_t c = 0; c < categories; c++, series++) {
            const generator *source = generators[slot_of_category(step, c)];
            *series =
                source->view.jumps ? series_for(source, rates[c], step->length) : (hmsx_series){0};
            any_terms |= series->terms > 0;
        }
    }
    return any_terms;
}
