/*
 * The steps recorded since the last plan.
 *
 * Whatever a queued step reads or writes is stamped with the plan's number. To write something that
 * bears the stamp, the queue is run first; that changes the number, which clears every stamp.
 */
#ifndef HMSX_QUEUE_H
#define HMSX_QUEUE_H

#include "instance.h"

hmsx_status queue_open(instance *self);
void queue_close(instance *self);

/* Leaves a plan without queries. Zeroing all of it would take a string instruction's start-up. */
static inline void start_plan(hmsx_plan *plan)
{
    plan->likelihoods = NULL;
    plan->likelihood_count = 0;
    plan->derivatives = NULL;
    plan->cross_products = NULL;
    plan->adjoints = NULL;
}

/* Runs the queue with the queries in `plan`, whose other fields it fills. A failure taints. */
hmsx_status queue_run(instance *self, hmsx_plan *plan);

/* Runs the queue, if it has steps. This and all that follow may be called in any float mode. */
hmsx_status queue_flush(instance *self);

/*
 * The same, on the way to other work. That work must go on after a failure, or a caller that
 * ignores statuses would compute with old inputs; the taint reports the failure. So only
 * HMSX_ERROR_DEVICE comes back, here and from the functions below.
 */
hmsx_status queue_drain(instance *self);

/* Grows a full list, or failing that runs the queue. */
hmsx_status queue_make_room(instance *self, step_list *list, size_t step_size);

/* Runs the queue if a step in it uses the item. */
static inline hmsx_status queue_settle(instance *self, const record *item)
{
    return item->mark == self->queue.plan ? queue_drain(self) : HMSX_OK;
}

static inline hmsx_status queue_settle_buffer(instance *self, int32_t buffer)
{
    for (int32_t partition = 0; partition < self->partition_count; partition++)
        TRY(queue_settle(self, buffer_record(self, buffer, partition)));
    return HMSX_OK;
}

/* Readies `list` for a step that writes `output`. Read the inputs' taints only after this. */
static inline hmsx_status queue_prepare(instance *self, step_list *list, size_t step_size,
                                        const record *output)
{
    TRY(queue_settle(self, output));
    return list->count == list->capacity ? queue_make_room(self, list, step_size) : HMSX_OK;
}

#endif
