/* The command line. */
#ifndef HMSX_BENCH_OPTIONS_H
#define HMSX_BENCH_OPTIONS_H

#include <hmsx/hmsx.h>

/* Where and how a likelihood is computed. */
struct setup {
    const char *device; /* NULL for the library's default. */
    hmsx_precision precision;
    int thread_limit; /* 0 for the library's default. */
};

struct options {
    int taxon_count, site_count, state_count;
    uint64_t seed;
    struct setup setup;
};

/* Exits after --help, --version or a usage error. */
struct options parse_options(int argc, char **argv);

#endif
