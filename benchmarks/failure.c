#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void fail(enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("hmsx-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    if (status == EXIT_USAGE)
        fputs("Try 'hmsx-bench --help'.\n", stderr);
    exit((int)status);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL)
        fail(EXIT_CANNOT_RUN, "out of memory: %.0f more bytes are needed",
             (double)count * (double)size);
    return memory;
}
