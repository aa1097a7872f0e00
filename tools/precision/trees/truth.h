/*
 * A study's results by plain sums in long double. It calls no part of the library, so it also
 * judges what the library derives from a plugin's answers.
 */
#ifndef HMSX_PRECISION_STUDY_TRUTH_H
#define HMSX_PRECISION_STUDY_TRUTH_H

#include "study.h"

typedef struct study_truth {
    double log_likelihood, total_weight;
    hmsx_gradients gradients;
    /* What those by lengths and category rates would be if no terms cancelled. No others do. */
    double *length_sizes, *rate_sizes;
    double *category_posteriors; /* [N][C] */
    double *state_posteriors;    /* [node][N][S] */
    double most_jumps;           /* The greatest rate of leaving a state times a distance. */
} study_truth;

study_truth study_truth_find(const study *task);
void study_truth_free(study_truth *self);

#endif
