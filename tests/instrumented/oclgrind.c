/* The OpenCL kernels on Oclgrind, which checks each access, barrier and call as it interprets them.
 */
#include "tests/likelihood/scenarios.h"

#include <string.h>
#include <unistd.h>

/* Small, since it is slow. Each family of kernels meets sizes that leave its last group unfilled.
 */
static const problem_spec shapes[] = {
    {5, 4, 9, 2, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_MIXED},
    {4, 5, 7, 2, TREE_BALANCED, MODEL_COMPLEX, DATA_RANDOM, TIPS_MIXED},
    {4, 4, 37, 3, TREE_LADDER, MODEL_COMPLEX, DATA_RANDOM, TIPS_AS_STATES},
    {3, 20, 3, 1, TREE_RANDOM, MODEL_REVERSIBLE, DATA_SIMULATED, TIPS_AS_STATES},
};

static scenario *const scenarios[] = {play_root,       play_edges,    play_mixtures,
                                      play_partitions, play_preorder, play_tree_gradient};

static bool oclgrind_is_a_device(void)
{
    size_t count = 0;
    assert_ok(hmsx_get_device_count(&count));
    for (size_t i = 0; i < count; i++) {
        hmsx_device_info device = {.size = sizeof device};
        assert_ok(hmsx_get_device_info(i, &device));
        if (strstr(device.description, "Oclgrind") && !device.problem)
            return true;
    }
    return false;
}

/*
 * A report is a title and indented lines. One kind is expected: kernels deliver results through a
 * mapped buffer, which OpenCL does not promise, on drivers where the plugin has seen it work.
 */
static void assert_no_faults(const char *log_path)
{
    FILE *log = fopen(log_path, "r");
    ck_assert_ptr_nonnull(log);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, log) > 0) {
        line[strcspn(line, "\n")] = '\0';
        if (*line && *line != '\t' && strcmp(line, "Invalid write to mapped buffer") != 0)
            ck_abort_msg("%s; see %s", line, log_path);
    }
    free(line);
    fclose(log);
}

START_TEST(kernels_are_right_and_draw_no_report)
{
    char log_path[32];
    snprintf(log_path, sizeof log_path, "oclgrind-%d.log", _i);
    setenv("OCLGRIND_LOG", log_path, 1);
    /* Oclgrind 21.10 cannot interpret a marker that LLVM leaves when it inlines a function. */
    setenv("OCLGRIND_BUILD_OPTIONS", "-Dalways_inline=noinline", 0);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_CHECK_API", "1", 1);
    setenv("OCLGRIND_MAX_ERRORS", "1000000", 1);
    ck_assert_msg(oclgrind_is_a_device(), "install oclgrind, and run \"make check-oclgrind\"");

    problem task = problem_create(shapes[_i], 1 + _i);
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        assert_all_match_reference(scenarios[i], &task);
    problem_free(&task);
    assert_no_faults(log_path);
    unlink(log_path);
}

Suite *test_suite(void)
{
    TCase *cases = tcase_create("oclgrind");
    tcase_set_timeout(cases, 1800);
    tcase_add_loop_test(cases, kernels_are_right_and_draw_no_report, 0, COUNT_OF(shapes));
    Suite *suite = suite_create("oclgrind");
    suite_add_tcase(suite, cases);
    return suite;
}
