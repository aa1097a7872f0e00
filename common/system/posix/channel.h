/* Reading from another process, with a time limit. */
#ifndef HMSX_COMMON_CHANNEL_H
#define HMSX_COMMON_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

/* A close-on-exec pipe whose ends are clear of descriptors 0 to 3. Returns 0, or an errno value. */
int channel_open(int ends[2]);

/* Returns how much came before the channel closed or clock_seconds() passed `deadline`. */
size_t channel_read(int channel, void *data, size_t size, double deadline);

bool channel_write(int channel, const void *data, size_t size);

#endif
