/* What the tests of whole-tree calls share. These calls assert that they succeed. */
#ifndef HMSX_TESTS_TREES_H
#define HMSX_TESTS_TREES_H

#include "tests/likelihood/compare.h"
#include "tools/precision/trees/study.h"

hmsx_instance study_open(const study *self, const backend *target);
double study_log_likelihood(const study *self, hmsx_instance instance);
hmsx_gradients study_gradients(const study *self, hmsx_instance instance, double *log_likelihood);

void add_enumeration_tests(Suite *suite);
void add_gradient_tests(Suite *suite);
void add_argument_tests(Suite *suite);

#endif
