/* The facts that Linux and macOS share. */
#ifndef HMSX_SYSTEM_POSIX_FACTS_H
#define HMSX_SYSTEM_POSIX_FACTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* For a variable that a hot path reads, which then needs no look into a table of addresses. */
#define IN_THIS_LIBRARY __attribute__((visibility("hidden")))

#define FOLDER_SEPARATORS "/"
#define LIST_SEPARATOR ":"
#define PROGRAM_SUFFIX ""
#define PLUGIN_SUFFIX ".so"
#define TEMPORARY_VARIABLE "TMPDIR"
#define SHELL_SEARCHES_WORKING_FOLDER false

/* The private folder is LIBDIR/hmsx. */
#define LIBRARY_TO_PRIVATE_FOLDER "hmsx"
#define PRIVATE_TO_FRONT_FOLDER "beagle"

static inline bool is_absolute(const char *path)
{
    return *path == '/';
}

/* That of "C:", on systems that have drives. */
static inline size_t drive_length(const char *path)
{
    (void)path;
    return 0;
}

/* For what aligned_alloc() gave. */
static inline void aligned_free(void *memory)
{
    free(memory);
}

#endif
