/* Loading the CPU plugin loads the OpenMP runtime. This program must not link that itself. */
#include "../support/suite.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

START_TEST(loading_leaves_the_affinity_alone)
{
    static const char *const settings[][2] = {
        {"OMP_PROC_BIND", "true"}, {"OMP_PLACES", "threads"}, {"GOMP_CPU_AFFINITY", "0-1023"}};
    cpu_set_t before, after;
    if (sched_getaffinity(0, sizeof before, &before) != 0 || CPU_COUNT(&before) < 2)
        skip_test("pinning would not show on this machine");
    setenv(settings[_i][0], settings[_i][1], 1);

    hmsx_config config = {
        .size = sizeof config, .tip_count = 2, .state_count = 4, .pattern_count = 1};
    hmsx_instance instance;
    assert_ok(hmsx_create(&config, &instance));
    assert_ok(hmsx_destroy(instance));

    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&before, &after));
}
END_TEST

START_TEST(an_unknown_instruction_set_is_refused)
{
    setenv("HMSX_CPU", "mmx", 1);
    hmsx_config config = {
        .size = sizeof config, .tip_count = 2, .state_count = 4, .pattern_count = 1};
    hmsx_instance instance;
    ck_assert_int_eq(hmsx_create(&config, &instance), HMSX_ERROR_NO_DEVICE);
    ck_assert_ptr_nonnull(strstr(hmsx_last_error(), "HMSX_CPU is \"mmx\"; unset it"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("loading");
    tcase_add_loop_test(cases, loading_leaves_the_affinity_alone, 0, 3);
    tcase_add_test(cases, an_unknown_instruction_set_is_refused);
    Suite *suite = suite_create("loading");
    suite_add_tcase(suite, cases);
    return suite;
}
