/* The list of problems that every device is tried on. */
#ifndef HMSX_PRECISION_CASES_H
#define HMSX_PRECISION_CASES_H

#include "support/problems.h"

typedef enum length_kind {
    LENGTHS_USUAL,          /**< From 0.03 to 0.3. */
    LENGTHS_SHORT,          /**< From 1e-8 to 0.01. */
    LENGTHS_LONG,           /**< From 1 to 100. */
    LENGTHS_WIDE,           /**< From 1e-12 to 100, and some exactly 0 or 100. */
    LENGTHS_EQUAL,          /**< All the same, so that rounding errors do not cancel. */
    LENGTHS_POLYTOMIES,     /**< Most inner branches are 0. */
    LENGTHS_NEAR_POLYTOMIES /**< Most inner branches are 1e-8. */
} length_kind;

/** Bits of case_spec.traits. */
enum {
    NO_GRADIENTS = 1 << 0,
    DIFFERENCES = 1 << 1,      /**< The gradient is also held to finite differences. */
    MIXTURE = 1 << 2,          /**< Two components, and no pre-order pass. */
    BY_CATEGORY = 1 << 3,      /**< Categories take turns between two rate matrices. */
    FAR_RATES = 1 << 4,        /**< Category rates from 1e-6 to 20. */
    ZERO_RATE = 1 << 5,        /**< The first category is invariant. */
    FAR_COMPONENTS = 1 << 6,   /**< The second model is a thousand times slower. */
    TINY_FREQUENCIES = 1 << 7, /**< Root frequencies down to 1e-20, and one of 0. */
    TINY_WEIGHTS = 1 << 8,     /**< Category weights down to 1e-100, and one of 0. */
    SCALED_TIPS = 1 << 9,      /**< Rows of tip partials from 1e-250 to 1e250. */
    SCALED_MATRICES = 1 << 10, /**< Matrices that a client multiplied by 1e-6 to 1e6. */
    HALF_CONSERVED = 1 << 11,  /**< Slow categories lead on half the tree, fast ones after it. */
    RUNS_OF_STATES = 1 << 12   /**< Neighbouring tips share a state, in runs of up to 40. */
};

enum { CASE_NAME_SIZE = 80 };

typedef struct case_spec {
    char name[CASE_NAME_SIZE]; /**< "FAMILY/sSTATES-cCATEGORIES-tTIPS-pPATTERNS" */
    problem_spec problem;
    length_kind lengths;
    int32_t partitions; /**< 0 if the instance is never told of any. */
    unsigned traits;
} case_spec;

typedef struct case_list {
    case_spec *items; /**< For free(). */
    size_t count;
} case_list;

/** The thorough list starts with the quick one. Common shapes come first. */
case_list cases_list(bool thorough);

/** Names a case after its family and its sizes. */
case_spec case_named(const char *family, case_spec spec);

/** Drops the cases beyond the first `most` distinct pairs of state and category count. */
void cases_limit_shapes(case_list *list, size_t most);

/** Drops the cases whose name does not match a shell pattern. */
void cases_keep_matching(case_list *list, const char *pattern);

#endif
