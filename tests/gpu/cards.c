/* Each kind of card gets the kernels, groups and memory that suit it. */
#include "rig.h"

#include "plugins/cuda/architectures.h"

#include <stdlib.h>

static void use_nvidia_mock(int framework, const char *cards, const char *capability)
{
    use_mock(framework, cards, "");
    setenv("MOCK_CAPABILITY", capability, 1);
#if defined(CUDA_PORTABLE_CODE) && CUDA_PORTABLE_CODE != 80
    if (framework == CUDA)
        skip_test("CUDA_ARCHITECTURES leaves out 80");
#endif
}

static void assert_serves(int32_t states, const char *kernel, const char *expected)
{
    hmsx_config config = small_config(mock_plugin());
    config.state_count = states;
    config.kernel = kernel;
    hmsx_instance instance;
    hmsx_details details = {.size = sizeof details};
    assert_ok(hmsx_create(&config, &instance));
    assert_ok(hmsx_get_details(instance, &details));
    ck_assert_str_eq(details.kernel, expected);
    assert_ok(hmsx_destroy(instance));
}

static const struct {
    const char *capability, *best;
} generations[] = {
    {"80", "tensor"},    {"86", "portable"},  {"87", "portable"},  {"89", "portable"},
    {"90", "tensor"},    {"100", "tensor"},   {"103", "portable"}, {"110", "portable"},
    {"120", "portable"}, {"121", "portable"}, {"990", "portable"},
};
enum { GENERATION_COUNT = sizeof generations / sizeof *generations };

START_TEST(tensor_is_the_default_only_with_tensor_cores_for_doubles)
{
    const int row = _i / FRAMEWORK_COUNT;
    use_nvidia_mock(_i % FRAMEWORK_COUNT, "good", generations[row].capability);
    assert_serves(20, NULL, generations[row].best);
    assert_serves(20, "tensor", "tensor");
    assert_serves(20, "portable", "portable");
}
END_TEST

START_TEST(tensor_is_not_offered_without_its_instruction)
{
    use_nvidia_mock(OPENCL, "good", "75");
    ck_assert_str_eq(mock_device(0).kernels, "portable");
}
END_TEST

START_TEST(an_integrated_card_serves_proteins_and_codons)
{
    use_nvidia_mock(_i % FRAMEWORK_COUNT, "integrated", _i / FRAMEWORK_COUNT ? "87" : "121");
    for (int32_t states = 20; states <= 61; states += 41) {
        assert_serves(states, NULL, "portable");
        assert_serves(states, "tensor", "tensor");
    }
}
END_TEST

static size_t group_size_on(int card)
{
    hmsx_instance instance;
    assert_ok(create_on_card(card, &instance));
    assert_ok(evaluate(instance));
    assert_ok(hmsx_destroy(instance));
    return open_ledger()->latest_group_size;
}

START_TEST(only_a_cpu_gets_small_groups)
{
    enum { CPU_THREADS = 64 };
    use_mock(_i, _i == OPENCL ? "good integrated cpu" : "good integrated", "");
    const size_t usual = group_size_on(0), integrated = group_size_on(1);
    ck_assert_uint_gt(usual, CPU_THREADS);
    ck_assert_uint_eq(integrated, usual);
    if (_i == OPENCL)
        ck_assert_uint_eq(group_size_on(2), CPU_THREADS);
}
END_TEST

START_TEST(an_integrated_card_draws_on_the_hosts_budget)
{
    use_mock(_i, "good integrated", "");
    setenv("HMSX_MEMORY_LIMIT", "100M", 1);
    hmsx_instance instance;
    hmsx_config config = small_config(mock_device_list(0, ""));
    config.buffer_count = 400;
    config.pattern_count = 10000;
    setenv("HMSX_GPU_LEAN", "no", 1);
    assert_ok(hmsx_create(&config, &instance));
    config.device = mock_device_list(1, "");
    ck_assert_int_eq(hmsx_create(&config, &instance), HMSX_ERROR_MEMORY);
    assert_says(hmsx_last_error(), "HMSX_MEMORY_LIMIT");
}
END_TEST

