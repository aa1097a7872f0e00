#ifndef HMSX_TESTS_BENCH_WORK_H
#define HMSX_TESTS_BENCH_WORK_H

#include "tests/support/suite.h"

/* The quick tree, and the sampler's chain. */
TCase *work_cases(void);

#endif
