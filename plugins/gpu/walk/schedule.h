/* Turning one partition's steps, and its likelihood, into the rounds of a task. */
#ifndef HMSX_GPU_SCHEDULE_H
#define HMSX_GPU_SCHEDULE_H

#include "plugins/gpu/state.h"

/* Call this for each new task: its tracks hold nothing yet. */
void schedule_start(hmsx_state *state);

/* Links the list of `steps` from `first` on, by next_steps, into nodes. Returns the room needed. */
capacity schedule_gather(hmsx_state *state, const hmsx_partials_step *steps, uint32_t first,
                         uint32_t *node_count);

/* Orders the nodes, and adds them to the message. */
void schedule_nodes(hmsx_state *state, uint32_t node_count);

enum { COMPONENT_STEPS = 2 * SITE_ORDERS }; /* The most that the next function adds. */

/* Adds a component's terms. `node_count` nodes came before them in the task. */
void schedule_component(hmsx_state *state, const hmsx_models *models,
                        const hmsx_component *component, uint32_t orders, uint32_t node_count);

/* Marks the paths of a task that has all its steps. */
void schedule_paths(hmsx_state *state, const struct task *task);

#endif
