#ifndef HMSX_SYSTEM_FACTS_H
#define HMSX_SYSTEM_FACTS_H

#include <ctype.h>
#include <malloc.h>
#include <stdbool.h>

#define IN_THIS_LIBRARY

#define FOLDER_SEPARATORS "/\\"
#define LIST_SEPARATOR ";"
#define PROGRAM_SUFFIX ".exe"
#define PLUGIN_SUFFIX ".dll"
#define TEMPORARY_VARIABLE "TEMP"
#define SHELL_SEARCHES_WORKING_FOLDER true

/* The libraries lie beside the programs, so one folder on the PATH serves all. */
#define LIBRARY_TO_PRIVATE_FOLDER "../lib/hmsx"
#define PRIVATE_TO_FRONT_FOLDER "../../bin"

/* As in BEAGLE, one library serves C and Java. */
#define FRONT_FILE "hmsbeagle64.dll"
#define JNI_FRONT_FILE FRONT_FILE
#define LIBRARY_PATH_VARIABLE "PATH"

static inline int folded_path_letter(char letter)
{
    return letter == '\\' ? '/' : tolower((unsigned char)letter);
}

static inline size_t drive_length(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

static inline bool is_absolute(const char *path)
{
    const size_t drive = drive_length(path);
    return folded_path_letter(path[drive]) == '/' &&
           (drive > 0 || folded_path_letter(path[1]) == '/');
}

static inline void aligned_free(void *memory)
{
    _aligned_free(memory);
}

static inline bool process_has_one_thread(void)
{
    return false;
}

#endif
