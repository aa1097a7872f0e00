#include "timing.h"

#include <stdlib.h>

enum { MIN_BATCHES = 3, PLANNED_BATCHES = 25, MAX_BATCHES = 101 };

static const double warm_up_share = 0.2;

struct runner {
    timed_work *work;
    void *context;
    timing_clock *clock;
    long next_run;
    double now;
};

/* Returns the seconds per run. */
static double run_batch(struct runner *runner, long size)
{
    double start = runner->now;
    for (long i = 0; i < size; i++)
        runner->work(runner->context, runner->next_run++);
    runner->now = runner->clock();
    return (runner->now - start) / (double)size;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double lower_median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[(count - 1) / 2];
}

struct timing time_work(timed_work *work, void *context, double seconds, long least_batch,
                        timing_clock *clock)
{
    struct runner runner = {work, context, clock, .now = clock()};
    double start = runner.now;
    do
        run_batch(&runner, runner.next_run / 2 + 1);
    while (runner.now - start < warm_up_share * seconds);

    long size = (long)(seconds / PLANNED_BATCHES * (double)runner.next_run / (runner.now - start));
    if (size < least_batch)
        size = least_batch;

    double batches[MAX_BATCHES];
    int count = 0;
    double end = runner.now + seconds;
    while (count < MIN_BATCHES || (count < MAX_BATCHES && runner.now < end))
        batches[count++] = run_batch(&runner, size);

    double median = lower_median(batches, count);
    return (struct timing){
        .median = median,
        .lower_quartile = batches[count / 4],
        .upper_quartile = batches[count - 1 - count / 4],
        .run_count = size * count,
    };
}
