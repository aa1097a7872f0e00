/* Loads libhmsx as a host would, changes folder, and prints the path of each plugin that works. */
#include <hmsx/hmsx.h>

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    void *library = dlopen("libhmsx.so.1", RTLD_NOW);
    __typeof__(&hmsx_get_plugin_info) get_info =
        library ? dlsym(library, "hmsx_get_plugin_info") : NULL;
    if (!get_info || chdir("/") != 0)
        return 1;
    hmsx_plugin_info info = {.size = sizeof info};
    for (size_t index = 0; get_info(index, &info) == HMSX_OK; index++)
        if (info.loaded)
            puts(info.path);
    return 0;
}
