/*
 * A plugin that passes its work to the reference plugin, notes what it is asked, and fails on
 * demand. Its devices: 0 is slow and has threads and two kernels, 1 cannot be used, 2 is quick, and
 * 3 is used only on request.
 */
#ifndef HMSX_TESTS_SPY_H
#define HMSX_TESTS_SPY_H

#include <hmsx/plugin.h>
#include <stdbool.h>

/* Exported as hmsx_spy. */
typedef struct spy_log {
    const hmsx_host *host;
    _Atomic int listings, creations, live_states, plans;
    _Atomic size_t matrix_steps, partials_steps; /* In the latest plan. */
    _Atomic uint64_t eigen_version;              /* Of slot 0, in the latest plan. */
    _Atomic int thread_limit, rounding;

    /* Set by tests. The three statuses each serve once. */
    _Atomic hmsx_status next_run, next_access, next_create;
    uint64_t least_memory;
    unsigned slow_microseconds; /* Added to each plan on device 0. */
    bool no_driver;
    bool no_kernels; /* Device 0 lists none. */
    void (*during_run)(void);
} spy_log;

#endif
