/* What the code uses of POSIX and glibc, and MinGW lacks. Every file is compiled with this first.
 */
#ifndef HMSX_SYSTEM_MISSING_H
#define HMSX_SYSTEM_MISSING_H

#undef DLL_EXPORT /* libtool defines it, and pthread.h would then insist on its own DLL. */

#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Files. All are binary, and no child inherits them. ---- */

#define O_CLOEXEC (O_NOINHERIT | O_BINARY)
#define fopen fopen_binary
#define lstat stat
#define mkdir(path, mode) mkdir(path)

FILE *fopen_binary(const char *path, const char *mode);
char *mkdtemp(char *name_template);
ssize_t getline(char **line, size_t *capacity, FILE *file);

/* Its separators are forward slashes. */
char *realpath(const char *path, char *resolved);

/* ---- The process ---- */

#define secure_getenv getenv
#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

#undef pthread_atfork
static inline int pthread_atfork(void (*before)(void), void (*in_parent)(void),
                                 void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
    return 0;
}

/* ---- Memory and text ---- */

#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)

char *strsep(char **rest, const char *separators);

/* No tool sets a locale, and Java sets none in this C library. So numbers are always plain. */
typedef const char *locale_t;
#define newlocale(categories, name, base) (name)
#define freelocale(locale) ((void)(locale))
#define strtod_l(text, end, locale) strtod(text, end)

static inline locale_t uselocale(locale_t locale)
{
    return locale;
}

#endif
