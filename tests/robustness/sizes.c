/* Sizes past a limit are refused at once; products past 2^31 work or are refused, and never wrap.
 */
#include "robustness.h"

#include "common/try.h"

#include <libhmsbeagle/beagle.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#define SIZES(tips, states, patterns, categories, buffers, matrices, models)                       \
    {                                                                                              \
        sizeof(hmsx_config), tips, states, patterns, categories, buffers, matrices,                \
            .model_count = (models)                                                                \
    }

static const struct {
    hmsx_config config;
    hmsx_status status;
} past_limits[] = {
    {SIZES(1 << 29, 4, 1, 1, 0, 0, 1), HMSX_ERROR_ARGUMENT},
    {SIZES(2, HMSX_MAX_STATES + 1, 1, 1, 0, 0, 1), HMSX_ERROR_ARGUMENT},
    {SIZES(2, 4, 1, HMSX_MAX_CATEGORIES + 1, 0, 0, 1), HMSX_ERROR_ARGUMENT},
    {SIZES(2, 4, 1, 1, 0, 0, INT32_MAX), HMSX_ERROR_ARGUMENT},
    {SIZES(2, 4, INT32_MIN, 1, 0, 0, 1), HMSX_ERROR_ARGUMENT},

    /* The bytes of the first two are multiples of 2^64. */
    {SIZES(2, 4096, 1 << 30, 4096, 1 << 30, 1 << 30, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 4096, 1 << 20, 4096, 1 << 16, 1 << 24, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 4096, INT32_MAX, 4096, INT32_MAX, INT32_MAX, 1), HMSX_ERROR_MEMORY},

    /* Within the limits, and past the budget. */
    {SIZES((1 << 29) - 1, 2, 1, 1, 0, 0, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 2, INT32_MAX, 1, 0, 0, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 2, 1, 1, INT32_MAX, 0, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 2, 1, 1, 0, INT32_MAX, 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 2, 1, 1, 0, 0, INT32_MAX - 1), HMSX_ERROR_MEMORY},
    {SIZES(2, 4096, 1, 4096, 0, 0, 1), HMSX_ERROR_MEMORY},
};

static void limit_memory(void)
{
    setenv("HMSX_MEMORY_LIMIT", "4G", 1);
}

START_TEST(large_sizes_are_refused_before_any_allocation)
{
    prepare_for_shortage();
    for (const backend *each = backends_to_test(); each->device != NULL; each++) {
        hmsx_instance instance; /* The first refusal loads the plugin. */
        backend_create(each, past_limits[COUNT_OF(past_limits) - 1].config, &instance);
        shortage_watch();
        for (size_t k = 0; k < COUNT_OF(past_limits); k++) {
            shortage_begin(SHORT_IN_HMSX, 0, true);
            hmsx_status status = backend_create(each, past_limits[k].config, &instance);
            bool allocated = shortage_end();
            ck_assert_msg(status == past_limits[k].status && !allocated, "%s, case %zu: %d, %s",
                          each->name, k, status, hmsx_last_error());
        }
    }
}
END_TEST

static int create_in_front(int partials, int compact, int states, int patterns, int categories)
{
    return beagleCreateInstance(2, partials, compact, states, patterns, 1, 2, categories, 0, NULL,
                                0, 0, 0, NULL);
}

START_TEST(the_front_does_not_wrap)
{
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    ck_assert_int_eq(create_in_front(INT_MAX, 2, 4, 1, 1), BEAGLE_ERROR_OUT_OF_RANGE);
    ck_assert_int_eq(create_in_front(3, 0, 1 << 16, 1, 1), BEAGLE_ERROR_OUT_OF_RANGE);
    ck_assert_int_eq(create_in_front(3, 0, 4, 1 << 30, 4), BEAGLE_ERROR_OUT_OF_MEMORY);
    int number = create_in_front(1 << 16, 0, 4, 1, 1);
    ck_assert_int_ge(number, 0);
    ck_assert_int_eq(beagleSetPatternPartitions(number, 1 << 16, (int[]){0}),
                     BEAGLE_ERROR_OUT_OF_MEMORY);
    ck_assert_int_eq(beagleSetPatternPartitions(number, INT_MAX, (int[]){0}),
                     BEAGLE_ERROR_OUT_OF_MEMORY);
    ck_assert_int_eq(beagleFinalizeInstance(number), BEAGLE_SUCCESS);
}
END_TEST

