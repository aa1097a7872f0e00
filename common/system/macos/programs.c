#include "common/system/programs.h"

#include "common/system/posix/variants.h"

#include <mach-o/dyld.h>

/* The path that dyld gives may go through links. */
bool system_program_path(char path[PATH_MAX])
{
    char given[PATH_MAX];
    uint32_t size = sizeof given;
    return _NSGetExecutablePath(given, &size) == 0 && realpath(given, path) != NULL;
}

int system_nameless_file(void)
{
    return nameless_file_on_disk();
}

void end_with_parent(void)
{
}

bool can_confine(void)
{
    return false;
}

void confine_writes_to(const char *folder)
{
    (void)folder;
}
