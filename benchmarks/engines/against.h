/* The BEAGLE that --against names. */
#ifndef HMSX_BENCH_AGAINST_H
#define HMSX_BENCH_AGAINST_H

#include "tools/common/beagle_library.h"

extern struct beagle_library beagle;

/* Fills `beagle`, or fails. */
void against_load(const char *path);

/* BEAGLE's number for the counterpart of a device such as "cuda:1", or -1. */
int against_resource(const char *device);

#endif
