/* Memory runs out, for the C library and the loader too, during a process's first use of hmsx. */
#include "robustness.h"

#include <libhmsbeagle/beagle.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

static int first_use(hmsx_status (*use)(void), long granted, bool lasting)
{
    shortage_begin(SHORT_EVERYWHERE, granted, lasting);
    hmsx_status status = use();
    if (!shortage_end() && status == HMSX_OK)
        return NEVER_SHORT;
    int outcome = status != HMSX_OK && status != HMSX_ERROR_MEMORY ? WRONG_STATUS
                  : use() != HMSX_OK                               ? NOT_RECOVERED
                                                                   : RECOVERED;
    if (outcome != RECOVERED)
        dprintf(STDOUT_FILENO, "# %s\n", hmsx_last_error());
    return outcome;
}

/* GCC's OpenMP runtime exits if an allocation fails while it loads. docs/errors.md says so. */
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
            int ending;
            ck_assert_int_eq(waitpid(child, &ending, 0), child);
            outcome = WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending);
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

TCase *loading_tests(void)
{
    TCase *tests = tcase_create("loading");
    tcase_add_loop_test(tests, first_use_can_be_repeated, 0, COUNT_OF(uses));
    return tests;
}
