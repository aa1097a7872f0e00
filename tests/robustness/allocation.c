/* Each allocation of a whole analysis fails in turn: alone, and with all that follow it. */
#include "robustness.h"

#include <libhmsbeagle/beagle.h>
#include <math.h>
#include <string.h>

typedef struct sweep {
    const char *device; /**< The start of its name. */
    script_shape shape;
    shortage_scope scope;
    bool through_front;
    bool unpooled;    /**< Each block of the CPU plugin's pool is an allocation, and so can fail. */
    int quick_stride; /**< The quick form fails every so-manyth allocation; none if this is 0. */
} sweep;

static const sweep sweeps[] = {
    {"reference", {4, 4, 9, 2}, SHORT_IN_HMSX, false, false, 1},
    {"cpu", {4, 4, 24, 2}, SHORT_IN_HMSX, false, false, 5},
    {"cpu", {4, 4, 24, 2}, SHORT_IN_HMSX, false, true, 3},
    {"cpu", {3, 5, 9, 1}, SHORT_IN_HMSX, true, true, 7},
    {"cpu", {220, 2, 1100, 1}, SHORT_IN_FRONT, true, false, 1}, /* Lists outgrow its scratch. */
    {"cpu", {3, 20, 60, 4}, SHORT_IN_HMSX, false, true, 0},     /* Several segments. */
    {"cpu", {7, 20, 60, 2}, SHORT_IN_HMSX, false, true, 0},     /* A trunk is cut again. */
    {"cpu", {4, 13, 1, 2}, SHORT_IN_HMSX, false, true, 7},      /* Matrices stay factored. */
    {"cpu", {12, 2, 9, 1}, SHORT_IN_HMSX, false, false, 0},     /* The queue grows. */
    {"cpu", {3, 4, 1300, 56}, SHORT_OF_MAPPINGS, false, false, 0},
    {"opencl", {3, 4, 9, 4}, SHORT_IN_HMSX, false, false, 0},
    {"opencl", {3, 4, 9, 4}, SHORT_IN_HMSX, true, false, 0},
};

typedef struct trial {
    const sweep *plan;
    const backend *target;
    script *analysis;
    verdict *verdicts;
} trial;

/* An error must not come with a number that is wrong. */
static const char *judge_refusal(const player *subject, const call *made, answer *given,
                                 const verdict *expected)
{
    given->status = expected->answer.status;
    for (size_t i = 0; i < given->count; i++)
        if (isnan(given->values[i]) || given->values[i] == 0) /* Such as unwanted derivatives. */
            given->values[i] = expected->answer.values[i];
    return find_fault(subject, made, given, expected);
}

/* Goes on after an error, as clients that ignore codes do. */
static const char *play_in_shortage(const trial *self, const player *subject)
{
    const char *fault = NULL;
    for (size_t k = 0; k < self->analysis->call_count && fault == NULL; k++) {
        const call *made = &self->analysis->calls[k];
        answer given = player_call(subject, made);
        fault = given.status == HMSX_ERROR_MEMORY
                    ? judge_refusal(subject, made, &given, &self->verdicts[k])
                    : find_fault(subject, made, &given, &self->verdicts[k]);
        free(given.values);
    }
    return fault;
}

/* Returns NULL if all went as it should. */
static const char *try_once(const trial *self, long granted, bool lasting, bool *ran_short)
{
    bool through_front = self->plan->through_front;
    player subject;
    shortage_begin(self->plan->scope, granted, lasting);
    hmsx_status status = player_open(&subject, self->analysis, self->target, through_front);
    const char *fault = status == HMSX_OK ? play_in_shortage(self, &subject) : NULL;
    *ran_short = shortage_end();

    if (status == HMSX_ERROR_MEMORY)
        status = player_open(&subject, self->analysis, self->target, through_front);
    if (status != HMSX_OK)
        return hmsx_last_error();
    if (fault == NULL)
        fault = play_and_judge(&subject, self->verdicts);

    /* Destroying needs no memory. */
    shortage_begin(self->plan->scope, 0, true);
    status = player_close(&subject);
    shortage_end();
    return status == HMSX_OK ? fault : "the instance could not be destroyed";
}

static void run_sweep(const trial *self, int stride)
{
    /* The first run loads the plugin, and makes what lasts for the process. */
    bool ran_short;
    const char *fault = try_once(self, INT32_MAX, false, &ran_short);
    ck_assert_msg(fault == NULL, "%s, with enough memory: %s", self->target->name, fault);
    beagleFinalizeInstance(-1); /* So does a thread's first message. */
    uint64_t budget = budget_in_use();
    shortage_watch();

    long granted = 0, held = shortage_held();
    for (ran_short = true; ran_short; granted += stride) {
        for (int lasting = 0; lasting < 2 && ran_short; lasting++) {
            fault = try_once(self, granted, lasting, &ran_short);
            if (fault == NULL && shortage_held() != held)
                fault = "memory was leaked";
            if (fault != NULL)
                ck_abort_msg("%s, after %ld allocations%s: %s", self->target->name, granted,
                             lasting ? " and for good" : "", fault);
        }
    }
    ck_assert_msg(granted > stride, "no allocation was made to fail");
    ck_assert_uint_eq(budget_in_use(), budget);
    if (is_long_form())
        printf("# %s: %ld allocations failed in turn\n", self->target->name, granted - 1);
    fflush(stdout);
}

/* Memory is handled alike for all of a device's kernels. */
static bool is_first_of_its_kind(const backend *each)
{
    for (const backend *other = backends_to_test(); other != each; other++)
        if (strcmp(other->device, each->device) == 0 && other->precision == each->precision)
            return false;
    return true;
}

START_TEST(each_allocation_can_fail)
{
    const sweep *plan = &sweeps[_i];
    prepare_for_shortage();
    if (plan->unpooled)
        setenv("HMSX_PLUGIN_PATH", UNPOOLED_PLUGIN ":" BUILT_PLUGINS, 1);
    trial work = {.plan = plan, .analysis = script_of_analysis(plan->shape, plan->through_front)};
    work.verdicts = verdicts_of(work.analysis);

    bool any = false;
    for (work.target = backends_to_test(); work.target->device != NULL; work.target++) {
        if (strncmp(work.target->device, plan->device, strlen(plan->device)) != 0 ||
            !is_first_of_its_kind(work.target))
            continue;
        run_sweep(&work, is_long_form() ? 1 : plan->quick_stride);
        any = true;
    }
    verdicts_free(work.verdicts, work.analysis);
    script_free(work.analysis);
    if (!any)
        skip_test("there is no %s device", plan->device);
}
END_TEST

TCase *allocation_tests(void)
{
    TCase *tests = tcase_create("allocation");
    for (int i = 0; i < (int)COUNT_OF(sweeps); i++)
        if (is_long_form() || sweeps[i].quick_stride > 0)
            tcase_add_loop_test(tests, each_allocation_can_fail, i, i + 1);
    return tests;
}
