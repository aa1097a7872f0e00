/* Why a matrix, a model slot or a partition of a buffer has no usable value. */
#ifndef HMSX_TAINT_H
#define HMSX_TAINT_H

#include "libhmsx/process/errors.h"

/* Of two causes, the later kind is reported. Each kind's index is that of the input it names. */
typedef enum taint_kind {
    TAINT_NONE,

    /* HMSX_ERROR_NOT_FINITE */
    TAINT_LIKELIHOOD_RESULT, /* Index: a partition. */
    TAINT_DERIVATIVE_RESULT, /* Index: a post-order buffer. */
    TAINT_PARTIALS_RESULT,
    TAINT_MATRIX_RESULT,
    TAINT_EDGE_LENGTH,
    TAINT_NAN_LENGTH,
    TAINT_INFINITE_LENGTH,
    TAINT_NEGATIVE_LENGTH,
    TAINT_BAD_MATRIX,
    TAINT_BAD_PARTIALS,
    TAINT_BAD_PATTERN_WEIGHT,
    TAINT_BAD_RATES,
    TAINT_BAD_WEIGHTS,
    TAINT_BAD_FREQUENCIES,
    TAINT_BAD_EIGEN,
    TAINT_BAD_RATE_MATRIX,

    /* HMSX_ERROR_UNSET */
    TAINT_UNSET_SITES, /* Index: a partition. */
    TAINT_UNSET_BUFFER,
    TAINT_UNSET_MATRIX,
    TAINT_UNSET_TIP,
    TAINT_UNSET_WEIGHTS,
    TAINT_UNSET_FREQUENCIES,
    TAINT_UNSET_EIGEN,

    TAINT_FAILURE /* Index: the negated status of the plan or setter that failed. */
} taint_kind;

/* A top bit, a kind and an index, so that the cause to report is the larger. 0 is a usable value.
 */
typedef uint64_t taint;

#define TAINT_BIT (UINT64_C(1) << 63)

static inline bool is_taint(uint64_t word)
{
    return word & TAINT_BIT;
}

static inline taint make_taint(taint_kind kind, int32_t index)
{
    /* The lowest index wins a tie. */
    return TAINT_BIT | (uint64_t)kind << 32 | (uint32_t)(INT32_MAX - index);
}

static inline taint worse(taint a, taint b)
{
    return a > b ? a : b;
}

/* Sets the message that names the cause. `failure` is that of the instance's latest failure. */
COLD hmsx_status explain_taint(taint cause, const char *failure);

#endif
