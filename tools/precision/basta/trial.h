/* Holds BASTA to plain sums. It runs only on the CPU plugin, in double precision. */
#ifndef HMSX_PRECISION_BASTA_TRIAL_H
#define HMSX_PRECISION_BASTA_TRIAL_H

#include "tools/precision/results.h"

void basta_trial_run(const case_spec *spec, uint64_t seed, results *all);

#endif
