#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *format_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) >= 0)
        return text;
    fputs("hmsx-run: out of memory\n", stderr);
    exit(EXIT_OWN_FAULT);
}

_Noreturn void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "hmsx-run: %s\n", message);
    exit(status);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void set_variable(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = format_list(format, arguments);
    va_end(arguments);
    if (setenv(name, value, 1) != 0)
        fail(EXIT_OWN_FAULT, "out of memory");
    free(value);
}

void append_bytes(char **text, size_t *length, const char *bytes, size_t count)
{
    char *longer = realloc(*text, *length + count + 1);
    if (!longer)
        fail(EXIT_OWN_FAULT, "out of memory");
    memcpy(longer + *length, bytes, count);
    longer[ *length += count] = '\0';
    *text = longer;
}

char *replace_text(const char *text, const char *from, const char *to)
{
    char *result = NULL;
    size_t length = 0;
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        append_bytes(&result, &length, text, (size_t)(found - text));
        append_bytes(&result, &length, to, strlen(to));
    }
    append_bytes(&result, &length, text, strlen(text));
    return result;
}
