#include "message.h"

#include "transfers.h"

#include <math.h>
#include <string.h>

/* ---- Filling ---- */

bool message_has_room(const hmsx_state *state, capacity wanted)
{
    const capacity *used = &state->message.used, *most = &state->layout.message;
    return used->recipes + wanted.recipes <= most->recipes &&
           used->steps + wanted.steps <= most->steps && used->tasks + wanted.tasks <= most->tasks &&
           used->numbers + wanted.numbers <= most->numbers;
}

uint32_t message_add_numbers(hmsx_state *state, const double *values, size_t count)
{
    message *pending = &state->message;
    const uint32_t position = pending->used.numbers;
    memcpy(&pending->numbers[position], values, count * sizeof *values);
    pending->used.numbers += count;
    return position;
}

/* As a mantissa and an exponent, so that floats can hold it. */
static void add_scaled(hmsx_state *state, double value)
{
    int exponent;
    const double mantissa = frexp(value, &exponent);
    message_add_numbers(state, (const double[]){mantissa, exponent}, 2);
}

/* If the message lacks the vector, notes that it comes next. */
static bool is_new(const hmsx_state *state, posted_vector *vector)
{
    if (vector->serial == state->message.serial)
        return false;
    *vector = (posted_vector){state->message.serial, state->message.used.numbers};
    return true;
}

uint32_t message_add_rates(hmsx_state *state, const hmsx_models *models, int32_t slot)
{
    posted_vector *posted = &state->models[slot].rates;
    if (is_new(state, posted))
        message_add_numbers(state, models->category_rates[slot].values,
                            state->shape.category_count);
    return posted->position;
}

uint32_t message_add_weights(hmsx_state *state, const hmsx_models *models, int32_t slot)
{
    posted_vector *posted = &state->models[slot].weights;
    if (is_new(state, posted))
        for (int32_t c = 0; c < state->shape.category_count; c++)
            add_scaled(state, models->category_weights[slot].values[c]);
    return posted->position;
}

void message_clear(hmsx_state *state)
{
    message *pending = &state->message;
    pending->used = (capacity){0};
    pending->serial++;
    pending->group_count = 0;
    pending->has_series = pending->has_products = false;
    pending->walk_builds = pending->delivered = false;
}

/* ---- Sending ---- */

size_t message_measure(hmsx_state *state)
{
    const capacity *used = &state->message.used;
    struct frame *frame = &state->parameters.frame;
    frame->recipe_count = used->recipes;
    frame->step_count = used->steps;
    frame->task_count = used->tasks;
    frame->steps_at = used->recipes * sizeof(struct recipe);
    frame->tasks_at = frame->steps_at + used->steps * sizeof(struct step);
    frame->numbers_at = frame->tasks_at + used->tasks * sizeof(struct task);
    frame->message_bytes =
        round_up(frame->numbers_at + used->numbers * state->layout.wide_bytes, sizeof(u64));
    return frame->message_bytes;
}

void message_pack(const hmsx_state *state, char *target)
{
    const message *pending = &state->message;
    const struct frame *frame = &state->parameters.frame;
    memcpy(target, pending->recipes, frame->steps_at);
    memcpy(target + frame->steps_at, pending->steps, frame->tasks_at - frame->steps_at);
    memcpy(target + frame->tasks_at, pending->tasks, frame->numbers_at - frame->tasks_at);

    char *numbers = target + frame->numbers_at;
    if (state->layout.wide_bytes == sizeof(double))
        memcpy(numbers, pending->numbers, pending->used.numbers * sizeof(double));
    else
        for (uint32_t i = 0; i < pending->used.numbers; i++)
            put_number(numbers, sizeof(float), i, pending->numbers[i]);
}

static hmsx_status deliver(hmsx_state *state, uint32_t group_count)
{
    const layout *sizes = &state->layout;
    const size_t bytes = message_measure(state);
    state->message.delivered = true;
    if (bytes <= sizeof state->parameters.carried && group_count <= sizes->carrying_groups) {
        message_pack(state, (char *)state->parameters.carried);
        state->parameters.frame.carried_words = bytes / sizeof(u64);
        return HMSX_OK;
    }

    char *staged;
    TRY(transfer_stage(state, bytes, &staged));
    message_pack(state, staged);
    return device_upload(state->queue, state->memories[MEMORY_STORE], sizeof(struct gate), staged,
                         bytes);
}

launch plain_launch(const hmsx_state *state, kernel_name kernel, uint64_t group_count)
{
    const uint32_t threads = state->layout.plain_threads;
    return (launch){kernel, group_count, threads, threads * FACTOR_BYTES, 0};
}

hmsx_status bare_launch(hmsx_state *state, launch request)
{
    struct frame *frame = &state->parameters.frame;
    end_stay(state);
    frame->flags = state->layout.frame.flags | request.flags;
    frame->ticket = NEXT_TICKET(frame->ticket);
    if (request.kernel == KERNEL_STAY)
        __atomic_store_n(&mailbox_of(state)->call, (u64)frame->ticket << 32, __ATOMIC_RELEASE);
    device_launch call = {
        .kernel = state->kernels[request.kernel],
        .group_count = request.group_count,
        .group_size = request.group_size,
        .shared_bytes = sink_bytes(request.group_size) + request.shared_bytes,
        .parameters = &state->parameters,
        .parameter_bytes = sizeof state->parameters,
        .stays = request.kernel == KERNEL_STAY,
    };
    memcpy(call.memories, state->memories, sizeof call.memories);
    hmsx_status status = device_run(state->queue, &call);
    frame->carried_words = 0;
    return status;
}

hmsx_status message_launch(hmsx_state *state, launch request)
{
    if (!state->message.delivered)
        TRY(deliver(state, request.group_count));
    return bare_launch(state, request);
}
