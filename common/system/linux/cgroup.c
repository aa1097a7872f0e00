#include "cgroup.h"

#include "common/sizes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads one group's limit from its folder. */
typedef uint64_t limit_reader(const char *folder);

static FILE *open_in(const char *folder, const char *file)
{
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, file) >= sizeof path)
        return NULL;
    return fopen(path, "re");
}

/* Fails on "max" and "-1", the two spellings of "no limit". */
static bool parse_number(const char *text, uint64_t *number)
{
    text += strspn(text, " \t");
    if (*text < '0' || *text > '9')
        return false;
    *number = strtoull(text, NULL, 10);
    return true;
}

bool read_number(const char *folder, const char *file, const char *key, uint64_t *number)
{
    FILE *stream = open_in(folder, file);
    if (!stream)
        return false;
    char line[256];
    size_t key_length = strlen(key);
    bool found = false;
    while (!found && fgets(line, sizeof line, stream))
        found = strncmp(line, key, key_length) == 0 && parse_number(line + key_length, number);
    fclose(stream);
    return found;
}

static bool list_has(const char *list, const char *word)
{
    while (*list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

/* The process's group, to be freed. A NULL controller stands for version 2, here and below. */
static char *find_group(const char *root, const char *controller)
{
    FILE *stream = open_in(root, "proc/self/cgroup");
    if (!stream)
        return NULL;
    char *line = NULL, *group = NULL;
    size_t capacity = 0;
    while (!group && getline(&line, &capacity, stream) > 0) {
        char *rest = line; /* NUMBER:CONTROLLERS:GROUP */
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (rest && (controller ? list_has(controllers, controller) : *controllers == '\0'))
            group = strndup(rest, strcspn(rest, "\n"));
    }
    free(line);
    fclose(stream);
    return group;
}

/* The kernel writes a space in a mount's path as \040. */
static void unescape(char *path)
{
    char *out = path;
    for (const char *in = path; *in; in++) {
        if (in[0] == '\\' && strspn(in + 1, "01234567") >= 3) {
            *out++ = (char)((in[1] - '0') * 64 + (in[2] - '0') * 8 + (in[3] - '0'));
            in += 3;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
}

/* If a line of mountinfo mounts the hierarchy, gives the group at its top and the mount point. */
static bool parse_mount(char *line, const char *controller, char **top, char **point)
{
    line[strcspn(line, "\n")] = '\0';
    char *tail = strstr(line, " - "); /* ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS */
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    if (!tail || strcmp(type, controller ? "cgroup" : "cgroup2") != 0)
        return false;
    if (controller && !list_has(tail, controller))
        return false;

    for (int field = 0; field < 3; field++)
        strsep(&line, " ");
    *top = strsep(&line, " ");
    *point = strsep(&line, " ");
    if (!*top || !*point)
        return false;
    unescape(*top);
    unescape(*point);
    return true;
}

/* The part of `group` below `top`. A container may show only its own group, under another name. */
static const char *path_below(const char *group, const char *top)
{
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, length) != 0 || group[length] != '/' || strstr(group, "/.."))
        return "";
    return group + length;
}

static uint64_t walk_up(const char *root, const char *point, const char *below, limit_reader *read)
{
    char folder[PATH_MAX];
    if ((size_t)snprintf(folder, sizeof folder, "%s%s%s", root, point, below) >= sizeof folder)
        return UINT64_MAX;
    char *below_point = folder + strlen(root) + strlen(point);
    uint64_t tightest = read(folder);
    for (char *slash; (slash = strrchr(below_point, '/'));) {
        *slash = '\0';
        tightest = smaller(tightest, read(folder));
    }
    return tightest;
}

static uint64_t tightest_limit(const char *root, const char *controller, limit_reader *read)
{
    uint64_t tightest = UINT64_MAX;
    char *group = find_group(root, controller);
    FILE *mounts = group ? open_in(root, "proc/self/mountinfo") : NULL;
    if (mounts) {
        char *line = NULL, *top, *point;
        size_t capacity = 0;
        while (getline(&line, &capacity, mounts) > 0)
            if (parse_mount(line, controller, &top, &point))
                tightest = smaller(tightest, walk_up(root, point, path_below(group, top), read));
        free(line);
        fclose(mounts);
    }
    free(group);
    return tightest;
}

static uint64_t free_memory(const char *folder, const char *limit_file, const char *usage_file,
                            const char *active_key, const char *inactive_key)
{
    /* Version 1 writes "no limit" as a number just below 2^63. */
    uint64_t limit, usage = 0, active = 0, inactive = 0;
    if (!read_number(folder, limit_file, "", &limit) || limit >= UINT64_C(1) << 62)
        return UINT64_MAX;
    read_number(folder, usage_file, "", &usage);
    read_number(folder, "memory.stat", active_key, &active);
    read_number(folder, "memory.stat", inactive_key, &inactive);
    return size_difference(limit, size_difference(usage, size_sum(active, inactive)));
}

static uint64_t free_memory_v1(const char *folder)
{
    return free_memory(folder, "memory.limit_in_bytes", "memory.usage_in_bytes",
                       "total_active_file ", "total_inactive_file ");
}

static uint64_t free_memory_v2(const char *folder)
{
    return free_memory(folder, "memory.max", "memory.current", "active_file ", "inactive_file ");
}

uint64_t cgroup_free_memory(const char *root)
{
    return smaller(tightest_limit(root, "memory", free_memory_v1),
                   tightest_limit(root, NULL, free_memory_v2));
}

static uint64_t processors(uint64_t quota, uint64_t period)
{
    if (quota == 0 || period == 0)
        return UINT64_MAX;
    return (quota - 1) / period + 1;
}

static uint64_t processors_v1(const char *folder)
{
    uint64_t quota = 0, period = 0;
    read_number(folder, "cpu.cfs_quota_us", "", &quota);
    read_number(folder, "cpu.cfs_period_us", "", &period);
    return processors(quota, period);
}

static uint64_t processors_v2(const char *folder)
{
    uint64_t quota = 0, period = 0;
    FILE *stream = open_in(folder, "cpu.max"); /* QUOTA PERIOD */
    if (stream) {
        char line[64];
        if (fgets(line, sizeof line, stream) && parse_number(line, &quota))
            parse_number(line + strcspn(line, " "), &period);
        fclose(stream);
    }
    return processors(quota, period);
}

uint64_t cgroup_processors(const char *root)
{
    return smaller(tightest_limit(root, "cpu", processors_v1),
                   tightest_limit(root, NULL, processors_v2));
}
