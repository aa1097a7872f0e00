/* Lists of folders. Only their separators differ by system. */
#include "programs.h"

#include <stdio.h>
#include <stdlib.h>

bool search_folders(const char *folders, const char *name, bool (*accepts)(char path[PATH_MAX]),
                    char path[PATH_MAX])
{
    while (folders) {
        const int length = (int)strcspn(folders, LIST_SEPARATOR);
        const int written = length > 0 ? snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name)
                                       : snprintf(path, PATH_MAX, "./%s", name);
        if (written < PATH_MAX && accepts(path))
            return true;
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    return false;
}

bool find_command(const char *name, char path[PATH_MAX])
{
    const bool has_folder = base_name(name) != name;
    if (has_folder || SHELL_SEARCHES_WORKING_FOLDER) {
        const bool is_here =
            snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && system_can_run(path);
        if (is_here || has_folder)
            return is_here;
    }
    const char *folders = getenv("PATH");
    return search_folders(folders ? folders : "/bin:/usr/bin", name, system_can_run, path);
}
