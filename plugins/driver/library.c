#include "library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Under RTLD_NOLOAD, glibc still searches for the file, and has an error only if that fails. */
bool library_is_installed(const char *file)
{
    dlerror();
    void *loaded = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (loaded) {
        dlclose(loaded);
        return true;
    }
    const char *error = dlerror();
    return !error || !strstr(error, strerror(ENOENT));
}

void *library_open(const char *file, char problem[PROBLEM_SIZE])
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        explain(problem, "the driver does not load (%s); install it again", dlerror());
    return library;
}

const char *library_bind(void *library, const driver_symbol *symbols, size_t count, void *table)
{
    const char *missing = NULL;
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)table + symbols[i].offset, (const void *)&address, sizeof address);
        if (!address && !missing)
            missing = symbols[i].name;
    }
    return missing;
}

bool explain(char problem[PROBLEM_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, PROBLEM_SIZE, format, arguments);
    va_end(arguments);
    return false;
}
