#include "timing.h"

#include <stdlib.h>
#include <time.h>

enum { MAX_BATCHES = 101 };

static const double warm_up_share = 0.2;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Runs the work once, and again until the time is up. Returns the seconds per run. */
static double run_batch(timed_work *work, void *context, double seconds, long *next_run)
{
    long first_run = *next_run;
    double start = seconds_now();
    double elapsed;
    do {
        work(context, (*next_run)++);
        elapsed = seconds_now() - start;
    } while (elapsed < seconds);
    return elapsed / (double)(*next_run - first_run);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

struct timing time_work(timed_work *work, void *context, double seconds)
{
    long next_run = 0;
    run_batch(work, context, warm_up_share * seconds, &next_run);
    long warm_up_runs = next_run;

    double batches[MAX_BATCHES];
    size_t count = 0;
    double end = seconds_now() + seconds;
    do {
        batches[count++] = run_batch(work, context, seconds / MAX_BATCHES, &next_run);
    } while (count < MAX_BATCHES && seconds_now() < end);

    qsort(batches, count, sizeof batches[0], compare_doubles);
    return (struct timing){
        .median = (batches[(count - 1) / 2] + batches[count / 2]) / 2,
        .lower_quartile = batches[count / 4],
        .upper_quartile = batches[count - 1 - count / 4],
        .run_count = next_run - warm_up_runs,
    };
}
