#include "placement.h"

#include "benchmarks/failure.h"
#include "cluster.h"
#include "common/system/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the launcher gave a rank. */
struct allotment {
    char host[256], visible_gpus[256];
    processor_set mask;
};

struct processor {
    int number, core;
};

static int compare_processors(const void *left, const void *right)
{
    const struct processor *a = left, *b = right;
    return a->core != b->core ? a->core - b->core : a->number - b->number;
}

/* Equal shares, so that the ranks can be compared. Returns false if there are too few. */
static bool narrow(processor_set *mask, int turn, int sharers)
{
    struct processor *processors = allocate(MOST_PROCESSORS, sizeof *processors);
    int count = 0;
    for (int number = 0; number < MOST_PROCESSORS; number++)
        if (has_processor(mask, number))
            processors[count++] = (struct processor){number, system_core_of(number)};
    qsort(processors, (size_t)count, sizeof *processors, compare_processors);

    int share = count < sharers ? 1 : count / sharers;
    int first = turn * count / sharers;
    processor_set own = {0};
    for (int i = first; i < first + share && i < count; i++)
        add_processor(&own, processors[i].number);
    free(processors);
    if (!system_set_processors(&own))
        return false;
    *mask = own;
    return count >= sharers;
}

static void describe_mask(const processor_set *mask, char *text, size_t size)
{
    char *list = NULL;
    for (int first = 0; first < MOST_PROCESSORS; first++) {
        if (!has_processor(mask, first))
            continue;
        int last = first;
        while (has_processor(mask, last + 1))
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
    system_host_name(own.host, sizeof own.host);
    system_get_processors(OF_THIS_THREAD, &own.mask);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    snprintf(own.visible_gpus, sizeof own.visible_gpus, "%s", visible ? visible : "");

    struct placement placement = {0};
    int sharers = 0, turn = 0;
    struct allotment *all = cluster_gather(&own, sizeof own);
    for (int rank = 0; rank < cluster_size(); rank++) {
        if (strcmp(all[rank].host, own.host) != 0)
            continue;
        bool lower = rank < cluster_rank();
        bool same_mask = memcmp(&all[rank].mask, &own.mask, sizeof own.mask) == 0;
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
