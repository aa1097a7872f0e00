#include "common/system/isolate.h"

#include "channel.h"
#include "common/clock.h"
#include "variants.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct shared_result {
    atomic_bool returned;
    _Alignas(max_align_t) char data[];
} shared_result;

static void become_child(pid_t parent, int printed)
{
    setpgid(0, 0);
    end_with_parent(); /* Its own process group does not get the user's Ctrl-C. */
    if (getppid() != parent)
        _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing > STDIN_FILENO) {
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
}

/* Waits up to `milliseconds` for more. Returns whether any came. */
static bool collect_output(int printed, int milliseconds, isolation *outcome)
{
    char *text = outcome->output;
    size_t used = strlen(text), half = sizeof outcome->output / 2;
    struct pollfd wanted = {.fd = printed, .events = POLLIN};
    if (poll(&wanted, 1, milliseconds) <= 0)
        return false;
    if (used == sizeof outcome->output - 1) {
        memmove(text, text + half, half);
        used -= half;
    }
    ssize_t count = read(printed, text + used, sizeof outcome->output - 1 - used);
    text[used + (count > 0 ? (size_t)count : 0)] = '\0';
    return count > 0;
}

/* Leaves the child unreaped, so that its process group cannot pass to another. */
static bool has_ended(pid_t child, siginfo_t *end)
{
    *end = (siginfo_t){0};
    return waitid(P_PID, (id_t)child, end, WEXITED | WNOHANG | WNOWAIT) == 0 && end->si_pid != 0;
}

static void watch(pid_t child, int printed, const shared_result *result, double seconds,
                  isolation *outcome)
{
    double deadline = clock_seconds() + seconds;
    siginfo_t end = {0};
    while (!result->returned && !has_ended(child, &end) && clock_seconds() < deadline)
        collect_output(printed, 2, outcome);
    kill(-child, SIGKILL);

    /* A process that is stuck inside the kernel's driver cannot be killed, and is left behind. */
    deadline = clock_seconds() + 1;
    while (waitpid(child, NULL, WNOHANG) == 0 && clock_seconds() < deadline)
        collect_output(printed, 1, outcome);
    while (collect_output(printed, 0, outcome) && clock_seconds() < deadline)
        continue;

    if (end.si_pid == 0) {
        outcome->ran_out_of_time = !result->returned;
        snprintf(outcome->ending, sizeof outcome->ending, "gave no answer in %g s", seconds);
    } else if (end.si_code == CLD_EXITED) {
        outcome->exit_status = end.si_status;
        snprintf(outcome->ending, sizeof outcome->ending, "exited with status %d", end.si_status);
    } else {
        snprintf(outcome->ending, sizeof outcome->ending, "crashed (%s)", strsignal(end.si_status));
    }
}

static int run_child(void (*task)(void *data), shared_result *result, double seconds,
                     isolation *outcome)
{
    int printed[2], error = channel_open(printed);
    if (error)
        return error;
    signal(SIGCHLD, SIG_DFL); /* If it was inherited as ignored, no child can be waited for. */
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        become_child(parent, printed[1]);
        task(result->data);
        result->returned = true;
        _exit(0); /* Drivers crash and hang in their exit handlers too. */
    }
    if (child < 0) {
        error = errno;
    } else {
        setpgid(child, child);
        watch(child, printed[0], result, seconds, outcome);
    }
    close(printed[0]);
    close(printed[1]);
    return error;
}

bool isolate(void (*task)(void *data), void *data, size_t size, double seconds, isolation *outcome)
{
    *outcome = (isolation){.exit_status = -1};
    size_t mapped = sizeof(shared_result) + size;
    shared_result *result =
        mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int error = errno;
    bool returned = false;
    if (result != MAP_FAILED) {
        memcpy(result->data, data, size);
        error = run_child(task, result, seconds, outcome);
        returned = result->returned;
        if (returned)
            memcpy(data, result->data, size);
        munmap(result, mapped);
    }
    if (error)
        snprintf(outcome->ending, sizeof outcome->ending, "could not be started (%s)",
                 strerror(error));
    isolation_trim_output(outcome);
    return returned;
}
