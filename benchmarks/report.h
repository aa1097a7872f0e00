/* What the tool prints. */
#ifndef HMSX_BENCH_REPORT_H
#define HMSX_BENCH_REPORT_H

#include "problem.h"
#include "timing.h"

/* How one setup did. */
struct outcome {
    hmsx_details details;
    double log_likelihood;
    struct timing full_evaluation;
};

void report_problem(const struct problem *problem, uint64_t seed);
void report_outcome(const struct outcome *outcome);

/* Flushes stdout, and fails if anything could not be written. */
void finish_output(void);

#endif
