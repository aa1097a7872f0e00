#include "placement.h"

#include "benchmarks/failure.h"
#include "cluster.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PROCESSORS = 8192 };

struct mask {
    cpu_set_t sets[MAX_PROCESSORS / CPU_SETSIZE];
};

/* What the launcher gave a rank. */
struct allotment {
    char host[256], visible_gpus[256];
    struct mask mask;
};

struct processor {
    int number, core;
};

static bool has(const struct mask *mask, int number)
{
    return number < MAX_PROCESSORS && CPU_ISSET_S(number, sizeof *mask, mask->sets);
}

/* A core is named by its first hardware thread. */
static int core_of(int number)
{
    char path[96], line[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
             number);
    FILE *file = fopen(path, "r");
    if (file == NULL)
        return number;
    int core = fgets(line, sizeof line, file) ? (int)strtol(line, NULL, 10) : number;
    fclose(file);
    return core;
}

static int compare_processors(const void *left, const void *right)
{
    const struct processor *a = left, *b = right;
    return a->core != b->core ? a->core - b->core : a->number - b->number;
}

/* Equal shares, so that the ranks can be compared. Returns false if there are too few. */
static bool narrow(struct mask *mask, int turn, int sharers)
{
    struct processor *processors = allocate(MAX_PROCESSORS, sizeof *processors);
    int count = 0;
    for (int number = 0; number < MAX_PROCESSORS; number++)
        if (has(mask, number))
            processors[count++] = (struct processor){number, core_of(number)};
    qsort(processors, (size_t)count, sizeof *processors, compare_processors);

    int share = count < sharers ? 1 : count / sharers;
    int first = turn * count / sharers;
    struct mask own = {0};
    for (int i = first; i < first + share && i < count; i++)
        CPU_SET_S(processors[i].number, sizeof own, own.sets);
    free(processors);
    if (sched_setaffinity(0, sizeof own, own.sets) != 0)
        return false;
    *mask = own;
    return count >= sharers;
}

static void describe_mask(const struct mask *mask, char *text, size_t size)
{
    char *list = NULL;
    for (int first = 0; first < MAX_PROCESSORS; first++) {
        if (!has(mask, first))
            continue;
        int last = first;
        while (has(mask, last + 1))
            last++;
        append_text(&list, "%s%d", list ? "," : "", first);
        if (last > first)
            append_text(&list, "-%d", last);
        first = last;
    }
    snprintf(text, size, "%s", list ? list : "");
    free(list);
}

struct placement take_place(void)
{
    struct allotment own = {0};
    gethostname(own.host, sizeof own.host - 1);
    sched_getaffinity(0, sizeof own.mask, own.mask.sets);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    snprintf(own.visible_gpus, sizeof own.visible_gpus, "%s", visible ? visible : "");

    struct placement placement = {0};
    int sharers = 0, turn = 0;
    struct allotment *all = cluster_gather(&own, sizeof own);
    for (int rank = 0; rank < cluster_size(); rank++) {
        if (strcmp(all[rank].host, own.host) != 0)
            continue;
        bool lower = rank < cluster_rank();
        bool same_mask = CPU_EQUAL_S(sizeof own.mask, all[rank].mask.sets, own.mask.sets);
        sharers += same_mask;
        turn += same_mask && lower;
        placement.gpu_turn += lower && strcmp(all[rank].visible_gpus, own.visible_gpus) == 0;
    }
    free(all);

    if (sharers > 1)
        placement.shares_processors = !narrow(&own.mask, turn, sharers);
    memcpy(placement.host, own.host, sizeof placement.host);
    describe_mask(&own.mask, placement.processors, sizeof placement.processors);
    return placement;
}
