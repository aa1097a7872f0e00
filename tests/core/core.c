/* The library's own work, apart from any arithmetic. Each test relies on a fresh process. */
#include "fixture.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    suite_add_tcase(suite, argument_tests());
    suite_add_tcase(suite, plan_tests());
    suite_add_tcase(suite, taint_tests());
    suite_add_tcase(suite, failure_tests());
    suite_add_tcase(suite, rare_error_tests());
    suite_add_tcase(suite, tree_tests());
    suite_add_tcase(suite, host_tests());
    suite_add_tcase(suite, device_tests());
    suite_add_tcase(suite, budget_tests());
    suite_add_tcase(suite, cgroup_tests());
    return suite;
}
