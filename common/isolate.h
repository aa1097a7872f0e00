/* Runs code that may crash or hang in a child process. For programs with one thread, not hosts. */
#ifndef HMSX_COMMON_ISOLATE_H
#define HMSX_COMMON_ISOLATE_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SECONDS = 86400 };

typedef struct isolation {
    char ending[128];  /* Unless the task returned: such as "crashed (Segmentation fault)". */
    char output[2048]; /* The end of what it printed, on either stream. */
    int exit_status;   /* If it called exit() or started a program that did; else -1. */
    bool ran_out_of_time;
} isolation;

/*
 * Returns whether the task returned in time; only then do its changes to the `size` bytes at `data`
 * come back. The child, and all that it started, have been killed by then.
 */
bool isolate(void (*task)(void *data), void *data, size_t size, double seconds, isolation *outcome);

/* The last line that the child printed, or "". */
const char *isolation_last_line(const isolation *outcome);

#endif
