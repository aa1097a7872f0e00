/* Which devices, precisions and thread counts are tried. */
#ifndef HMSX_BENCH_SETUPS_H
#define HMSX_BENCH_SETUPS_H

#include "engines/engine.h"

struct setups {
    int count;
    struct setup *at; /* For free(). */
};

/* Of a plugin's GPUs, a rank of a cluster takes only the one whose turn it is. */
struct setups choose_setups(const struct options *options, int gpu_turn);

bool device_is_gpu(const char *name);

/* A device's number for clients of hmsx's BEAGLE interface, or -1. */
int client_resource(const char *name);

#endif
