#include "budget.h"
#include "common/system/system.h"
#include "numbers.h"

#include <pthread.h>
#include <stdlib.h>

static uint64_t quota;

static void read_quota(void)
{
    quota = system_processor_quota();
}

/* The main thread's mask, since a host may pin each of its workers to one processor. */
static uint64_t allowed_processors(void)
{
    processor_set allowed;
    system_get_processors(OF_THE_MAIN_THREAD, &allowed);
    return (uint64_t)count_processors(&allowed);
}

/* OMP_NUM_THREADS may list a count for each level of nesting; the first is the outermost. */
static uint64_t requested_threads(void)
{
    const char *text = getenv("OMP_NUM_THREADS");
    long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 ? (uint64_t)count : UINT64_MAX;
}

int32_t thread_budget(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    return (int32_t)smaller(allowed_processors(), smaller(quota, requested_threads()));
}
