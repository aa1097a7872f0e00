#ifndef HMSX_SYSTEM_FACTS_H
#define HMSX_SYSTEM_FACTS_H

#include "common/system/posix/facts.h"

#define FRONT_FILE "libhmsbeagle.so.1"
#define JNI_FRONT_FILE "libhmsbeagle-jni.so"
#define LIBRARY_PATH_VARIABLE "LD_LIBRARY_PATH"

/* The unit of rusage.ru_maxrss. */
enum { MAXRSS_BYTES = 1024 };

/* Two paths are the same if these agree. */
static inline int folded_path_letter(char letter)
{
    return (unsigned char)letter;
}

/* glibc has this from 2.32 on. It is weak, so that a build for an older one still finds it. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

/* False if that is not known. */
static inline bool process_has_one_thread(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

#endif
