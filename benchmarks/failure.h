/* How the tool ends when it cannot go on. */
#ifndef HMSX_BENCH_FAILURE_H
#define HMSX_BENCH_FAILURE_H

#include <stddef.h>

enum exit_status { EXIT_CANNOT_RUN = 1, EXIT_USAGE = 2, EXIT_WRONG = 3 };

/* Prints one line on stderr, and exits. A faulty file or model counts as EXIT_USAGE. */
_Noreturn void fail(enum exit_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Flushes stdout, and fails if anything could not be written. */
void finish_output(void);

/* These return memory for free(), or fail. The first zeroes it. */
void *allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *duplicate(const void *original, size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds to a string for free(), which may start as NULL. */
void append_text(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof(array)[0]))

#endif
