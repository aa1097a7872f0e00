#include "analysis.h"

#include "common/magnitude.h"
#include "rates.h"
#include "routes.h"
#include "series.h"

#include <float.h>
#include <string.h>

size_t analysis_working_bytes(size_t states)
{
    return rates_working_bytes(states) + routes_working_bytes(states);
}

/* Otherwise a very long branch would gain or lose probability. */
static void settle_eigenvalues(generator *self)
{
    size_t top = 0;
    for (size_t k = 0; k < self->states; k++) {
        top = self->real[k] > self->real[top] ? k : top;
        self->settled_real[k] = self->real[k] > 0 ? 0 : self->real[k];
    }
    if (self->imaginary[top] == 0)
        self->settled_real[top] = 0;
}

static void fill_jumps(generator *self)
{
    const size_t states = self->states;
    const double speed = self->view.speed;
    for (size_t at = 0; at < states * states; at++)
        self->jumps[at] = self->rates[at] / speed;
    for (size_t i = 0; i < states; i++)
        self->jumps[i * states + i] += 1;
    self->view.jumps = self->jumps;
}

/* Nothing is known of the entries of such a system but their rough size. */
static void describe_without_rates(generator *self, double fastest)
{
    const size_t square = self->states * self->states;
    const double size =
        largest_magnitude(self->vectors, square) * largest_magnitude(self->inverse, square);
    double top = self->real[0];
    for (size_t k = 1; k < self->states; k++)
        top = self->real[k] > top ? self->real[k] : top;

    self->view.speed = fastest;
    self->loss = self->gain = fabs(top);
    self->start_depth = size > 0 ? fabs(log2(fmin(size, DBL_MAX))) + log2((double)square) : 0;
}

/* A route of h hops has a probability of at least exp(-1) least_jump^h / h! after one jump's time.
 */
static double start_depth(const generator *self)
{
    double depth = M_LOG2E - self->most_hops * log2(self->least_jump);
    for (int32_t hop = 2; hop <= self->most_hops; hop++)
        depth += log2(hop);
    return depth;
}

static void note_rates(generator *self, const recovery *found)
{
    self->view.rates = self->rates;
    self->view.speed = found->speed;
    self->view.conserving = self->conserving;
    self->loss = found->loss;
    self->gain = found->gain;
    self->least_jump = fmax(fmin(found->least_rate / found->speed, 1), DBL_MIN);
}

static void prepare_jumps(generator *self)
{
    self->is_connected = true;
    self->most_hops = 1;
    fill_jumps(self);
    follow_routes(self, self->working_space);
    series_prepare(self);
    self->view.least_route = self->is_connected ? pow(self->least_jump, self->most_hops) : 0;
}

void generator_analyse(generator *self)
{
    const size_t states = self->states;
    memcpy(self->settled_real, self->real, states * sizeof *self->real);
    const recovery found = recover_rates(self, self->working_space);
    self->view = (hmsx_generator){.inverts = found.inverts};
    self->is_connected = true;
    self->most_hops = 1;
    if (!found.has_rates) {
        describe_without_rates(self, found.fastest);
        return;
    }

    note_rates(self, &found);
    if (found.loss == 0 && found.gain == 0)
        settle_eigenvalues(self);
    else if (!found.has_zeros)
        memset(self->conserving, 0, states);

    if (found.has_zeros && found.speed > 0)
        prepare_jumps(self);
    self->start_depth = start_depth(self);
}

bool generator_adopt(generator *self)
{
    const recovery found = adopt_rates(self);
    if (!found.has_rates)
        return false;
    self->view = (hmsx_generator){.inverts = true};
    note_rates(self, &found);
    prepare_jumps(self);
    self->start_depth = start_depth(self);
    return true;
}