/* No element may be read: the arrays have one. */
START_TEST(long_lists_are_refused_unread)
{
    const size_t too_many = (size_t)INT32_MAX + 1, wraps_to_four = ((size_t)1 << 32) + 4;
    hmsx_instance instance;
    assert_ok(
        backend_create(&reference_backend, (hmsx_config)SIZES(2, 4, 1, 1, 0, 0, 1), &instance));
    double value = 0;
    const hmsx_status statuses[] = {
        hmsx_update_matrices(instance, &(hmsx_matrix_update){0}, too_many),
        hmsx_combine_matrices(instance, &(hmsx_matrix_combination){0}, too_many),
        hmsx_update_partials(instance, &(hmsx_operation){.destination = 2}, too_many),
        hmsx_update_preorder(instance, &(hmsx_preorder_operation){.destination = 2}, too_many),
        hmsx_evaluate(instance, &(hmsx_component){0}, too_many, &(hmsx_result){0}),
        hmsx_edge_derivatives(instance, 0, &(hmsx_derivative_edge){0}, too_many, &value, NULL, NULL,
                              0),
        hmsx_cross_products(instance, 0, 0, &(hmsx_cross_product_edge){0}, too_many, &value, 16),
        hmsx_set_partials(instance, 0, &value, wraps_to_four),
        hmsx_get_partials(instance, 0, &value, wraps_to_four, NULL, 0),
        hmsx_set_frequencies(instance, 0, &value, wraps_to_four),
    };
    for (size_t k = 0; k < COUNT_OF(statuses); k++)
        ck_assert_msg(statuses[k] == HMSX_ERROR_ARGUMENT, "call %zu gave %d", k, statuses[k]);
    assert_ok(hmsx_destroy(instance));
}
END_TEST

/* ---- Instances that are huge if they are held densely ---- */

static const struct {
    hmsx_config config;
    bool fits_cpu; /**< The CPU plugin must serve it within the memory limit. */
} huge[] = {
    {SIZES(2, 4, 1 << 14, 1, (1 << 18) + 1, 2, 1), true}, /* Buffers x patterns. */
    {SIZES(2, 4, 3, HMSX_MAX_CATEGORIES, 3, 2, 1), true},
    {SIZES(2, 64, (1 << 17) + 1, 256, 3, 2, 1), true}, /* The elements of one buffer. */
    {SIZES(2, HMSX_MAX_STATES, 3, 1, 3, 2, 1), true},
    {SIZES(2, 4, 3, 1024, 3, (1 << 17) + 1, 1), false}, /* The elements of all matrices. */
};
enum { QUICK_HUGE_CASES = 2 };

static const double stay = 0.5, change = 0.125;

/* Two tips that differ only in the last pattern, joined in the last buffer by the last matrix. */
static hmsx_status evaluate_pair(hmsx_instance instance, const hmsx_config *config, arena *arrays,
                                 double *value)
{
    size_t states = config->state_count, patterns = config->pattern_count;
    size_t categories = config->category_count, entries = categories * states * states;
    int32_t *tip = arena_take(arrays, patterns, sizeof *tip);
    TRY(hmsx_set_tip_states(instance, 0, tip, patterns));
    tip[patterns - 1] = config->state_count - 1;
    TRY(hmsx_set_tip_states(instance, 1, tip, patterns));

    double *values = arena_take(arrays, entries, sizeof *values);
    for (size_t i = 0; i < entries; i++)
        values[i] = 1;
    TRY(hmsx_set_frequencies(instance, 0, values, states));
    TRY(hmsx_set_category_weights(instance, 0, values, categories));
    for (size_t i = 0; i < entries; i++)
        values[i] = i % states == i / states % states ? stay : change;
    int32_t matrix = config->matrix_count - 1, root = config->buffer_count - 1;
    TRY(hmsx_set_matrix(instance, matrix, values, entries, 1));
    memset(values, 0, entries * sizeof *values); /* For where a wrapped index would lead. */
    TRY(hmsx_set_matrix(instance, 0, values, entries, 1));
    TRY(hmsx_update_partials(instance, &(hmsx_operation){root, 0, matrix, 1, matrix}, 1));
    return hmsx_root_log_likelihood(instance, 0, root, value);
}

