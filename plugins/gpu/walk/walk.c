#include "walk.h"

#include "plugins/gpu/matrices/matrices.h"
#include "plugins/gpu/message.h"
#include "schedule.h"
#include "sites.h"
#include "stay.h"

/* ---- Messages ---- */

static hmsx_status send_tasks(hmsx_state *state, const hmsx_models *models)
{
    const layout *sizes = &state->layout;
    const message *pending = &state->message;
    if (pending->used.tasks == 0)
        return matrices_flush(state);

    uint32_t orders = 0;
    for (uint32_t k = 0; k < pending->used.tasks; k++)
        orders = larger(orders, pending->tasks[k].orders);

    if (!pending->walk_builds)
        TRY(matrices_build(state));
    const launch request = {
        .kernel = KERNEL_WALK,
        .group_count = pending->group_count,
        .group_size = sizes->walk_threads,
        .shared_bytes = sizes->frame.shared_sums_at + orders * sizes->sum_bytes,
        .flags = (pending->walk_builds ? FRAME_BUILDS : 0) | (orders > 0 ? sites_flags(state) : 0),
    };
    /* A huge mixture's first messages have orders, but give no result. */
    const bool is_awaited =
        orders > 0 && !(pending->tasks[pending->used.tasks - 1].flags & TASK_SUSPENDS);
    TRY(is_awaited ? stay_launch(state, request) : message_launch(state, request));
    if (orders > 0)
        TRY(sites_collect(state, models, orders));
    message_clear(state);
    return HMSX_OK;
}

static struct task *open_task(hmsx_state *state, const partition *owner)
{
    message *pending = &state->message;
    pending->answers[pending->used.tasks] = NULL;
    struct task *task = &pending->tasks[pending->used.tasks++];
    *task = (struct task){
        .first_group = pending->group_count,
        .first_position = owner->first_position,
        .pattern_count = owner->pattern_count,
        .first_step = pending->used.steps,
    };
    pending->group_count += pieces(owner->pattern_count, state->layout.frame.block);
    schedule_start(state);
    return task;
}

static void close_task(hmsx_state *state, struct task *task, bool suspends)
{
    task->step_count = state->message.used.steps - task->first_step;
    schedule_paths(state, task);
    task->flags |= suspends ? TASK_SUSPENDS : 0;
}

/* ---- Partitions ---- */

/* Ends the open task with its partition's query. A huge mixture goes on in further messages. */
static hmsx_status add_query(hmsx_state *state, const hmsx_models *models, const partition *owner,
                             struct task *task, uint32_t node_count)
{
    const hmsx_likelihood_query *query = owner->query;
    const capacity needed = {.steps = COMPONENT_STEPS, .numbers = 2 * state->shape.category_count};
    const uint32_t orders = query->order + 1;
    task->orders = orders;

    for (size_t k = 0; k < query->component_count; k++) {
        if (!message_has_room(state, needed)) {
            close_task(state, task, true);
            TRY(send_tasks(state, models));
            task = open_task(state, owner);
            task->orders = orders;
            task->flags = TASK_RESUMES;
            node_count = 0;
        }
        schedule_component(state, models, &query->components[k], orders, node_count);
    }
    close_task(state, task, state->layout.basic);
    state->message.answers[task - state->message.tasks] = query->result;
    return HMSX_OK;
}

static hmsx_status add_partition(hmsx_state *state, const hmsx_models *models,
                                 const hmsx_partials_step *steps, const partition *owner)
{
    if (owner->pattern_count == 0) {
        if (owner->query != NULL)
            *owner->query->result = (hmsx_result){0};
        return HMSX_OK;
    }

    uint32_t node_count;
    if (!message_has_room(state, schedule_gather(state, steps, owner->first_step, &node_count)))
        TRY(send_tasks(state, models));
    struct task *task = open_task(state, owner);
    schedule_nodes(state, node_count);
    if (owner->query != NULL)
        return add_query(state, models, owner, task, node_count);
    close_task(state, task, false);
    return HMSX_OK;
}

/* Puts a partition on the list that starts at *head, unless it is there. */
static partition *enlist(hmsx_state *state, uint32_t index, uint32_t *head)
{
    partition *owner = &state->partitions[index];
    if (!owner->listed) {
        owner->listed = true;
        owner->first_step = NO_INDEX;
        owner->query = NULL;
        owner->next = *head;
        *head = index;
    }
    return owner;
}

static hmsx_status walk_slice(hmsx_state *state, const hmsx_plan *slice)
{
    uint32_t head = NO_INDEX;
    for (uint32_t k = slice->partials_count; k-- > 0;) {
        partition *owner = enlist(state, slice->partials[k].partition, &head);
        state->scheduler.next_steps[k] = owner->first_step;
        owner->first_step = k;
    }
    for (size_t k = 0; k < slice->likelihood_count; k++)
        enlist(state, slice->likelihoods[k].partition, &head)->query = &slice->likelihoods[k];

    state->message.walk_builds = matrices_suit_walk(state);
    for (uint32_t index = head; index != NO_INDEX; index = state->partitions[index].next) {
        state->partitions[index].listed = false;
        TRY(add_partition(state, slice->models, slice->partials, &state->partitions[index]));
    }
    return send_tasks(state, slice->models);
}

hmsx_status walk_run(hmsx_state *state, const hmsx_plan *plan)
{
    hmsx_plan slice = *plan;
    for (size_t left = plan->partials_count;; slice.partials += slice.partials_count) {
        slice.partials_count = smaller(left, state->scheduler.slice);
        left -= slice.partials_count;
        slice.likelihood_count = left == 0 ? plan->likelihood_count : 0;
        TRY(walk_slice(state, &slice));
        if (left == 0)
            return HMSX_OK;
    }
}
