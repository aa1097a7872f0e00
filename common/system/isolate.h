/* Runs code that may crash or hang in a child process. For programs with one thread, not hosts. */
#ifndef HMSX_SYSTEM_ISOLATE_H
#define HMSX_SYSTEM_ISOLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { MOST_SECONDS = 86400 };

typedef struct isolation {
    char ending[128];  /* Unless the task returned: such as "crashed (Segmentation fault)". */
    char output[2048]; /* The end of what it printed, on either stream. */
    int exit_status;   /* If it called exit() or started a program that did; else -1. */
    bool ran_out_of_time;
} isolation;

/*
 * Returns whether the task returned in time; only then do its changes to the `size` bytes at `data`
 * come back. The child, and all that it started, have been killed by then. The child may be a new
 * run of the program, so the data hold no pointers, and the task relies on nothing else.
 */
bool isolate(void (*task)(void *data), void *data, size_t size, double seconds, isolation *outcome);

/* The last line that the child printed, or "". */
static inline const char *isolation_last_line(const isolation *outcome)
{
    const char *line_break = strrchr(outcome->output, '\n');
    return line_break ? line_break + 1 : outcome->output;
}

/* isolate() ends with this. */
static inline void isolation_trim_output(isolation *outcome)
{
    size_t length = strlen(outcome->output);
    while (length > 0 && strchr(" \t\r\n", outcome->output[length - 1]))
        outcome->output[--length] = '\0';
}

#endif
