/* Finding the rest of the installation from the running program, so that the prefix can move. */
#ifndef HMSX_TOOLS_INSTALLATION_H
#define HMSX_TOOLS_INSTALLATION_H

#include <limits.h>
#include <stdbool.h>

/* Gives the real path of LIBDIR/hmsx. Returns false if there is no such folder. */
bool find_private_folder(char folder[PATH_MAX]);

/* The same for a library of the BEAGLE front. If it is missing, `path` says where it should be. */
bool find_front_file(const char *name, char path[PATH_MAX]);

/* The same for another of the tools, with its suffix. */
bool find_sister_program(const char *name, char path[PATH_MAX]);

#endif
