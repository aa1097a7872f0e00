/*
 * Keeps the host's signal handlers from a driver. PoCL and LLVM put in their own as they start and
 * as they compile, after which Java's 7 / 0 gives 7.
 */
#ifndef HMSX_DRIVER_SIGNALS_H
#define HMSX_DRIVER_SIGNALS_H

#include <signal.h>

/* What belongs to the calling thread. */
typedef struct signal_guard {
    sigset_t mask;
    stack_t stack;
} signal_guard;

/* A pair around driver calls; any number of threads may be inside one. It takes 100 system calls.
 */
void signals_save(signal_guard *guard);
void signals_restore(const signal_guard *guard);

#endif
