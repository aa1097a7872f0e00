#include "installation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool find_private_folder(char folder[PATH_MAX])
{
    char program[PATH_MAX], expected[PATH_MAX + sizeof BINDIR_TO_PKGLIBDIR];
    if (realpath("/proc/self/exe", program) == NULL)
        return false;
    *strrchr(program, '/') = '\0';
    snprintf(expected, sizeof expected, "%s/" BINDIR_TO_PKGLIBDIR, program);
    return realpath(expected, folder) != NULL;
}
