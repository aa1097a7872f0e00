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

/** Fails the test unless the message gives a lack of memory as the cause. */
void assert_blames_memory(const char *message);

/** Runs in a fresh child, and may assert. Returns what shortage_end() did. */
typedef bool shortage_attempt(long granted, bool lasting);

/**
 * Makes the attempt with each allocation failing in turn, so that those of a first use fail too.
 * Each child must end up holding as much as one that never ran short. The plugins that it uses must
 * have been given to preload_plugin().
 */
void sweep_in_children(shortage_attempt *attempt);

/** Loads a plugin's file, so that its allocations can be followed. hmsx has yet to find it. */
void preload_plugin(const char *name);

TCase *allocation_tests(void);
TCase *choosing_tests(void);
TCase *driver_tests(void);
TCase *exponent_tests(void);
TCase *loading_tests(void);
TCase *loading_limit_tests(void);
TCase *size_tests(void);
TCase *tracing_tests(void);
TCase *tree_call_tests(void);

#endif
