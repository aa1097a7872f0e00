/*
 * A launch is a third of a short evaluation. So a walk may stay on the card for a moment, and take
 * the next plan from mapped memory (kernels/stay.cl). This side decides when that harms nobody.
 */
#ifndef HMSX_GPU_STAY_H
#define HMSX_GPU_STAY_H

#include "plugins/gpu/message.h"

/* Every instance is counted, since it may need room beside another's walk. */
void stay_enrol(hmsx_state *state);
void stay_withdraw(hmsx_state *state);

/* As message_launch, for a walk whose results the host will wait for. */
hmsx_status stay_launch(hmsx_state *state, launch request);

#endif
