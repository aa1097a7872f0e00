#include "taint.h"

#include <inttypes.h>

#define BAD_NUMBER "NaN or infinity"

/* The words before and after the index. */
static const char *const phrases[][2] = {
    [TAINT_LIKELIHOOD_RESULT] = {"a site's likelihood in partition",
                                 "is negative, or it or a derivative overflowed"},
    [TAINT_DERIVATIVE_RESULT] = {"a derivative at buffer",
                                 "overflowed, or a site's likelihood is 0 there"},
    [TAINT_PARTIALS_RESULT] = {"the partials computed into buffer", "overflowed"},
    [TAINT_MATRIX_RESULT] = {"the values computed into matrix", "overflowed"},
    [TAINT_EDGE_LENGTH] = {"the length of edge", "is negative, " BAD_NUMBER},
    [TAINT_NAN_LENGTH] = {"the length for matrix", "is NaN"},
    [TAINT_INFINITE_LENGTH] = {"the length for matrix", "is infinite"},
    [TAINT_NEGATIVE_LENGTH] = {"the length for matrix", "is negative"},
    [TAINT_BAD_MATRIX] = {"the values given for matrix", "hold " BAD_NUMBER},
    [TAINT_BAD_PARTIALS] = {"the partials given for buffer", "hold " BAD_NUMBER},
    [TAINT_BAD_PATTERN_WEIGHT] = {"the weight of pattern", "is " BAD_NUMBER},
    [TAINT_BAD_RATES] = {"category rates", "hold a negative number, " BAD_NUMBER},
    [TAINT_BAD_WEIGHTS] = {"category weights", "hold " BAD_NUMBER},
    [TAINT_BAD_FREQUENCIES] = {"frequencies", "hold " BAD_NUMBER},
    [TAINT_BAD_EIGEN] = {"eigen system", "holds " BAD_NUMBER},
    [TAINT_BAD_RATE_MATRIX] = {"rate matrix",
                               "holds a negative rate off its diagonal, " BAD_NUMBER},
    [TAINT_UNSET_SITES] = {"partition", "has no evaluation that gave these site values"},
    [TAINT_UNSET_BUFFER] = {"buffer", "was never set or computed"},
    [TAINT_UNSET_MATRIX] = {"matrix", "was never set or computed"},
    [TAINT_UNSET_TIP] = {"tip", "was never set"},
    [TAINT_UNSET_WEIGHTS] = {"category weights", "were never set"},
    [TAINT_UNSET_FREQUENCIES] = {"frequencies", "were never set"},
    [TAINT_UNSET_EIGEN] = {"eigen system", "was never set"},
};

hmsx_status explain_taint(taint cause, const char *failure)
{
    taint_kind kind = (taint_kind)((cause & ~TAINT_BIT) >> 32);
    int32_t index = INT32_MAX - (int32_t)(uint32_t)cause;
    if (kind == TAINT_FAILURE)
        return FAIL((hmsx_status)-index, "work that this result needs failed: %s", failure);
    set_message("%s %" PRId32 " %s", phrases[kind][0], index, phrases[kind][1]);
    return kind >= TAINT_UNSET_SITES ? HMSX_ERROR_UNSET : HMSX_ERROR_NOT_FINITE;
}
