/* The command line. */
#ifndef HMSX_BENCH_OPTIONS_H
#define HMSX_BENCH_OPTIONS_H

#include "phylo/data/codons.h"
#include "phylo/model/spec.h"
#include "phylo/precision.h"

#include <hmsx/hmsx.h>

enum work { WORK_FULL, WORK_PARTIAL, WORK_GRADIENT, WORK_KINDS };
extern const char *const work_names[WORK_KINDS];

enum { MAX_CHOICES = 32 };

/* What was not given is NULL or 0, unless it has a default. */
struct options {
    const char *alignment_path, *tree_path, *model, *profiles_path, *replay_path;
    enum data_type type;
    struct genetic_code code;

    int taxon_count, site_count, state_count;
    double branch_length;
    bool random_tips;
    uint64_t seed;

    int device_count, thread_choice_count;
    const char *devices[MAX_CHOICES];
    int thread_choices[MAX_CHOICES];
    bool precisions[2]; /* By hmsx_precision. */
    bool works[WORK_KINDS];
    bool wander;
    const char *kernel, *against;
    double seconds;
    int checked_patterns;

    bool json, split, alone;
    double slow_factor;
};

/* Exits after --help, --version or a usage error. */
struct options parse_options(int argc, char **argv);

#endif
