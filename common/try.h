/* Passing a failure on to the caller. */
#ifndef HMSX_COMMON_TRY_H
#define HMSX_COMMON_TRY_H

#include <hmsx/hmsx.h>

/* Returns the status from the calling function, unless it is HMSX_OK. */
#define TRY(expression)                                                                            \
    do {                                                                                           \
        hmsx_status tried = (expression);                                                          \
        if (__builtin_expect(tried != HMSX_OK, 0))                                                 \
            return tried;                                                                          \
    } while (0)

#endif
