/* What the reference plugin gives for a seeded sample of the patterns. */
#ifndef HMSX_BENCH_REFERENCE_H
#define HMSX_BENCH_REFERENCE_H

#include "sampler.h"

/* The reference's values, and how far rounding in the transition matrices can move each. */
struct expected {
    double *values, *leeways;
};

struct reference {
    const struct problem *problem;
    uint64_t seed;
    int count;
    int *patterns;                      /* The sample. */
    struct expected sites, chain_sites; /* [sample] */
    int undetermined_count;             /* Sites whose values rounding decides. */
    double *gradient_weights;           /* [pattern]; 0 outside the sample. */
    struct expected slopes;             /* [node] */
};

struct reference reference_create(const struct problem *problem, const struct options *options);
void reference_free(struct reference *reference);

/* Takes the steps that lead to chain_sites, and gives the last one's log-likelihood. */
double run_checked_chain(struct sampler *sampler, uint64_t seed);

/* Whether the model decides a site's value, and not the rounding of its matrices. */
static inline bool is_determined(const struct expected *sites, int k)
{
    return sites->leeways[k] < 0.1;
}

#endif
