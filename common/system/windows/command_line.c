/* A program here gets one line, and splits it itself. */
#include "common/system/programs.h"
#include "windows_api.h"

#include <errno.h>

/* Backslashes are doubled only before a quote. Within quotes, cmd.exe's signs are plain too. */
char *quoted_for_shell(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\v\"&|<>^(),;="))
        return strdup(word);
    char *quoted = calloc(strlen(word) + 2, 2), *end = quoted;
    if (!quoted)
        return NULL;
    for (*end++ = '"'; *word; *end++ = *word++) {
        const char next = word[strspn(word, "\\")];
        if (next == '"' || next == '\0')
            *end++ = '\\';
    }
    *end = '"';
    return quoted;
}

static bool is_batch_file(const char *program)
{
    const char *suffix = strrchr(program, '.');
    return suffix && (strcasecmp(suffix, ".bat") == 0 || strcasecmp(suffix, ".cmd") == 0);
}

/* Frees the line. No quoting keeps cmd.exe from acting on some signs, so those are refused. */
static char *with_word(char *line, const char *separator, const char *word, bool is_for_cmd)
{
    char *quoted = line ? quoted_for_shell(word) : NULL, *longer = NULL;
    if (is_for_cmd && strpbrk(word, "\"%\r\n"))
        errno = EINVAL;
    else if (quoted && asprintf(&longer, "%s%s%s", line, separator, quoted) < 0)
        longer = NULL;
    free(quoted);
    free(line);
    return longer;
}

char *command_line_of(const char *program, char *const *arguments)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", program);
    turn_separators(path, '/', '\\');
    const bool is_for_cmd = is_batch_file(path);
    char *line = with_word(strdup(""), "", path, is_for_cmd);
    for (; *arguments; arguments++)
        line = with_word(line, " ", *arguments, is_for_cmd);
    if (!line || !is_for_cmd)
        return line;

    char system_folder[PATH_MAX] = "", *wrapped;
    GetSystemDirectoryA(system_folder, sizeof system_folder);
    if (asprintf(&wrapped, "\"%s\\cmd.exe\" /d /v:off /s /c \"%s\"", system_folder, line) < 0)
        wrapped = NULL;
    free(line);
    return wrapped;
}
