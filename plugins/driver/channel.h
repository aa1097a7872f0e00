/* Reading from another process, with a time limit. */
#ifndef HMSX_DRIVER_CHANNEL_H
#define HMSX_DRIVER_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

/* Seconds on a clock that never steps. */
double clock_seconds(void);

/* A close-on-exec pipe whose ends are clear of descriptors 0 to 3. Returns 0, or an errno value. */
int channel_open(int ends[2]);

/* Returns how much came before the channel closed or the clock passed `deadline`. */
size_t channel_read(int channel, void *data, size_t size, double deadline);

bool channel_write(int channel, const void *data, size_t size);

#endif
