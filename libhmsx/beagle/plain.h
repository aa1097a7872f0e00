/* BEAGLE's functions as the front serves them, with nothing watching. entry.c exports them. */
#ifndef HMSX_BEAGLE_PLAIN_H
#define HMSX_BEAGLE_PLAIN_H

#include "recording/call.h"

#define DECLARE_PLAIN(number, name) __typeof__(beagle##name) plain_beagle##name;
BEAGLE_CALLS(DECLARE_PLAIN)

/** As beagleCreateInstance(), with flags as wide as Java's. A long on Windows has 32 bits. */
typedef int instance_creator(int tipCount, int partialsBufferCount, int compactBufferCount,
                             int stateCount, int patternCount, int eigenCount, int matrixCount,
                             int categoryCount, int scaleBufferCount, int *resources,
                             int resourceCount, int64_t preferred, int64_t required,
                             BeagleInstanceDetails *details);
instance_creator plain_beagleCreateInstance;

/** The same, in a run that may be watched. */
instance_creator front_create_instance;

/** Within one of them, the name by which the client knows it. */
#define FRONT_CALL_NAME (&__func__[sizeof "plain_" - 1])

#endif
