#include "stage.h"

#include "common/system/child.h"
#include "common/system/programs.h"
#include "tools/run/failure.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The working folder may be a home folder, or hold the logs of long runs. Named files always fit.
 */
enum { MOST_ENTRIES = 5000, MOST_FILE_BYTES = 64 << 20, MOST_BYTES = 512 << 20 };

struct builder {
    struct stage stage;
    char *root;
    const char *scratch;
    char *folders[MOST_ENTRIES + 1];
    int folder_count, entry_count;
    int64_t bytes;
};

static void make_folders(const char *path)
{
    char *partial = format_text("%s/", path);
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, S_IRWXU);
        *slash = '/';
    }
    free(partial);
}

/* A link becomes a copy of its target, since the command might write through it. */
static void stage_file(struct builder *builder, const char *path, const struct stat *facts)
{
    char *copy = path_below(builder->root, path);
    if (access(path, R_OK) == 0 && access(copy, F_OK) != 0) {
        if (!copy_file(&builder->stage.renaming, path, copy,
                       (facts->st_mode & S_IRWXU) | S_IRUSR | S_IWUSR))
            fail(EXIT_OWN_FAULT,
                 "cannot copy %s to %s: %s; set " TEMPORARY_VARIABLE " to a folder with more room",
                 path, builder->root, strerror(errno));
        builder->bytes += facts->st_size;
    }
    free(copy);
}

static void make_staged_folder(const struct builder *builder, const char *folder)
{
    char *copy = path_below(builder->root, folder);
    make_folders(copy);
    free(copy);
}

static void stage_entry(struct builder *builder, const char *path, bool goes_deeper)
{
    struct stat facts;
    if (stat(path, &facts) != 0 ||
        (S_ISDIR(facts.st_mode) && system_is_same_file(path, builder->scratch)))
        return;
    if (S_ISDIR(facts.st_mode) && goes_deeper) {
        make_staged_folder(builder, path);
        builder->folders[builder->folder_count++] = format_text("%s", path);
    } else if (S_ISREG(facts.st_mode)) {
        if (facts.st_size <= MOST_FILE_BYTES && builder->bytes + facts.st_size <= MOST_BYTES)
            stage_file(builder, path, &facts);
        else
            builder->stage.left_out++;
    }
}

static void stage_folder(struct builder *builder, const char *folder, bool goes_deeper)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; !caught_signal() && (entry = readdir(listing));) {
        if (builder->entry_count == MOST_ENTRIES) {
            builder->stage.left_out++;
            break;
        }
        builder->entry_count++;
        char *path = format_text("%s/%s", folder, entry->d_name);
        stage_entry(builder, path, goes_deeper && entry->d_name[0] != '.');
        free(path);
    }
    closedir(listing);
}

/* A script or a binary, which may look for its parts beside itself. */
static bool is_program(const char *path)
{
    char start[512];
    FILE *file = fopen(path, "re");
    const size_t count = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    return (count >= 2 && memcmp(start, "#!", 2) == 0) || memchr(start, '\0', count);
}

static char *real_folder_of(const char *path)
{
    char *copy = format_text("%s", path), *folder = realpath(dirname(copy), NULL);
    free(copy);
    return folder;
}

static bool is_program_from_elsewhere(const struct builder *builder, const char *path)
{
    char *real = realpath(path, NULL);
    const bool is_here = !real || strcmp(dirname(real), builder->stage.renaming.names[0]) == 0;
    free(real);
    return !is_here && is_program(path);
}

/* `name` starts with "../", and leads from the folder to an input, or to the place for an output.
 */
static void stage_name_above(struct builder *builder, const char *folder, const char *name)
{
    char *given = format_text("%s/%s", folder, name), *parent = real_folder_of(given);
    struct stat facts;
    if (parent) {
        char *path = format_text("%s/%s", parent, strrchr(name, '/') + 1);
        make_staged_folder(builder, parent);
        if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
            stage_entry(builder, path, false);
        free(path);
    }
    free(parent);
    free(given);
}

/* The folders above are not copied whole, but an input may name a file there. */
static void stage_names_above(struct builder *builder, const char *path, const char *folder)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        for (char *rest = strstr(line, "../"); rest; rest = rest ? strstr(rest, "../") : NULL) {
            const char *name = strsep(&rest, " \t\r\n\"';<>,()");
            stage_name_above(builder, builder->stage.renaming.names[0], name);
            stage_name_above(builder, folder, name);
        }
    }
    free(line);
    if (file)
        fclose(file);
}

/* Returns what the argument becomes. For a file that was copied, it also gives the folder. */
static char *stage_argument(struct builder *builder, const char *argument, char **copied_from)
{
    struct stat facts;
    char *folder = real_folder_of(argument);
    if (!folder || stat(argument, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        free(folder);
        return redirected(&builder->stage.renaming, argument);
    }
    char *path = format_text("%s/%s", folder, base_name(argument));
    if (is_program_from_elsewhere(builder, path)) {
        free(folder);
        return path;
    }
    make_staged_folder(builder, folder);
    stage_file(builder, path, &facts);
    stage_names_above(builder, path, folder);
    *copied_from = folder;
    char *staged = base_name(argument) != argument ? path_below(builder->root, path)
                                                   : format_text("%s", argument);
    free(path);
    return staged;
}

struct stage build_stage(const char *scratch, char **command)
{
    static struct builder builder;
    builder.scratch = scratch;
    builder.root = format_text("%s/stage", scratch);
    builder.stage.renaming = renaming_create(builder.root);
    const char *here = builder.stage.renaming.names[0];
    make_folders(builder.stage.renaming.copy);

    size_t count = 0;
    while (command[count])
        count++;
    char **staged = builder.stage.command = (char **)calloc(2 * (count + 1), sizeof(char *));
    if (!staged)
        fail(EXIT_OWN_FAULT, "out of memory");
    char **copied_from = staged + count + 1;
    for (size_t i = 0; i < count; i++)
        staged[i] = stage_argument(&builder, command[i], &copied_from[i]);

    /* Nearest first: an input may name the files beside it. */
    stage_folder(&builder, here, true);
    for (size_t i = 0; i < count; i++) {
        if (copied_from[i] && strcmp(copied_from[i], here) != 0)
            stage_folder(&builder, copied_from[i], false);
    }
    for (int i = 0; i < builder.folder_count; i++)
        stage_folder(&builder, builder.folders[i], true);
    return builder.stage;
}
