/* Sweeps that give each failing allocation a process of its own. */
#include "robustness.h"
#include "tests/hosts/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct ending {
    bool ran_short;
    long held, descriptors;
    uint64_t budget;
} ending;

/* glibc holds a thread's values of the first 32 keys in place, and allocates for later ones. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static void take_first_keys(void)
{
    pthread_key_t key;
    for (int i = 0; i < 32; i++)
        pthread_key_create(&key, NULL);
}

/* This runs before the libraries' constructors take theirs. */
__attribute__((used, section(".preinit_array"))) static void (*const early)(void) = take_first_keys;

void preload_plugin(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hmsx-%s.so", BUILT_PLUGINS, name);
    ck_assert_msg(dlopen(path, RTLD_NOW) != NULL, "%s", dlerror());
}

static ending attempt_in_child(shortage_attempt *attempt, long granted, bool lasting)
{
    ending *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(shared, MAP_FAILED);
    pid_t child = check_fork();
    if (child == 0) {
        shared->ran_short = attempt(granted, lasting);
        shared->budget = budget_in_use();
        shared->held = shortage_held();
        shared->descriptors = process_descriptors();
        ck_assert_msg(waitpid(-1, NULL, WNOHANG) < 0, "a helper program was left behind");
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    waitpid(child, &status, 0); /* An assertion here would hide the child's. */
    if (status != 0) {
        dprintf(STDOUT_FILENO, "# after %ld allocations%s, the child's status is %#x\n", granted,
                lasting ? " and for good" : "", (unsigned)status);
        _exit(EXIT_FAILURE); /* Check has the child's message. */
    }
    ending result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

void sweep_in_children(shortage_attempt *attempt)
{
    preload_plugin("reference");
    shortage_watch();
    const ending usual = attempt_in_child(attempt, LONG_MAX, false);
    long granted = 0;
    for (bool ran_short = true; ran_short; granted++) {
        for (int lasting = 0; lasting < 2 && ran_short; lasting++) {
            ending found = attempt_in_child(attempt, granted, lasting);
            ck_assert_msg(found.held == usual.held && found.budget == usual.budget &&
                              found.descriptors == usual.descriptors,
                          "after %ld allocations%s, %ld blocks, %ld bytes of the budget and %ld "
                          "descriptors were leaked",
                          granted, lasting ? " and for good" : "", found.held - usual.held,
                          (long)(found.budget - usual.budget),
                          found.descriptors - usual.descriptors);
            ran_short = found.ran_short;
        }
    }
    ck_assert_msg(granted > 1, "no allocation was made to fail");
    if (is_long_form())
        dprintf(STDOUT_FILENO, "# %ld allocations failed in turn\n", granted - 1);
}
