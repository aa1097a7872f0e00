/* Memory runs out, for the C library and the loader too, during a process's first use of hmsx. */
#include "robustness.h"
#include "tests/hosts/process.h"

#include <libhmsbeagle/beagle.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KIB = 1024, MIB = KIB * KIB };

/* How a child ends; unlike any status that a library would exit with. */
enum { RECOVERED = 40, NEVER_SHORT, WRONG_STATUS, NOT_RECOVERED };

static hmsx_status create_on(const char *device)
{
    hmsx_config config = {sizeof config, .tip_count = 3, .state_count = 4, .pattern_count = 5,
                          .device = device};
    hmsx_instance instance;
    hmsx_status status = hmsx_create(&config, &instance);
    return status == HMSX_OK ? hmsx_destroy(instance) : status;
}

static hmsx_status use_cpu(void)
{
    return create_on("cpu");
}

static hmsx_status use_reference(void)
{
    return create_on("reference");
}

/* Without memory, the list may be short and plain for the time being. */
static hmsx_status use_front(void)
{
    const BeagleResourceList *resources = beagleGetResourceList();
    int number = beagleCreateInstance(3, 5, 0, 4, 5, 1, 4, 1, 0, NULL, 0, 0, 0, NULL);
    if (number < 0)
        return number == BEAGLE_ERROR_OUT_OF_MEMORY ? HMSX_ERROR_MEMORY : HMSX_ERROR_NO_DEVICE;
    beagleFinalizeInstance(number);
    bool is_listed = resources->length > 0 && strstr(resources->list->description, "cpu:0");
    return is_listed ? HMSX_OK : HMSX_ERROR_MEMORY;
}

static hmsx_status (*const uses[])(void) = {use_cpu, use_reference, use_front};

static int judge_first_use(hmsx_status (*use)(void), hmsx_status status)
{
    int outcome = status != HMSX_OK && status != HMSX_ERROR_MEMORY ? WRONG_STATUS
                  : use() != HMSX_OK                               ? NOT_RECOVERED
                                                                   : RECOVERED;
    if (outcome != RECOVERED)
        dprintf(STDOUT_FILENO, "# %s\n", hmsx_last_error());
    return outcome;
}

static void end_shortage(void)
{
    shortage_end();
}

static int first_use(hmsx_status (*use)(void), long granted, bool lasting)
{
    atexit(end_shortage); /* gcov needs memory to write its counts. */
    shortage_begin(SHORT_EVERYWHERE, granted, lasting);
    hmsx_status status = use();
    return !shortage_end() && status == HMSX_OK ? NEVER_SHORT : judge_first_use(use, status);
}

static int outcome_of(pid_t child)
{
    int ending;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending);
}

/* GCC's OpenMP runtime exits if memory vanishes while it loads. docs/errors.md says so. */
static bool ended_by_libgomp(int outcome, FILE *errors)
{
    static const char words[] = "libgomp: Out of memory";
    char text[256] = "";
    return outcome == EXIT_FAILURE && pread(fileno(errors), text, sizeof text - 1, 0) > 0 &&
           strstr(text, words) != NULL;
}

START_TEST(first_use_can_be_repeated)
{
    prepare_for_shortage();
    setenv("HMSX_PLUGIN_PATH", HOST_PLUGINS, 1); /* Drivers make no promise about memory. */
    int outcome = RECOVERED;
    long granted = 0;
    for (; outcome != NEVER_SHORT; granted++) {
        for (int lasting = 0; lasting < 2; lasting++) {
            FILE *errors = tmpfile();
            ck_assert_ptr_nonnull(errors);
            pid_t child = fork();
            if (child == 0) {
                dup2(fileno(errors), STDERR_FILENO);
                _exit(first_use(uses[_i], granted, lasting));
            }
            outcome = outcome_of(child);
            ck_assert_msg(outcome == RECOVERED || outcome == NEVER_SHORT ||
                              ended_by_libgomp(outcome, errors),
                          "after %ld allocations%s, the outcome is %d", granted,
                          lasting ? " and for good" : "", outcome);
            fclose(errors);
        }
    }
    ck_assert_int_gt(granted, 1);
}
END_TEST

/* ---- Real limits, under which the runtime must not get as far as that ---- */

static int first_use_within(size_t room)
{
    process_leave_room(room);
    hmsx_status status = use_cpu();
    process_lift_limit();
    return judge_first_use(use_cpu, status);
}

START_TEST(first_use_under_any_limit_on_address_space)
{
    setenv("HMSX_PLUGIN_PATH", HOST_PLUGINS, 1);
    /* Finely while the plugin and its libraries might be loading. */
    for (size_t room = 0; room < 48 * MIB; room += room < 4 * MIB ? 16 * KIB : MIB) {
        pid_t child = fork();
        if (child == 0)
            _exit(first_use_within(room));
        int outcome = outcome_of(child);
        ck_assert_msg(outcome == RECOVERED, "with %zu bytes, the outcome is %d", room, outcome);
    }
}
END_TEST

TCase *loading_limit_tests(void)
{
    TCase *tests = tcase_create("loading under limits");
    tcase_set_tags(tests, "limits");
    tcase_add_test(tests, first_use_under_any_limit_on_address_space);
    return tests;
}

TCase *loading_tests(void)
{
    TCase *tests = tcase_create("loading");
    tcase_add_loop_test(tests, first_use_can_be_repeated, 0, COUNT_OF(uses));
    return tests;
}
