/*
 * The main() of the programs that list devices, so that a driver's faults and habits stay out of
 * the host. The driver runs in a child of this program: a host may ignore SIGCHLD or reap every
 * child itself, and then could neither learn how one ended nor safely kill it.
 */
#include "common/system/isolate.h"
#include "common/system/posix/channel.h"
#include "inventory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void close_inherited_descriptors(void)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, INVENTORY_DESCRIPTOR + 1, ~0U, 0) == 0)
        return;
#endif
    long limit = sysconf(_SC_OPEN_MAX);
    for (int descriptor = INVENTORY_DESCRIPTOR + 1; descriptor < limit && descriptor < 65536;
         descriptor++)
        close(descriptor);
}

static void ask_driver(void *found)
{
    close(INVENTORY_DESCRIPTOR);
    take_inventory(found);
}

int main(int count, char **arguments)
{
    double seconds = count == 2 ? strtod(arguments[1], NULL) : 0;
    if (!(seconds > 0 && seconds <= MOST_SECONDS) || fcntl(INVENTORY_DESCRIPTOR, F_GETFD) < 0) {
        fprintf(stderr, "This program serves hmsx's %s plugin. To list devices, run hmsx-info.\n",
                framework_title);
        return 2;
    }
    close_inherited_descriptors();

    static inventory found = {.stamp = INVENTORY_STAMP};
    isolation outcome;
    if (!isolate(ask_driver, &found, sizeof found, seconds, &outcome)) {
        const char *printed = isolation_last_line(&outcome);
        explain(found.problem,
                "the %s driver %s while listing its devices%s%.200s%s; %s; or set "
                "HMSX_SKIP_DRIVERS=%s to do without it",
                framework_title, outcome.ending, *printed ? ", and last printed \"" : "", printed,
                *printed ? "\"" : "", broken_driver_remedy, framework_name);
    }
    return channel_write(INVENTORY_DESCRIPTOR, &found, sizeof found) ? 0 : 1;
}
