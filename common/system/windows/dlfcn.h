/* POSIX's interface to libraries. They are always local and bound at once. */
#ifndef HMSX_SYSTEM_DLFCN_H
#define HMSX_SYSTEM_DLFCN_H

enum { RTLD_LAZY, RTLD_NOW = 0, RTLD_LOCAL = 0, RTLD_GLOBAL = 0 };

typedef struct Dl_info {
    const char *dli_fname; /* Good until the next call. */
} Dl_info;

void *dlopen(const char *path, int flags);
int dlclose(void *library);
const char *dlerror(void);
int dladdr(const void *address, Dl_info *found);

/* It also searches the libraries that this one needs. */
void *dlsym(void *library, const char *name);

#endif
