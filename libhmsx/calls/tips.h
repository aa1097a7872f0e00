/* Setting tips from states, and from sets of them. */
#ifndef HMSX_TIPS_H
#define HMSX_TIPS_H

#include "libhmsx/plan/instance.h"

/*
 * For an unknown state, plugins read one sum for all rows of a matrix. Where the rows' sums differ,
 * the tips that have such a state are held as partials instead, from this call on.
 */
hmsx_status spell_out_unknown_states(instance *self);

#endif
