#include "windows_api.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#undef fopen

FILE *fopen_binary(const char *path, const char *mode)
{
    char flags[8];
    snprintf(flags, sizeof flags, "%c%sbN", mode[0], strchr(mode, '+') ? "+" : "");
    return fopen(path, flags);
}

void fill_template(char *name_template)
{
    enum { LETTERS = 6 };
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    const unsigned number = (GetCurrentProcessId() * 40503u + ticks.LowPart) % (1u << 4 * LETTERS);
    snprintf(name_template + strlen(name_template) - LETTERS, LETTERS + 1, "%06x", number);
}

char *mkdtemp(char *name_template)
{
    do {
        fill_template(name_template);
        if (mkdir(name_template, 0) == 0)
            return name_template;
    } while (errno == EEXIST);
    return NULL;
}

ssize_t getline(char **line, size_t *capacity, FILE *file)
{
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = getc(file)) != EOF;) {
        if (length + 2 > *capacity) {
            char *longer = realloc(*line, 2 * length + 128);
            if (!longer)
                return -1;
            *line = longer;
            *capacity = 2 * length + 128;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = '\0';
    }
    return length > 0 ? (ssize_t)length : -1;
}

void turn_separators(char *path, char from, char to)
{
    while ((path = strchr(path, from)))
        *path++ = to;
}

/* It follows no links, which are rare here, and would turn a mapped drive into a server's name. */
char *realpath(const char *path, char *resolved)
{
    char full[PATH_MAX];
    const DWORD length = GetFullPathNameA(path, sizeof full, full, NULL);
    if (length == 0 || length >= sizeof full ||
        GetFileAttributesA(full) == INVALID_FILE_ATTRIBUTES) {
        errno = length >= sizeof full ? ENAMETOOLONG : ENOENT;
        return NULL;
    }
    turn_separators(full, '\\', '/');
    return resolved ? memcpy(resolved, full, length + 1) : strdup(full);
}

char *strsep(char **rest, const char *separators)
{
    char *word = *rest;
    if (word && (*rest = strpbrk(word, separators)))
        *(*rest)++ = '\0';
    return word;
}