static double pair_log_likelihood(const hmsx_config *config)
{
    double others = (config->state_count - 2) * change * change;
    double same = stay * stay + change * change + others, different = 2 * stay * change + others;
    return (config->pattern_count - 1) * log(config->category_count * same) +
           log(config->category_count * different);
}

START_TEST(huge_instances_work_or_are_refused)
{
    const hmsx_config *config = &huge[_i].config;
    for (const backend *each = backends_to_test(); each->device != NULL; each++) {
        bool is_cpu = strcmp(each->device, "cpu:0") == 0;
        if (is_cpu && _i >= QUICK_HUGE_CASES &&
            strcmp(each->kernel, backends_to_test()->kernel) != 0)
            continue;
        /* The CPU plugin touches only the matrices that are used. */
        setenv("HMSX_MEMORY_LIMIT", is_cpu && !huge[_i].fits_cpu ? "9G" : "4G", 1);
        hmsx_instance instance;
        arena arrays = {NULL};
        double value = NAN, right = pair_log_likelihood(config);
        hmsx_status status = backend_create(each, *config, &instance);
        if (status == HMSX_OK)
            status = evaluate_pair(instance, config, &arrays, &value);
        bool refused = status == HMSX_ERROR_MEMORY || (status == HMSX_ERROR_NO_DEVICE && !instance);
        bool is_right = status == HMSX_OK && fabs(value - right) < 1e-4 * config->pattern_count;
        ck_assert_msg(is_right || (refused && !(is_cpu && huge[_i].fits_cpu)),
                      "%s: %.12g for %.12g; %s", each->name, value, right, hmsx_last_error());
        if (is_long_form())
            dprintf(1, "# %s, case %d: %s\n", each->name, _i,
                    refused ? hmsx_last_error() : "right");
        hmsx_destroy(instance);
        arena_free(&arrays);
    }
}
END_TEST

/* The array is pages of zeros, which take no memory, and then one NaN. */
START_TEST(a_huge_array_is_read_to_its_end)
{
    const hmsx_config config = SIZES(0, 64, (1 << 17) + 1, 256, 1, 1, 1);
    size_t count = (size_t)config.state_count * config.pattern_count * config.category_count;
    double *values = mmap(NULL, count * sizeof *values, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (values == MAP_FAILED)
        skip_test("the system will not map %zu doubles", count);
    values[count - 1] = NAN;
    hmsx_instance instance;
    assert_ok(hmsx_create(&config, &instance));
    ck_assert_int_eq(hmsx_set_partials(instance, 0, values, count), HMSX_ERROR_MEMORY);

    /* Only an array that is not finite is copied, and the copy is what does not fit. */
    ck_assert_ptr_nonnull(strstr(hmsx_last_error(), "more bytes are needed"));
    ck_assert_uint_ge(strtoull(hmsx_last_error(), NULL, 10), count * sizeof *values);
    assert_ok(hmsx_destroy(instance));
    munmap(values, count * sizeof *values);
}
END_TEST

TCase *size_tests(void)
{
    TCase *tests = tcase_create("sizes");
    tcase_add_checked_fixture(tests, limit_memory, NULL);
    tcase_add_test(tests, large_sizes_are_refused_before_any_allocation);
    tcase_add_test(tests, the_front_does_not_wrap);
    tcase_add_test(tests, long_lists_are_refused_unread);
    tcase_add_loop_test(tests, huge_instances_work_or_are_refused, 0,
                        is_long_form() ? COUNT_OF(huge) : QUICK_HUGE_CASES);
    if (is_long_form())
        tcase_add_test(tests, a_huge_array_is_read_to_its_end);
    return tests;
}
