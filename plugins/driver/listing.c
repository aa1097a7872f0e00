#include "listing.h"

#include "common/clock.h"
#include "common/system/isolate.h"
#include "common/system/posix/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Without its persistence daemon, NVIDIA's driver takes a second or more to wake each card. */
enum { DEFAULT_SECONDS = 20, HELPER_GRACE_SECONDS = 5 };

static bool is_skipped(void)
{
    for (const char *list = getenv("HMSX_SKIP_DRIVERS"); list && *(list += strspn(list, ", "));) {
        size_t length = strcspn(list, ", ");
        if (length == strlen(framework_name) && strncasecmp(list, framework_name, length) == 0)
            return true;
        list += length;
    }
    return false;
}

static bool read_time_limit(long *seconds, char problem[PROBLEM_SIZE])
{
    const char *text = getenv("HMSX_LISTING_SECONDS");
    *seconds = DEFAULT_SECONDS;
    if (!text || !*text)
        return true;
    char *end;
    *seconds = strtol(text, &end, 10);
    if (*end == '\0' && *seconds >= 1 && *seconds <= MOST_SECONDS)
        return true;
    return explain(problem, "HMSX_LISTING_SECONDS is \"%.32s\"; set it to a number from 1 to %d",
                   text, MOST_SECONDS);
}

static int give_descriptors(posix_spawn_file_actions_t *actions, int channel)
{
    int error = posix_spawn_file_actions_adddup2(actions, channel, INVENTORY_DESCRIPTOR);
    for (int stream = STDIN_FILENO; !error && stream <= STDERR_FILENO; stream++)
        error = posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
    return error;
}

static void give_default_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

/* Returns 0, or an errno value. */
static int start_helper(char *path, long seconds, int channel, pid_t *helper)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%ld", seconds);
    char *arguments[] = {path, limit, NULL};

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        give_default_signals(&attributes);
        error = give_descriptors(&actions, channel);
        if (!error)
            error = posix_spawn(helper, path, &actions, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* The host may have reaped it already, and then its number may be another process's. */
static void end_helper(pid_t helper)
{
    if (waitpid(helper, NULL, WNOHANG) != 0)
        return;
    kill(helper, SIGKILL);
    while (waitpid(helper, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static bool run_helper(char *path, long seconds, inventory *found)
{
    int channel[2], error = channel_open(channel);
    size_t received = 0;
    if (!error) {
        pid_t helper;
        error = start_helper(path, seconds, channel[1], &helper);
        close(channel[1]);
        if (!error) {
            double deadline = clock_seconds() + (double)seconds + HELPER_GRACE_SECONDS;
            received = channel_read(channel[0], found, sizeof *found, deadline);
            end_helper(helper);
        }
        close(channel[0]);
    }
    if (error)
        return explain(found->problem, "cannot start %s, which lists the devices: %s; %s", path,
                       strerror(error),
                       error == ENOENT || error == EACCES || error == ENOEXEC
                           ? "install hmsx again"
                           : "raise the limits on processes and open files");
    if (received != sizeof *found || found->count > MOST_CARDS ||
        strncmp(found->stamp, INVENTORY_STAMP, sizeof found->stamp) != 0)
        return explain(found->problem,
                       "%s gave no list of devices that %s can read; install hmsx again", path,
                       INVENTORY_STAMP);
    return true;
}

void fetch_inventory(const char *folder, inventory *found)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/hmsx-list-%s", folder, framework_name);
    long seconds;
    if (is_skipped())
        explain(found->problem, "HMSX_SKIP_DRIVERS names it; unset that to use %s",
                framework_title);
    else if (driver_is_installed(found->problem) && read_time_limit(&seconds, found->problem) &&
             run_helper(path, seconds, found))
        return;
    found->count = 0;
}
