/* The front with BEAGLE's ABI, on the CPU. */
#include "twin.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("BEAGLE front");
    suite_add_tcase(suite, flag_tests());
    suite_add_tcase(suite, error_tests());
    suite_add_tcase(suite, matrix_tests());
    suite_add_tcase(suite, partials_tests());
    suite_add_tcase(suite, likelihood_tests());
    suite_add_tcase(suite, gradient_tests());
    suite_add_tcase(suite, thread_tests());
    return suite;
}
