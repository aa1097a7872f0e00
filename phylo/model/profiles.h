/* Mixtures of profiles: sets of frequencies that share all else of a model, as in C60. */
#ifndef HMSX_PHYLO_MODEL_PROFILES_H
#define HMSX_PHYLO_MODEL_PROFILES_H

#include "phylo/error.h"

#include <hmsx/hmsx.h>

enum { MAX_PROFILES = HMSX_MAX_CATEGORIES, MAX_PROFILE_STATES = 64 };

struct profile {
    char name[64];
    double weight; /* All add up to 1. */
    double frequencies[MAX_PROFILE_STATES];
};

struct profiles {
    struct profile *items; /* For free(). */
    int count;
};

/* docs/bench.md gives the two formats. */
MUST_CHECK bool read_profiles(const char *path, int state_count, struct profiles *profiles,
                              struct phylo_error *error);

#endif
