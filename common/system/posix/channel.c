#include "channel.h"

#include "common/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { FIRST_FREE_DESCRIPTOR = 4 };

int channel_open(int ends[2])
{
    int low[2];
    if (pipe2(low, O_CLOEXEC) != 0)
        return errno;
    int error = 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(low[i], F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
        if (ends[i] < 0)
            error = errno;
        close(low[i]);
    }
    for (int i = 0; error && i < 2; i++) {
        if (ends[i] >= 0)
            close(ends[i]);
    }
    return error;
}

size_t channel_read(int channel, void *data, size_t size, double deadline)
{
    size_t done = 0;
    while (done < size) {
        double left = deadline - clock_seconds();
        struct pollfd wanted = {.fd = channel, .events = POLLIN};
        int ready = poll(&wanted, 1, left > 0 ? (int)(1000 * left) + 1 : 0);
        ssize_t count = ready > 0 ? read(channel, (char *)data + done, size - done) : ready;
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return done;
}

bool channel_write(int channel, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(channel, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}
