#include "common/system/child.h"

#include "channel.h"
#include "common/clock.h"
#include "common/system/programs.h"
#include "variants.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE};
enum { PASSED_ON = sizeof passed_on / sizeof *passed_on };

/* As for kill(): negative for a group. */
static volatile sig_atomic_t target, latest_signal;

static int to_sweeper = -1;

static _Noreturn void end_for_errno(int status, const char *what)
{
    fprintf(stderr, "%s: %s: %s\n", system_program_name(), what, strerror(errno));
    _exit(status);
}

/* ---- Signals ---- */

static void pass_on(int number, siginfo_t *origin, void *context)
{
    (void)context;
    const int saved = errno;
    const bool came_by_key = (number == SIGINT || number == SIGQUIT) && origin->si_pid == 0;
    latest_signal = number;
    /* The terminal has told a child in this group already. */
    if (target < 0 || (target > 0 && !came_by_key))
        kill(target, number);
    errno = saved;
}

/* One that is ignored stays so, as under nohup. */
static void set_handlers(const struct sigaction *action)
{
    for (int i = 0; i < PASSED_ON; i++) {
        struct sigaction former;
        if (sigaction(passed_on[i], NULL, &former) == 0 && former.sa_handler != SIG_IGN)
            sigaction(passed_on[i], action, NULL);
    }
}

void catch_signals(void)
{
    set_handlers(&(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART});
}

int caught_signal(void)
{
    return latest_signal;
}

/* ---- A process that sweeps up ---- */

/* Waits until its owner has gone. A launcher's children would outlive it, and a chain is endless.
 */
static _Noreturn void sweep_up(int from_owner, const char *folder)
{
    setsid();
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    pid_t group = 0;
    for (pid_t told; read(from_owner, &told, sizeof told) == sizeof told;)
        group = told;
    if (group > 0) {
        kill(-group, SIGKILL);
        sleep(1);
    }
    remove_tree(folder);
    _exit(EXIT_SUCCESS);
}

bool sweep_up_after_exit(const char *folder)
{
    int ends[2];
    if (channel_open(ends) != 0)
        return false;
    if (fork() == 0) {
        close(ends[1]);
        sweep_up(ends[0], folder);
    }
    close(ends[0]);
    to_sweeper = ends[1];
    return true;
}

static void tell_sweeper(pid_t group)
{
    channel_write(to_sweeper, &group, sizeof group);
}

/* ---- Starting ---- */

_Noreturn void become(char **command)
{
    execvp(command[0], command);
    end_for_errno(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE, command[0]);
}

static void go_out_of_sight(const struct launch *launch)
{
    if (chdir(launch->folder) != 0 || (isatty(STDIN_FILENO) && !freopen("/dev/null", "r", stdin)))
        end_for_errno(EXIT_OWN_FAULT, launch->folder);
    dup2(launch->output, STDOUT_FILENO);
    dup2(launch->output, STDERR_FILENO);
    confine_writes_to(launch->confinement);
}

/* Returns in both processes. */
static pid_t fork_child(bool in_own_group)
{
    sigset_t all, former;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &former);
    catch_signals();
    signal(SIGCHLD, SIG_DFL); /* If it was inherited as ignored, no child can be waited for. */
    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        end_for_errno(EXIT_OWN_FAULT, "cannot start a process");
    if (in_own_group)
        setpgid(child, child);
    if (child == 0) {
        set_handlers(&(struct sigaction){.sa_handler = SIG_DFL});
        end_with_parent();
        if (getppid() != parent)
            _exit(EXIT_OWN_FAULT);
    }
    target = in_own_group ? -child : child;
    sigprocmask(SIG_SETMASK, &former, NULL);
    return child;
}

struct child start_child(const struct launch *launch)
{
    struct child child = {.start = clock_seconds()};
    child.id = fork_child(launch->folder != NULL);
    if (child.id == 0) {
        if (launch->set_variables)
            launch->set_variables(launch->context);
        if (launch->folder)
            go_out_of_sight(launch);
        become(launch->command);
    }
    if (launch->folder)
        tell_sweeper((pid_t)child.id);
    return child;
}

/* ---- Waiting and ending ---- */

static bool reap(struct child *child, int flags)
{
    struct rusage usage;
    if (!child->has_ended && wait4((pid_t)child->id, &child->status, flags, &usage) == child->id) {
        target = 0;
        child->has_ended = true;
        child->seconds = clock_seconds() - child->start;
        child->peak_bytes = (uint64_t)usage.ru_maxrss * MAXRSS_BYTES;
    }
    return child->has_ended;
}

bool poll_child(struct child *child)
{
    return reap(child, WNOHANG);
}

void wait_for_child(struct child *child)
{
    while (!reap(child, 0)) {
        if (errno != EINTR)
            end_for_errno(EXIT_OWN_FAULT, "cannot wait for the command");
    }
}

/* mpirun needs a moment to end its ranks, which have groups of their own. */
void stop_group(struct child *child)
{
    enum { GRACE_SECONDS = 4, POLL_MICROSECONDS = 10000 };
    const double deadline = clock_seconds() + GRACE_SECONDS;
    kill(-(pid_t)child->id, SIGTERM);
    while (!poll_child(child) && clock_seconds() < deadline)
        usleep(POLL_MICROSECONDS);
    kill(-(pid_t)child->id, SIGKILL);
    wait_for_child(child);
    tell_sweeper(0);
}

_Noreturn void end_by_signal(int number)
{
    fflush(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* It would replace the client's. */
    signal(number, SIG_DFL);
    raise(number);
    exit(128 + number);
}

_Noreturn void end_like(int status)
{
    if (WIFSIGNALED(status))
        end_by_signal(WTERMSIG(status));
    exit(WEXITSTATUS(status));
}
