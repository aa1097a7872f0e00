/* What the code uses of glibc, and macOS lacks. Every file is compiled with this first. */
#ifndef HMSX_SYSTEM_MISSING_H
#define HMSX_SYSTEM_MISSING_H

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xlocale.h>

extern char **environ;

static inline char *secure_getenv(const char *name)
{
    return issetugid() ? NULL : getenv(name);
}

/* Only programs with one thread open pipes here, and they set the flags later. */
#define pipe2(ends, flags) pipe(ends)

#endif
