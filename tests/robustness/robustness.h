/* What the tests of this folder share. */
#ifndef HMSX_TESTS_ROBUSTNESS_H
#define HMSX_TESTS_ROBUSTNESS_H

#include "../fuzz/player.h"
#include "../support/suite.h"
#include "shortage.h"

/** Whether HMSX_TEST_LONG is set. */
bool is_long_form(void);

/** In the quick form, only the reference and the CPU's kernels; no driver is loaded. */
const backend *backends_to_test(void);

/** Skips the test if allocations cannot be made to fail. Silences the front's explanations. */
void prepare_for_shortage(void);

/** The bytes that hmsx has taken from its memory budget. */
uint64_t budget_in_use(void);

TCase *allocation_tests(void);
TCase *exponent_tests(void);
TCase *loading_tests(void);
TCase *size_tests(void);

#endif
