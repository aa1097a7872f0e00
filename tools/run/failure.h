/* How hmsx-run ends when it cannot go on, and text that it cannot do without. */
#ifndef HMSX_RUN_FAILURE_H
#define HMSX_RUN_FAILURE_H

#include "common/system/child.h"

#include <stddef.h>

/* Beside those of child.h. */
enum { EXIT_NOTHING_TO_COMPARE = 1, EXIT_MISMATCH = 3 };

_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For free(). */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

void set_variable(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds bytes to a text for free(), which may start as NULL. */
void append_bytes(char **text, size_t *length, const char *bytes, size_t count);

/* A copy for free(), in which each `from` has become `to`. */
char *replace_text(const char *text, const char *from, const char *to);

#endif
