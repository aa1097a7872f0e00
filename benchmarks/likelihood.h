/* A problem loaded on a device. Only this part computes with hmsx. */
#ifndef HMSX_BENCH_LIKELIHOOD_H
#define HMSX_BENCH_LIKELIHOOD_H

#include "problem.h"

struct likelihood {
    hmsx_instance instance;
    const struct tree *tree;
    double *scaled_lengths;
};

/* The problem must outlive the result. */
struct likelihood likelihood_create(const struct problem *problem, const struct setup *setup);
void likelihood_free(struct likelihood *likelihood);

/* The log-likelihood of the whole tree, with all its branches scaled. */
double likelihood_evaluate(struct likelihood *likelihood, double scale);

/* Its strings last until likelihood_free(). */
hmsx_details likelihood_details(const struct likelihood *likelihood);

#endif
