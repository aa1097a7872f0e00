#include "dlfcn.h"

#include "windows_api.h"

#include <limits.h>
#include <string.h>

const char *last_error_text(char text[SYSTEM_MESSAGE_SIZE])
{
    const DWORD error = GetLastError();
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageA(flags, NULL, error, 0, text, SYSTEM_MESSAGE_SIZE, NULL);
    while (length > 0 && strchr(". \r\n", text[length - 1]))
        length--;
    snprintf(text + length, SYSTEM_MESSAGE_SIZE - length, "%s(error %lu)", length ? " " : "",
             error);
    return text;
}

/* A library's own folder is searched for those that it needs. A failure opens no dialogue. */
void *dlopen(const char *path, int flags)
{
    (void)flags;
    char full[PATH_MAX];
    const bool has_folder = strpbrk(path, "/\\") && realpath(path, full);
    if (has_folder)
        turn_separators(full, '/', '\\');
    DWORD hosts_mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &hosts_mode);
    HMODULE library =
        has_folder ? LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : LoadLibraryA(path);
    const DWORD error = GetLastError();
    SetThreadErrorMode(hosts_mode, NULL);
    SetLastError(error);
    return library;
}

int dlclose(void *library)
{
    return FreeLibrary(library) ? 0 : -1;
}

const char *dlerror(void)
{
    static _Thread_local char text[SYSTEM_MESSAGE_SIZE];
    return last_error_text(text);
}

int dladdr(const void *address, Dl_info *found)
{
    static char path[PATH_MAX];
    const DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE library;
    found->dli_fname = path;
    return GetModuleHandleExA(flags, address, &library) &&
           GetModuleFileNameA(library, path, sizeof path) - 1 < sizeof path - 1;
}

void *dlsym(void *library, const char *name)
{
    const char *image = library;
    const IMAGE_NT_HEADERS *headers =
        (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
    const DWORD imports =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    const IMAGE_IMPORT_DESCRIPTOR *needed = (const IMAGE_IMPORT_DESCRIPTOR *)(image + imports);
    FARPROC found = GetProcAddress(library, name);
    for (; !found && imports && needed->Name; needed++)
        found = GetProcAddress(GetModuleHandleA(image + needed->Name), name);
    return (void *)found;
}

/* Like the other systems' libraries, each of hmsx's stays: threads and keys point into it. */
__attribute__((constructor)) static void stay_loaded(void)
{
    static const char anchor;
    HMODULE own;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &anchor, &own);
}
