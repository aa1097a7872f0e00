/* The layer that counts, records and verifies a client's calls, when the environment asks for it.
 */
#ifndef HMSX_BEAGLE_WATCH_H
#define HMSX_BEAGLE_WATCH_H

#include <stdatomic.h>

#include "common/system/system.h"
#include "libhmsx/beagle/recording/call.h"

/** Settled when the first instance is made. */
extern IN_THIS_LIBRARY atomic_bool is_watching;

static inline bool run_is_watched(void)
{
    return __builtin_expect(atomic_load_explicit(&is_watching, memory_order_relaxed), 0);
}

/** Makes the call, and returns its code. */
int watch_call(beagle_call *call);

/** Creates an instance, whether or not the run is watched, and returns its number or the error. */
int watch_creation(beagle_call *call, BeagleInstanceDetails *details);

/** BASTA's calls are counted and timed, but neither recorded nor verified. */
typedef enum basta_work { BASTA_UPDATE, BASTA_LIKELIHOOD, BASTA_GRADIENT } basta_work;

/** For a call that began at clock_seconds() `start`, and has unlocked its instance. */
void watch_basta(int instance, basta_work work, double start, int code);

#endif
