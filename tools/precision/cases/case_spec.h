/* What a case is made of: its sizes, and the ways in which it is hard. */
#ifndef HMSX_PRECISION_CASE_SPEC_H
#define HMSX_PRECISION_CASE_SPEC_H

#include "phylo/problem/problems.h"
#include "processes.h"
#include "tools/precision/trees/study.h"

typedef enum length_kind {
    LENGTHS_USUAL,           /**< From 0.03 to 0.3. */
    LENGTHS_SHORT,           /**< From 1e-8 to 0.01. */
    LENGTHS_LONG,            /**< From 1 to 100. */
    LENGTHS_WIDE,            /**< From 1e-12 to 100, and some exactly 0 or 100. */
    LENGTHS_EQUAL,           /**< All the same, so that rounding errors do not cancel. */
    LENGTHS_POLYTOMIES,      /**< Most inner branches are 0. */
    LENGTHS_NEAR_POLYTOMIES, /**< Most inner branches are 1e-8. */
    LENGTHS_STAR,            /**< Near 0.001 at the tips, and 0 elsewhere. */
    LENGTHS_ENDLESS          /**< From 1e12 to 1e20. */
} length_kind;

/** Bits of case_spec.traits. "Tiny" is the case's own case_spec.tiny. */
enum {
    NO_GRADIENTS = 1 << 0,
    DIFFERENCES = 1 << 1, /**< The gradient is also held to finite differences. */
    MIXTURE = 1 << 2,     /**< Two components, and no pre-order pass. */
    BY_CATEGORY = 1 << 3, /**< Categories take turns between two rate matrices. */

    FAR_RATES = 1 << 4,      /**< Category rates from 1e-6 to 20. */
    FAST_RATES = 1 << 5,     /**< From 3 up, so that even a constant site is unlikely. */
    ZERO_RATE = 1 << 6,      /**< The first category is invariant. */
    TINY_RATE = 1 << 7,      /**< Its rate is tiny. */
    GAMMA_RATES = 1 << 8,    /**< As under a small shape: from tiny, through 1e-19, to 4. */
    FAR_COMPONENTS = 1 << 9, /**< The second model is a thousand times slower. */

    TINY_FREQUENCIES = 1 << 10,     /**< Root frequencies down to tiny, and one of 0. */
    TINY_WEIGHTS = 1 << 11,         /**< Category weights down to 1e-100, and one of 0. */
    TINY_PATTERN_WEIGHTS = 1 << 12, /**< All are multiplied by tiny. */

    HALF_CONSERVED = 1 << 13,  /**< Slow categories lead on half the tree, fast ones after it. */
    RUNS_OF_STATES = 1 << 14,  /**< Neighbouring tips share a state, in runs of up to 40. */
    NEARLY_CONSTANT = 1 << 15, /**< None, one, two or three tips differ from the rest. */
    OUTVOTED = 1 << 16,        /**< The first tips agree on a state, and more on another. */
    GRADED_TIPS = 1 << 17,     /**< Tip partials allow for errors of sequencing. */
    SCALED_TIPS = 1 << 18,     /**< Rows of tip partials from 1e-250 to 1e250. */

    SCALED_MATRICES = 1 << 19, /**< A client multiplied each matrix by 1e-6 to 1e6. */
    TINY_MATRICES = 1 << 20,   /**< Or by anything from tiny to 1. */
    TINY_ENTRIES = 1 << 21     /**< Or each probability by a factor of its own. */
};

typedef enum case_subject {
    SUBJECT_PASSES,     /**< Matrices, pruning and branch derivatives, call by call. */
    SUBJECT_TREE_CALLS, /**< Rate matrices, gradients by the model and posteriors. */
    SUBJECT_BASTA       /**< The states are demes. */
} case_subject;

enum { CASE_NAME_SIZE = 80 };

typedef struct case_spec {
    char name[CASE_NAME_SIZE]; /**< "FAMILY/sSTATES-cCATEGORIES-tTIPS-pPATTERNS" */
    problem_spec problem;
    length_kind lengths;
    int32_t partitions; /**< 0 if the instance is never told of any. */
    unsigned traits;
    process_kind process;
    double tiny;
    int32_t factors; /**< Unless 0, the first tip's matrix is a shrinking product of so many. */
    case_subject subject;
    study_spec study; /**< For SUBJECT_TREE_CALLS, which has only its sizes in `problem`. */
} case_spec;

/** So that a case is the same whichever others run with it. */
static inline uint64_t case_seed(const case_spec *self, uint64_t seed)
{
    for (const char *letter = self->name; *letter != '\0'; letter++)
        seed = rng_bits(&(rng){seed + (unsigned char)*letter});
    return seed;
}

#endif
