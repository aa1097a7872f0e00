/* What only the tools need of the operating system. See also child.h and isolate.h. */
#ifndef HMSX_SYSTEM_PROGRAMS_H
#define HMSX_SYSTEM_PROGRAMS_H

#include "system.h"

#include <limits.h>

/* The real path of the running program. */
bool system_program_path(char path[PATH_MAX]);

void system_host_name(char *name, size_t size);

/* A descriptor of an empty file that vanishes when it is closed; or -1, with errno. */
int system_nameless_file(void);

bool system_is_same_file(const char *first, const char *second);

/* Whether a command of this path can be started. A system may add a suffix, and writes it here. */
bool system_can_run(char path[PATH_MAX]);

/* Gives the first FOLDER/name that `accepts` takes, from a list of folders such as PATH. */
bool search_folders(const char *folders, const char *name, bool (*accepts)(char path[PATH_MAX]),
                    char path[PATH_MAX]);

/* Finds a command as the system's shell would. */
bool find_command(const char *name, char path[PATH_MAX]);

/* A word as that shell takes it, for free(); NULL if memory runs out. */
char *quoted_for_shell(const char *word);

void remove_tree(const char *folder);

/* Whether a child can be kept from writing outside a folder. */
bool can_confine(void);

#endif
