/* Hosts with their own floating-point mode or locale. Neither it nor a result may change. */
#include "hosts.h"

#include <fenv.h>
#include <libhmsbeagle/beagle.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum mode { TRAPPING, UPWARD, DOWNWARD, TOWARD_ZERO, FLUSHING, SHORT_X87, MODES } mode;

#if defined(__x86_64__) || defined(__aarch64__)
#include <fpu_control.h>
#endif

/* All control bits, without the flags that record past exceptions. */
static uint64_t control_bits(void)
{
#if defined(__x86_64__)
    enum { SSE_FLAGS = 0x3f };
    fpu_control_t x87;
    _FPU_GETCW(x87);
    return (uint64_t)x87 << 32 | (__builtin_ia32_stmxcsr() & ~SSE_FLAGS);
#elif defined(__aarch64__)
    fpu_control_t control;
    _FPU_GETCW(control);
    return control;
#else
    return (uint64_t)fegetround() << 32 | (uint32_t)fegetexcept();
#endif
}

static void flush_denormals(void)
{
#if defined(__x86_64__)
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#elif defined(__aarch64__)
    enum { FLUSH_TO_ZERO = 1 << 24 };
    fpu_control_t control = control_bits() | FLUSH_TO_ZERO;
    _FPU_SETCW(control);
#endif
}

static void shorten_x87(void)
{
#ifdef __x86_64__
    fpu_control_t control = (_FPU_DEFAULT & ~_FPU_EXTENDED) | _FPU_SINGLE;
    _FPU_SETCW(control);
#endif
}

/* Trapping includes inexact results, so that almost any unguarded arithmetic shows. */
static uint64_t enter_mode(mode wanted)
{
    static const int roundings[] = {
        [UPWARD] = FE_UPWARD, [DOWNWARD] = FE_DOWNWARD, [TOWARD_ZERO] = FE_TOWARDZERO};
    uint64_t usual = control_bits();
    feclearexcept(FE_ALL_EXCEPT);
    if (wanted == TRAPPING)
        feenableexcept(FE_ALL_EXCEPT);
    else if (wanted == FLUSHING)
        flush_denormals();
    else if (wanted == SHORT_X87)
        shorten_x87();
    else
        fesetround(roundings[wanted]);
    if (control_bits() == usual)
        skip_test("this processor has no mode %d", wanted);
    return control_bits();
}

static void leave_mode(uint64_t entered)
{
    uint64_t found = control_bits();
    fesetenv(FE_DFL_ENV);
    ck_assert_uint_eq(found, entered);
}

/* The odd mode comes first, so that the plugin is loaded and its threads are started under it. */
START_TEST(results_keep_their_bits_in_any_mode)
{
    interface kind = _i % INTERFACES;
    problem data = problem_create(threaded_problem, 5);
    answer found = answer_create(&data);
    uint64_t entered = enter_mode(_i / INTERFACES);
    bool solved = solve(kind, &data, &found);
    leave_mode(entered);

    ck_assert(solved && agrees_with_oracle(&data, &found));
    ck_assert(solves_the_same(kind, &data, &found));
    answer_free(&found);
    problem_free(&data);
}

START_TEST(the_front_passes_odd_numbers_in_any_mode)
{
    const double tiny[] = {1, 0.5, 0x1.8p-1060, 0x1p-1070};
    const double bad[] = {1, __builtin_nans(""), INFINITY, 1};
    double tiny_read[4] = {0}, bad_read[4] = {0};
    uint64_t entered = enter_mode(_i);
    int id = beagleCreateInstance(0, 2, 0, 2, 1, 1, 1, 2, 0, NULL, 0, 0, 0, NULL);
    bool failed = beagleSetPartials(id, 0, tiny) || beagleSetPartials(id, 1, bad) ||
                  beagleGetPartials(id, 0, BEAGLE_OP_NONE, tiny_read) ||
                  beagleGetPartials(id, 1, BEAGLE_OP_NONE, bad_read) || beagleFinalizeInstance(id);
    leave_mode(entered);

    ck_assert(!failed);
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq(tiny_read[i], tiny[i]);
    ck_assert_double_nan(bad_read[0]);
}

START_TEST(benchmarks_run_under_traps)
{
    setenv("HMSX_SKIP_DRIVERS", "cuda,opencl", 1);
    uint64_t entered = enter_mode(TRAPPING);
    const BeagleBenchmarkedResourceList *ranking =
        beagleGetBenchmarkedResourceList(5, 5, 4, 30, 2, &(int){0}, 1, 0, 0, 1, 1, 0, 0);
    leave_mode(entered);
    ck_assert_ptr_nonnull(ranking);
    ck_assert_double_gt(ranking->list[0].benchmarkResult, 0);
}

START_TEST(a_locale_with_a_decimal_comma)
{
    exercise task = exercise_create(_i, threaded_problem);
    setenv("LOCPATH", BUILT_LOCALES, 1);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip_test("localedef could not make a locale; install the package locales");
    ck_assert(exercise_repeats(&task));

    client native;
    const model *process = &task.data.models[0];
    ck_assert(client_open(&native, NATIVE, &task.data));
    hmsx_status status = hmsx_set_eigen_system(native.handle, 0, process->vectors, process->inverse,
                                               16, process->real, (double[]){0, 0, 0, 0.25}, 4);
    ck_assert_int_eq(status, HMSX_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(hmsx_last_error(), "is 0.25,"));

    char text[8];
    snprintf(text, sizeof text, "%g", 0.25);
    ck_assert_str_eq(text, "0,25");
    ck_assert(uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
    ck_assert(client_close(&native));
    exercise_free(&task);
}

TCase *mode_cases(void)
{
    TCase *cases = tcase_create("modes");
    tcase_add_loop_test(cases, results_keep_their_bits_in_any_mode, 0, MODES * INTERFACES);
    tcase_add_loop_test(cases, the_front_passes_odd_numbers_in_any_mode, 0, MODES);
    tcase_add_test(cases, benchmarks_run_under_traps);
    tcase_add_loop_test(cases, a_locale_with_a_decimal_comma, 0, INTERFACES);
    return cases;
}
