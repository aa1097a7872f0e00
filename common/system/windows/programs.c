#include "common/system/programs.h"

#include "fnmatch.h"
#include "windows_api.h"

#include <shellapi.h>
#include <shlwapi.h>

/* So that a console understands the sequence that clears a line of progress. */
__attribute__((constructor)) static void allow_escape_sequences(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool system_program_path(char path[PATH_MAX])
{
    char given[PATH_MAX] = "";
    GetModuleFileNameA(NULL, given, sizeof given - 1);
    return realpath(given, path) != NULL;
}

void system_host_name(char *name, size_t size)
{
    DWORD length = (DWORD)size;
    if (!GetComputerNameExA(ComputerNameDnsHostname, name, &length))
        *name = '\0';
}

/* tmpfile() would write at the top of the drive, which users may not. */
int system_nameless_file(void)
{
    char path[PATH_MAX + sizeof "/hmsx.XXXXXX"];
    snprintf(path, sizeof path, "%s/hmsx.XXXXXX", system_temporary_folder());
    fill_template(path);
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_TEMPORARY | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool is_known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

bool system_is_same_file(const char *first, const char *second)
{
    BY_HANDLE_FILE_INFORMATION one, other;
    return identify(first, &one) && identify(second, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

bool system_can_run(char path[PATH_MAX])
{
    static const char *const suffixes[] = {".exe", ".com", ".bat", ".cmd"};
    const size_t length = strlen(path);
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        const size_t added = strlen(suffixes[i]);
        const bool has_it = length > added && strcasecmp(path + length - added, suffixes[i]) == 0;
        if (!has_it)
            snprintf(path + length, PATH_MAX - length, "%s", suffixes[i]);
        if (!(GetFileAttributesA(path) & FILE_ATTRIBUTE_DIRECTORY)) /* A failure has every bit. */
            return true;
        path[length] = '\0';
    }
    return false;
}

void remove_tree(const char *folder)
{
    char names[PATH_MAX + 1] = ""; /* A list, which ends with an empty name. */
    if (!realpath(folder, names))
        return;
    turn_separators(names, '/', '\\');
    SHFileOperationA(&(SHFILEOPSTRUCTA){.wFunc = FO_DELETE, .pFrom = names, .fFlags = FOF_NO_UI});
}

bool can_confine(void)
{
    return false;
}

int fnmatch(const char *pattern, const char *text, int flags)
{
    (void)flags;
    return !PathMatchSpecA(text, pattern);
}
