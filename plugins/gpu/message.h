/* Filling a message, and launching kernels on it. Callers check for room before they add. */
#ifndef HMSX_GPU_MESSAGE_H
#define HMSX_GPU_MESSAGE_H

#include "state.h"

bool message_has_room(const hmsx_state *state, capacity wanted);

static inline struct step *message_add_step(hmsx_state *state)
{
    return &state->message.steps[state->message.used.steps++];
}

/* These return a position among the numbers. A model's vector is added only once to a message. */
uint32_t message_add_numbers(hmsx_state *state, const double *values, size_t count);
uint32_t message_add_rates(hmsx_state *state, const hmsx_models *models, int32_t slot);
uint32_t message_add_weights(hmsx_state *state, const hmsx_models *models, int32_t slot);

/* The index of the message's recipe for a matrix, or NO_INDEX. */
static inline uint32_t message_find_recipe(const hmsx_state *state, uint32_t matrix)
{
    const message *pending = &state->message;
    const uint32_t index = state->matrix_recipes[matrix];
    return index < pending->used.recipes && pending->recipes[index].matrix == matrix ? index
                                                                                     : NO_INDEX;
}

/* Enters the message's sections in the frame, and returns its length. Packing comes after it. */
size_t message_measure(hmsx_state *state);
void message_pack(const hmsx_state *state, char *target);

typedef struct launch {
    kernel_name kernel;
    uint32_t group_count, group_size, shared_bytes;
    uint32_t flags; /* FRAME_ bits, besides the layout's own. */
} launch;

/* For any kernel but the walk. */
launch plain_launch(const hmsx_state *state, kernel_name kernel, uint64_t group_count);

/* For a kernel that reads no message. */
hmsx_status bare_launch(hmsx_state *state, launch request);

/* The first launch takes the message to the device. More may follow, until it is cleared. */
hmsx_status message_launch(hmsx_state *state, launch request);
void message_clear(hmsx_state *state);

#endif
