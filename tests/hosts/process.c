#include "process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long status_field(const char *key)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return -1;
    long value = -1;
    char line[256];
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtol(line + strlen(key), NULL, 10);
    }
    fclose(status);
    return value;
}

long process_threads(void)
{
    return status_field("Threads:");
}

long process_resident_kib(void)
{
    return status_field("RssAnon:");
}

long process_mapped_kib(void)
{
    return status_field("VmSize:");
}

long process_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return -1;
    long count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}
