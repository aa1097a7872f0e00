/* Holds the whole-tree calls with rate matrices to plain sums, on every device under test. */
#ifndef HMSX_PRECISION_STUDY_TRIAL_H
#define HMSX_PRECISION_STUDY_TRIAL_H

#include "tools/precision/results.h"

void study_trial_run(const case_spec *spec, uint64_t seed, results *all);

#endif
