#include "renaming.h"

#include "common/system/programs.h"
#include "tools/run/failure.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_working_folder(const char *path)
{
    return is_absolute(path) && system_is_same_file(".", path);
}

/* With the names that a script may give it by way of the home folder. */
static void add_name(struct renaming *renaming, const char *name)
{
    static const char *const homes[] = {"~", "$HOME", "${HOME}"};
    renaming->names[renaming->name_count++] = format_text("%s", name);
    const char *home = getenv("HOME");
    if (!home || !*home || strncmp(name, home, strlen(home)) != 0 || name[strlen(home)] != '/')
        return;
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++)
        renaming->names[renaming->name_count++] =
            format_text("%s%s", homes[i], name + strlen(home));
}

char *path_below(const char *root, const char *path)
{
    const size_t drive = drive_length(path);
    return drive > 0 ? format_text("%s/%c%s", root, *path, path + drive)
                     : format_text("%s%s", root, path);
}

struct renaming renaming_create(const char *root)
{
    char *real = realpath(".", NULL);
    if (!real)
        fail(EXIT_OWN_FAULT, "cannot find the working folder: %s", strerror(errno));
    struct renaming renaming = {.copy = path_below(root, real)};
    const char *shells = getenv("PWD");
    add_name(&renaming, real);
    if (shells && strcmp(shells, real) != 0 && is_working_folder(shells))
        add_name(&renaming, shells);
    free(real);
    return renaming;
}

static bool is_in_a_name(char letter)
{
    return isalnum((unsigned char)letter) || (unsigned char)letter > '~' ||
           (letter && strchr("_-.+", letter));
}

/* 0 unless a whole name of the folder starts here. */
static size_t name_length_at(const struct renaming *renaming, const char *text)
{
    for (int i = 0; i < renaming->name_count; i++) {
        const size_t length = strlen(renaming->names[i]);
        if (length > 1 && starts_like(text, renaming->names[i]) && !is_in_a_name(text[length]))
            return length;
    }
    return 0;
}

char *redirected(const struct renaming *renaming, const char *text)
{
    char *result = NULL;
    size_t length = 0;
    const char *unchanged = text;
    for (const char *next = text; *next;) {
        const bool may_start = next == text || !is_in_a_name(next[-1]);
        const size_t name_length = may_start ? name_length_at(renaming, next) : 0;
        if (name_length == 0) {
            next++;
            continue;
        }
        append_bytes(&result, &length, unchanged, (size_t)(next - unchanged));
        append_bytes(&result, &length, renaming->copy, strlen(renaming->copy));
        unchanged = next += name_length;
    }
    append_bytes(&result, &length, unchanged, strlen(unchanged));
    return result;
}

void redirect_variables(const struct renaming *renaming)
{
    for (size_t i = 0; environ[i]; i++) {
        const char *sign = strchr(environ[i], '=');
        if (!sign || strncmp(environ[i], "HOME=", 5) == 0 || !is_working_folder(sign + 1))
            continue;
        char *name = format_text("%.*s", (int)(sign - environ[i]), environ[i]);
        if (!strstr(name, "PATH"))
            set_variable(name, "%s", renaming->copy);
        free(name);
    }
}

static FILE *create_file(const char *path, mode_t mode)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return file < 0 ? NULL : fdopen(file, "wb");
}

/* With a renaming, lines of text are redirected. */
static bool copy_lines(const struct renaming *renaming, FILE *source, FILE *copy)
{
    char *line = NULL;
    size_t capacity = 0;
    bool is_text = renaming != NULL;
    for (ssize_t length; (length = getline(&line, &capacity, source)) > 0;) {
        is_text = is_text && strlen(line) == (size_t)length;
        if (is_text && strpbrk(line, FOLDER_SEPARATORS)) {
            char *changed = redirected(renaming, line);
            fputs(changed, copy);
            free(changed);
        } else {
            fwrite(line, 1, (size_t)length, copy);
        }
    }
    free(line);
    return !ferror(source) && !ferror(copy);
}

bool copy_file(const struct renaming *renaming, const char *from, const char *to, mode_t mode)
{
    FILE *source = fopen(from, "re"), *copy = source ? create_file(to, mode) : NULL;
    bool is_copied = copy && copy_lines(renaming, source, copy);
    if (copy && fclose(copy) != 0)
        is_copied = false;
    if (source)
        fclose(source);
    return is_copied;
}
