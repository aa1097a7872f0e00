#ifndef HMSX_SYSTEM_FACTS_H
#define HMSX_SYSTEM_FACTS_H

#include "common/system/posix/facts.h"

#include <ctype.h>

#define FRONT_FILE "libhmsbeagle.1.dylib"
#define JNI_FRONT_FILE "libhmsbeagle-jni.dylib"

/* The system's own programs, its shells among them, drop this. So Java is reached another way. */
#define LIBRARY_PATH_VARIABLE "DYLD_LIBRARY_PATH"

enum { MAXRSS_BYTES = 1 };

static inline int folded_path_letter(char letter)
{
    return tolower((unsigned char)letter);
}

static inline bool process_has_one_thread(void)
{
    return false;
}

#endif
