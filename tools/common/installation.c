#include "installation.h"

#include "common/system/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_beside_program(const char *relative, char found[PATH_MAX])
{
    char program[PATH_MAX], expected[2 * PATH_MAX];
    if (!system_program_path(program))
        return false;
    *strrchr(program, '/') = '\0';
    snprintf(expected, sizeof expected, "%s/%s", program, relative);
    return realpath(expected, found) != NULL;
}

bool find_private_folder(char folder[PATH_MAX])
{
    return find_beside_program(BINDIR_TO_PKGLIBDIR, folder);
}

bool find_front_file(const char *name, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    const bool has_folder =
        find_beside_program(BINDIR_TO_PKGLIBDIR "/" PRIVATE_TO_FRONT_FOLDER, folder);
    const int length =
        snprintf(path, PATH_MAX, "%s/%s",
                 has_folder ? folder : BINDIR_TO_PKGLIBDIR "/" PRIVATE_TO_FRONT_FOLDER, name);
    return has_folder && length < PATH_MAX && access(path, F_OK) == 0;
}

bool find_sister_program(const char *name, char path[PATH_MAX])
{
    return find_beside_program(name, path);
}
