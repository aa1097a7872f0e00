/* The parts of programs.h that Linux and macOS share. */
#include "common/system/programs.h"

#include "variants.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void system_host_name(char *name, size_t size)
{
    memset(name, 0, size);
    gethostname(name, size - 1);
}

int nameless_file_on_disk(void)
{
    FILE *stream = tmpfile();
    if (!stream)
        return -1;
    const int file = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    fclose(stream);
    return file;
}

bool system_is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

// NOLINTNEXTLINE(readability-non-const-parameter): Windows adds a suffix.
bool system_can_run(char path[PATH_MAX])
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

char *quoted_for_shell(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=.,:/@%";
    static const char apostrophe[] = "'\\''";
    if (*word && word[strspn(word, plain)] == '\0')
        return strdup(word);
    char *quoted = calloc(strlen(word) + 1, sizeof apostrophe), *end = quoted;
    if (!quoted)
        return NULL;
    for (*end++ = '\''; *word; word++) {
        if (*word == '\'')
            end = stpcpy(end, apostrophe);
        else
            *end++ = *word;
    }
    *end = '\'';
    return quoted;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *folder)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
