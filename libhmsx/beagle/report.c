#include "report.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int front_report(int code, const char *call, const char *format, ...)
{
    /* A client that ignores codes repeats its mistake at every step of a chain. */
    static _Thread_local char previous[FRONT_MESSAGE_SIZE];
    char line[FRONT_MESSAGE_SIZE];
    int start = snprintf(line, sizeof line, "hmsx: %s: ", call);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - (size_t)start, format, arguments);
    va_end(arguments);
    if (strcmp(line, previous) != 0) {
        memcpy(previous, line, strlen(line) + 1);
        fprintf(stderr, "%s\n", line);
    }
    return code;
}

void front_add_reason(char *reasons, const char *format, ...)
{
    size_t used = strlen(reasons);
    if (used > 0) {
        snprintf(reasons + used, FRONT_MESSAGE_SIZE - used, "; ");
        used = strlen(reasons);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reasons + used, FRONT_MESSAGE_SIZE - used, format, arguments);
    va_end(arguments);
}

int front_code(hmsx_status status)
{
    switch (status) {
    case HMSX_OK:
        return BEAGLE_SUCCESS;
    case HMSX_ERROR_ARGUMENT:
        return BEAGLE_ERROR_OUT_OF_RANGE;
    case HMSX_ERROR_HANDLE:
        return BEAGLE_ERROR_UNINITIALIZED_INSTANCE;
    case HMSX_ERROR_MEMORY:
        return BEAGLE_ERROR_OUT_OF_MEMORY;
    case HMSX_ERROR_NO_DEVICE:
        return BEAGLE_ERROR_NO_RESOURCE;
    case HMSX_ERROR_NOT_FINITE:
        return BEAGLE_ERROR_FLOATING_POINT;
    default:
        return BEAGLE_ERROR_GENERAL;
    }
}

typedef struct lasting_text {
    struct lasting_text *next;
    char text[];
} lasting_text;

char *front_lasting_text(const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static lasting_text *all;
    static char without_memory[] = "hmsx";

    char text[FRONT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    lasting_text *entry = all;
    while (entry && strcmp(entry->text, text) != 0)
        entry = entry->next;
    if (!entry) {
        size_t size = strlen(text) + 1;
        entry = malloc(sizeof *entry + size);
        if (entry) {
            memcpy(entry->text, text, size);
            entry->next = all;
            all = entry;
        }
    }
    pthread_mutex_unlock(&lock);
    return entry ? entry->text : without_memory;
}
