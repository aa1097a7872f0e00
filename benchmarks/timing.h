/* Times any repeatable piece of work. */
#ifndef HMSX_BENCH_TIMING_H
#define HMSX_BENCH_TIMING_H

/* `run` counts the calls, from 0. */
typedef void timed_work(void *context, long run);

/* Seconds per run, over batches of runs. */
struct timing {
    double median, lower_quartile, upper_quartile;
    long run_count; /* Without the warm-up. */
};

/* Warms up, then times the work for about `seconds`, or for one run if that takes longer. */
struct timing time_work(timed_work *work, void *context, double seconds);

#endif
