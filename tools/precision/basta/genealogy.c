#include "genealogy.h"

#include <math.h>
#include <string.h>

genealogy genealogy_draw(int tips, const struct model *migration, rng *random)
{
    const int demes = migration->states;
    genealogy self = {.tips = tips, .demes = demes, .clock = 0.7};
    for (int k = 0; k < demes * demes; k++)
        self.rates[k] = migration->rate_matrix[k];
    for (int k = 0; k < demes; k++)
        self.inverse_sizes[k] = 1 / rng_between(random, 0.2, 5);
    for (int leaf = 0; leaf < tips; leaf++)
        self.tip_demes[leaf] = rng_below(random, demes);

    for (int sampled = 1, lineages = 1; sampled < tips || lineages > 1;) {
        event *next = &self.events[self.event_count++];
        *next = (event){exp(rng_between(random, -6, 2)), .sampled = -1};
        if (sampled < tips && (lineages == 1 || rng_chance(random, 0.7))) {
            next->sampled = sampled++;
            lineages++;
        } else {
            next->second = 1 + rng_below(random, --lineages);
            next->first = rng_below(random, next->second);
        }
    }
    return self;
}

/* ---- The oracle ---- */

typedef long double lineage[MOST_DEMES];

/* In steps so short that the series for exp(Q t) has no cancellation to speak of. */
static void go_back(const genealogy *self, lineage row, double length)
{
    const int demes = self->demes;
    long double distance = (long double)length * self->clock, fastest = 0;
    for (int k = 0; k < demes; k++)
        fastest = fmaxl(fastest, fabsl(self->rates[k * demes + k]));
    const int steps = 1 + (int)(2 * fastest * distance);
    for (int step = 0; step < steps; step++) {
        lineage term, next;
        memcpy(term, row, sizeof term);
        for (int order = 1; order < demes + 20; order++) {
            for (int j = 0; j < demes; j++) {
                next[j] = 0;
                for (int i = 0; i < demes; i++)
                    next[j] += term[i] * self->rates[i * demes + j];
            }
            for (int j = 0; j < demes; j++)
                row[j] += term[j] = next[j] * distance / steps / order;
        }
    }
}

static long double rate_of_pair(const genealogy *self, const lineage first, const lineage second)
{
    long double rate = 0;
    for (int k = 0; k < self->demes; k++)
        rate += first[k] * second[k] * self->inverse_sizes[k];
    return rate;
}

static long double rate_of_all(const genealogy *self, lineage *rows, int count)
{
    long double rate = 0;
    for (int second = 0; second < count; second++)
        for (int first = 0; first < second; first++)
            rate += rate_of_pair(self, rows[first], rows[second]);
    return rate;
}

long double genealogy_log_density(const genealogy *self)
{
    lineage rows[MOST_TIPS] = {{0}};
    int count = 1;
    rows[0][self->tip_demes[0]] = 1;
    long double total = 0;
    for (const event *next = self->events; next < self->events + self->event_count; next++) {
        total -= next->length / 2 * rate_of_all(self, rows, count);
        for (int k = 0; k < count; k++)
            go_back(self, rows[k], next->length);
        total -= next->length / 2 * rate_of_all(self, rows, count);

        if (next->sampled >= 0) {
            memset(rows[count], 0, sizeof(lineage));
            rows[count++][self->tip_demes[next->sampled]] = 1;
            continue;
        }
        const long double rate = rate_of_pair(self, rows[next->first], rows[next->second]);
        total += logl(rate);
        for (int k = 0; k < self->demes; k++)
            rows[next->first][k] *= rows[next->second][k] * self->inverse_sizes[k] / rate;
        memmove(rows[next->second], rows[--count], sizeof(lineage));
    }
    return total;
}

long double genealogy_slope(genealogy *self, long double *input, long double step)
{
    const long double kept = *input;
    *input = kept + step;
    const long double above = genealogy_log_density(self);
    *input = kept - step;
    const long double below = genealogy_log_density(self);
    *input = kept;
    return (above - below) / (2 * step);
}