START_TEST(no_kernel_stays_under_a_watchdog)
{
    const bool has_watchdog = _i;
    use_mock(CUDA, "good", has_watchdog ? "watchdog" : "");
    setenv("MOCK_CAPABILITY", "90", 1);
    if (mock_device(0).problem != NULL)
        skip_test("CUDA_ARCHITECTURES has no code for compute capability 9.0");
    hmsx_instance instance;
    assert_ok(create_on_card(0, &instance));
    ck_assert_int_eq(open_ledger()->may_stay, !has_watchdog);
}
END_TEST

static hmsx_status set_ones(hmsx_instance instance, const hmsx_config *config, int32_t buffer)
{
    const size_t count = (size_t)config->pattern_count * config->state_count;
    double *ones = malloc(count * sizeof *ones);
    for (size_t i = 0; i < count; i++)
        ones[i] = 1;
    const hmsx_status status = hmsx_set_partials(instance, buffer, ones, count);
    free(ones);
    return status;
}

START_TEST(a_lean_instance_that_cannot_grow_says_so_and_goes_on)
{
    use_mock(CUDA, "good", "");
    driver_ledger *ledger = open_ledger();
    hmsx_config config = small_config(mock_plugin());
    config.category_count = 1;
    config.buffer_count = 400;
    config.pattern_count = 20000;
    const size_t dense = (size_t)config.buffer_count * config.pattern_count * (4 * 8 + 4);
    hmsx_instance instance;
    assert_ok(hmsx_create(&config, &instance));
    ck_assert_uint_lt(ledger->held_bytes[0], dense / 2);

    ledger->taken_bytes[0] = (1 << 30) - ledger->held_bytes[0];
    int32_t buffer = 0;
    hmsx_status status;
    while ((status = set_ones(instance, &config, buffer)) == HMSX_OK)
        buffer++;
    ck_assert_int_eq(status, HMSX_ERROR_MEMORY);
    assert_says(hmsx_last_error(), "HMSX_GPU_LEAN");

    ledger->taken_bytes[0] = 0;
    for (; buffer < config.buffer_count; buffer++)
        assert_ok(set_ones(instance, &config, buffer));
    ck_assert_uint_lt(ledger->held_bytes[0], dense * 11 / 10);
    assert_ok(hmsx_destroy(instance));
    assert_nothing_is_held(ledger);
}
END_TEST

START_TEST(a_misspelt_wish_is_refused)
{
    use_mock(OPENCL, "good", "");
    setenv("HMSX_GPU_STAY", "never", 1);
    hmsx_instance instance;
    ck_assert_int_eq(create_on_card(0, &instance), HMSX_ERROR_NO_DEVICE);
    assert_says(hmsx_last_error(), "HMSX_GPU_STAY is \"never\"");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("cards");
    tcase_add_loop_test(tests, tensor_is_the_default_only_with_tensor_cores_for_doubles, 0,
                        GENERATION_COUNT * FRAMEWORK_COUNT);
    tcase_add_test(tests, tensor_is_not_offered_without_its_instruction);
    tcase_add_loop_test(tests, an_integrated_card_serves_proteins_and_codons, 0,
                        2 * FRAMEWORK_COUNT);
    tcase_add_loop_test(tests, only_a_cpu_gets_small_groups, 0, FRAMEWORK_COUNT);
    tcase_add_loop_test(tests, an_integrated_card_draws_on_the_hosts_budget, 0, FRAMEWORK_COUNT);
    tcase_add_loop_test(tests, no_kernel_stays_under_a_watchdog, 0, 2);
    tcase_add_test(tests, a_lean_instance_that_cannot_grow_says_so_and_goes_on);
    tcase_add_test(tests, a_misspelt_wish_is_refused);
    Suite *suite = suite_create("gpu");
    suite_add_tcase(suite, tests);
    return suite;
}
