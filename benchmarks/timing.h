/* Times any repeatable piece of work. */
#ifndef HMSX_BENCH_TIMING_H
#define HMSX_BENCH_TIMING_H

/* `run` counts the calls, from 0. */
typedef void timed_work(void *context, long run);

/* Seconds since any start. It is read between batches only. */
typedef double timing_clock(void);

/* Seconds per run, over batches of runs. */
struct timing {
    double median, lower_quartile, upper_quartile;
    long run_count; /* Without the warm-up. */
};

/* Warms up, then times the work for about `seconds`, and for at least three batches. */
struct timing time_work(timed_work *work, void *context, double seconds, long least_batch,
                        timing_clock *clock);

/* Sorts the values. Of an even number, it gives the lower middle one. */
double lower_median(double *values, int count);

#endif
