/* How the tool ends when it cannot go on. */
#ifndef HMSX_BENCH_FAILURE_H
#define HMSX_BENCH_FAILURE_H

#include <stddef.h>

enum exit_status { EXIT_CANNOT_RUN = 1, EXIT_USAGE = 2 };

/* Prints one line on stderr, and exits. */
_Noreturn void fail(enum exit_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns zeroed memory for free(), or fails. */
void *allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

#endif
