/* A dated tree with lineages in demes, and its density by plain sums. */
#ifndef HMSX_PRECISION_GENEALOGY_H
#define HMSX_PRECISION_GENEALOGY_H

#include "phylo/model/model.h"
#include "phylo/random.h"

enum { MOST_TIPS = 12, MOST_DEMES = 40, MOST_INTERVALS = 2 * MOST_TIPS };
enum { MOST_OPERATIONS = MOST_INTERVALS * MOST_TIPS, MOST_ROWS = 3 * MOST_OPERATIONS };

/* Interval k ends with tip `sampled`, or else when two of the lineages at hand coalesce. */
typedef struct event {
    double length;
    int sampled, first, second;
} event;

typedef struct genealogy {
    int tips, demes, event_count;
    int tip_demes[MOST_TIPS]; /* Tip 0 is there from the start. */
    event events[MOST_INTERVALS];
    double clock; /* Turns a length into a distance for Q. */
    long double rates[MOST_DEMES * MOST_DEMES], inverse_sizes[MOST_DEMES];
} genealogy;

genealogy genealogy_draw(int tips, const struct model *migration, rng *random);

/* It shares no method with the library: a Taylor series, and a loop over all pairs of lineages. */
long double genealogy_log_density(const genealogy *self);

/* Its central difference by one of the genealogy's rates or inverse sizes. */
long double genealogy_slope(genealogy *self, long double *input, long double step);

#endif
