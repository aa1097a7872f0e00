#include "engine.h"

#include "benchmarks/failure.h"

#include <stdlib.h>

struct tip tip_create(const struct alignment *alignment, const struct patterns *patterns, int taxon)
{
    size_t count = (size_t)patterns->count;
    int state_count = alignment->state_count;
    struct tip tip = {.states = allocate(count, sizeof(int32_t))};
    bool ambiguous = false;
    for (size_t pattern = 0; pattern < count; pattern++) {
        tip.states[pattern] = alignment_column(alignment, patterns->first_sites[pattern])[taxon];
        ambiguous |= tip.states[pattern] > state_count;
    }
    if (!ambiguous)
        return tip;

    double *entry = tip.partials = allocate(count * (size_t)state_count, sizeof(double));
    for (size_t pattern = 0; pattern < count; pattern++)
        for (int state = 0; state < state_count; state++)
            *entry++ = alignment_allows(alignment, tip.states[pattern], state);
    return tip;
}

void tip_free(struct tip *tip)
{
    free(tip->states);
    free(tip->partials);
}
