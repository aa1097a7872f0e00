/* Seeded problems for whole-tree calls: any tree, sets at the tips, and a Q for each category. */
#ifndef HMSX_PRECISION_STUDY_H
#define HMSX_PRECISION_STUDY_H

#include "phylo/problem/backends.h"

typedef enum rates_kind {
    RATES_DENSE,
    RATES_EQUAL,     /* As Jukes and Cantor's, with one eigenvalue many times. */
    RATES_STEPWISE,  /* Only to the next states. */
    RATES_DEFECTIVE, /* One way, at one rate, so that there is no eigen system. */
    RATES_LEAKING    /* The rows' sums are not 0. */
} rates_kind;

typedef struct study_spec {
    int32_t tips, states, patterns, categories;
    rates_kind kind;
    int32_t most_children; /* Default 2. */
    double length;         /* Branches are up to twice this. Default 0.15. */
    bool is_mixture;
    bool has_invariant_sites, has_idle_category; /* A rate of 0; a weight of 0. */
} study_spec;

typedef struct study {
    study_spec spec;
    size_t node_count, model_count;
    int32_t *parents; /* Each node comes before its parent. */
    double *lengths;
    double *q, *frequencies; /* For each model. */
    double *rates, *weights, *pattern_weights;
    uint64_t *sets; /* [tip][pattern] */
} study;

study study_draw(study_spec spec, uint64_t seed);
void study_free(study *self);

/* The instance is 0 only if it could not be created. */
hmsx_status study_load(const study *self, const backend *target, hmsx_instance *instance);
hmsx_status study_set_models(const study *self, hmsx_instance instance);

/* Zeroed room for all derivatives; in a mixture, by each category's model. */
hmsx_gradients gradients_create(const study *self);
void gradients_free(hmsx_gradients *found);

#endif
