#include "beagle_library.h"

#include "benchmarks/failure.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct beagle_library beagle;

/* BEAGLE opens its plugins by name alone, which finds them off the search path once loaded. */
static void load_plugins_beside(const char *library)
{
    char *folder = realpath(library, NULL);
    if (folder == NULL)
        return;
    *strrchr(folder, '/') = '\0';
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (fnmatch("libhmsbeagle-*.so.*", entry->d_name, 0) != 0)
            continue;
        char *path = NULL;
        append_text(&path, "%s/%s", folder, entry->d_name);
        dlopen(path, RTLD_LAZY); /* One for absent hardware may fail. */
        free(path);
    }
    if (listing != NULL)
        closedir(listing);
    free(folder);
}

void beagle_library_load(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (library == NULL)
        fail(EXIT_USAGE, "--against: %s", dlerror());

#define FIND(name) *(void **)&beagle.name = dlsym(library, "beagle" #name);
#define REQUIRE(name)                                                                              \
    if (beagle.name == NULL)                                                                       \
        fail(EXIT_USAGE, "--against: %s has no beagle" #name "; BEAGLE 3.1 or later is needed",    \
             path);
    BEAGLE_FUNCTIONS(FIND)
    BEAGLE_FUNCTIONS(REQUIRE)
    BEAGLE_GRADIENT_FUNCTIONS(FIND)

    Dl_info found;
    if (dladdr(dlsym(library, "beagleGetVersion"), &found) != 0)
        load_plugins_beside(found.dli_fname);
}

int beagle_library_resource(const char *device)
{
    if (strncmp(device, "cpu:", 4) == 0)
        return 0;
    long framework = strncmp(device, "cuda:", 5) == 0     ? BEAGLE_FLAG_FRAMEWORK_CUDA
                     : strncmp(device, "opencl:", 7) == 0 ? BEAGLE_FLAG_FRAMEWORK_OPENCL
                                                          : 0;
    if (framework == 0)
        return -1;
    long earlier = strtol(strchr(device, ':') + 1, NULL, 10);
    const BeagleResourceList *resources = beagle.GetResourceList();
    for (int number = 0; resources != NULL && number < resources->length; number++)
        if (resources->list[number].supportFlags & framework && earlier-- == 0)
            return number;
    return -1;
}
