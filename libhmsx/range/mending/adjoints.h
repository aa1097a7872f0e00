/* Computes the adjoints again that a plugin may have got wrong, or that it does not know. */
#ifndef HMSX_RANGE_ADJOINTS_H
#define HMSX_RANGE_ADJOINTS_H

#include "libhmsx/range/state.h"

/* After the plugin has run the plan, which has such a query. */
hmsx_status mend_adjoints(guard *self, const hmsx_plan *plan);

#endif
