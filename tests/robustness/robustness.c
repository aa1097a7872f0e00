#include "robustness.h"

#include <string.h>

bool is_long_form(void)
{
    return getenv("HMSX_TEST_LONG") != NULL;
}

const backend *backends_to_test(void)
{
    static backend quick[] = {
        {.device = "cpu:0", .precision = HMSX_DOUBLE, .name = "cpu:0 double"},
        {.device = "cpu:0", .precision = HMSX_SINGLE, .name = "cpu:0 single"},
        {.device = "reference:0", .precision = HMSX_DOUBLE, .name = "reference:0"},
        {.device = NULL},
    };
    return is_long_form() ? backends_present() : quick;
}

void prepare_for_shortage(void)
{
    if (!shortage_is_possible())
        skip_test("ThreadSanitizer's allocator cannot be replaced");
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    setvbuf(stderr, NULL, _IONBF, 0);
}

/* A refusal says how much is held. */
uint64_t budget_in_use(void)
{
    static const char words[] = "hmsx holds ";
    hmsx_config huge = {.tip_count = 1, .state_count = 2, .pattern_count = INT32_MAX};
    hmsx_instance instance;
    setenv("HMSX_MEMORY_LIMIT", "1", 1);
    backend_create(&reference_backend, huge, &instance);
    unsetenv("HMSX_MEMORY_LIMIT");
    const char *figure = strstr(hmsx_last_error(), words);
    if (figure == NULL)
        ck_abort_msg("no figure in: %s", hmsx_last_error());
    return strtoull(figure + strlen(words), NULL, 10);
}

/* It makes no passing assertion, since Check allocates for those. */
void assert_blames_memory(const char *message)
{
    if (strstr(message, "memory") == NULL && strstr(message, "the system refused") == NULL)
        ck_abort_msg("this does not name the cause: \"%s\"", message);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("robustness");
    suite_add_tcase(suite, allocation_tests());
    suite_add_tcase(suite, tracing_tests());
    suite_add_tcase(suite, tree_call_tests());
    suite_add_tcase(suite, choosing_tests());
    suite_add_tcase(suite, driver_tests());
    suite_add_tcase(suite, loading_tests());
    suite_add_tcase(suite, loading_limit_tests());
    suite_add_tcase(suite, exponent_tests());
    suite_add_tcase(suite, size_tests());
    return suite;
}
