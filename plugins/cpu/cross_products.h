/* The table of cross products for gradients by the entries of a rate matrix. */
#ifndef HMSX_CPU_CROSS_PRODUCTS_H
#define HMSX_CPU_CROSS_PRODUCTS_H

#include "state.h"

/* Answers the plan's query, once its steps have run. False if out of memory. */
bool run_cross_products(hmsx_state *state, const hmsx_plan *plan, int thread_count);

#endif
