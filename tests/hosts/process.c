#include "process.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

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

long process_processors(void)
{
    cpu_set_t mask[8]; /* Enough for 8,192 processors. */
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : -1;
}

long process_used_microseconds(void)
{
    struct timespec used;
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) != 0)
        return -1;
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static struct rlimit usual_limit;

void process_leave_room(size_t bytes)
{
    getrlimit(RLIMIT_AS, &usual_limit);
    struct rlimit tight = {(rlim_t)process_mapped_kib() * 1024, usual_limit.rlim_max};
    setrlimit(RLIMIT_AS, &tight);
    static void *volatile taken;
    do
        taken = malloc(1);
    while (taken);
    tight.rlim_cur += bytes;
    setrlimit(RLIMIT_AS, &tight);
}

void process_lift_limit(void)
{
    setrlimit(RLIMIT_AS, &usual_limit);
}
