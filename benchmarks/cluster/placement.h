/* Keeps the ranks of one host off each other's cores and GPUs. */
#ifndef HMSX_BENCH_PLACEMENT_H
#define HMSX_BENCH_PLACEMENT_H

#include <stdbool.h>

struct placement {
    char host[256];
    char processors[128]; /* Such as "0-7,16-23". */
    bool shares_processors;
    int gpu_turn; /* How many lower ranks of the host see the same GPUs. */
};

/* Narrows this process's affinity, so it must precede any instance. Every rank calls it. */
struct placement take_place(void);

#endif
