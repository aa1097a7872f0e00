#include "stay.h"

#include "common/clock.h"
#include "plugins/gpu/transfers.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MOST_PLANS = 256,   /* Of one stay. Some calls of a driver wait for every kernel to end. */
    PAYING_PLANS = 4,   /* One that tires sooner was not worth it. */
    MOST_INSTANCES = 6, /* NVIDIA's driver has 8 channels, and streams that share one block. */
    WARY_CALLS = 2000,
    LONGEST_REST = 1 << 14
};

/* An answer takes 5 microseconds. After this many seconds, another program has had the card. */
#define LATE_ANSWER 50e-6

/* ---- Sharing the card within the process ---- */

static struct {
    atomic_uint instances, units;
} census[MOST_CARDS];

void stay_enrol(hmsx_state *state)
{
    const struct frame *frame = &state->layout.frame;
    state->stay.units =
        larger(1, smaller(pieces(frame->patterns, frame->block), state->limits.compute_units));
    census[state->shape.device].instances++;
    census[state->shape.device].units += state->stay.units;
}

void stay_withdraw(hmsx_state *state)
{
    if (state->stay.units == 0)
        return;
    census[state->shape.device].instances--;
    census[state->shape.device].units -= state->stay.units;
}

static bool leaves_room_for_others(const hmsx_state *state, uint32_t group_count)
{
    const uint32_t instances = census[state->shape.device].instances;
    const uint32_t units = census[state->shape.device].units;
    /* Partitions add groups that were not counted. */
    const uint32_t uncounted = group_count - smaller(group_count, state->stay.units);
    return instances == 1 || (instances <= MOST_INSTANCES &&
                              units + uncounted <= state->limits.compute_units * 3 / 4);
}

static uint32_t shared_bytes_of(const layout *sizes)
{
    return sizes->frame.shared_sums_at + SITE_ORDERS * sizes->sum_bytes;
}

/* Groups that wait would keep the rest from starting. */
static bool all_run_at_once(const hmsx_state *state, uint32_t group_count)
{
    /* OpenCL tells only what one group may have. No card that stays has less than this in all. */
    enum { LEAST_UNIT_BYTES = 100 << 10, DRIVERS_SHARED_BYTES = 1 << 10 };
    const uint64_t unit_bytes = larger(state->limits.shared_bytes, LEAST_UNIT_BYTES);
    const layout *sizes = &state->layout;
    const uint64_t sharing = pieces(group_count, larger(state->limits.compute_units, 1));
    const uint64_t shared = sink_bytes(sizes->walk_threads) + shared_bytes_of(sizes);
    return group_count <= sizes->busy_groups &&
           (sharing == 1 || sharing * (shared + DRIVERS_SHARED_BYTES) <= unit_bytes);
}

/* ---- Resting, where staying does not pay or is in the way ---- */

static void note_tiring(stay *self)
{
    self->latest_rest =
        self->plans >= PAYING_PLANS ? 0 : smaller(2 * self->latest_rest + 1, LONGEST_REST);
    self->rest = self->latest_rest;
}

static void note_answer(stay *self, double seconds)
{
    if (++self->plans == PAYING_PLANS)
        self->latest_rest = 0;
    if (seconds < LATE_ANSWER) {
        self->wariness -= self->wariness > 0;
        return;
    }
    if (self->wariness > 0)
        self->rest = LONGEST_REST;
    self->wariness = WARY_CALLS;
}

static bool is_welcome(hmsx_state *state, uint32_t group_count)
{
    if (state->layout.insists_on_staying)
        return true;
    if (state->stay.rest > 0) {
        state->stay.rest--;
        return false;
    }
    return all_run_at_once(state, group_count) && leaves_room_for_others(state, group_count);
}

/* ---- Calling ---- */

static size_t write_letter(hmsx_state *state, launch request)
{
    const struct frame *frame = &state->parameters.frame;
    const struct letterhead head = {
        .steps_at = frame->steps_at,
        .tasks_at = frame->tasks_at,
        .numbers_at = frame->numbers_at,
        .recipe_count = frame->recipe_count,
        .task_count = frame->task_count,
        .message_bytes = frame->message_bytes,
        .latest_eigen = frame->latest_eigen,
        .flags = state->layout.frame.flags | request.flags,
    };
    char *letter = (char *)mailbox_of(state)->letter;
    memcpy(letter, &head, sizeof head);
    message_pack(state, letter + sizeof head);
    return (sizeof head + frame->message_bytes) / sizeof(u64);
}

static hmsx_status call_walk(hmsx_state *state, launch request, bool *is_taken)
{
    struct mailbox *mailbox = mailbox_of(state);
    struct frame *frame = &state->parameters.frame;
    const u64 words = write_letter(state, request);
    frame->ticket = NEXT_TICKET(frame->ticket);
    __atomic_store_n(&mailbox->call, (u64)frame->ticket << 32 | words, __ATOMIC_RELEASE);

    const double start = clock_seconds();
    uint64_t answer;
    TRY(transfer_receive(state, &mailbox->answers[frame->ticket % 2], &answer));
    *is_taken = answer != 0;
    if (*is_taken)
        note_answer(&state->stay, clock_seconds() - start);
    else
        note_tiring(&state->stay);
    return HMSX_OK;
}

static bool can_call(hmsx_state *state, launch request)
{
    const stay *self = &state->stay;
    return self->is_on && self->plans < MOST_PLANS && request.group_count <= self->group_count &&
           sizeof(struct letterhead) + message_measure(state) <= MAIL_WORDS * sizeof(u64);
}

hmsx_status stay_launch(hmsx_state *state, launch request)
{
    /* Groups past a plan's last task have no patterns, so the widest plan's serve for all. */
    const uint32_t group_count = larger(state->stay.group_count, request.group_count);
    if (!state->layout.may_stay || !state->results_mapped || !state->message.walk_builds ||
        !is_welcome(state, group_count))
        return message_launch(state, request);

    if (can_call(state, request)) {
        bool is_taken;
        TRY(call_walk(state, request, &is_taken));
        if (is_taken)
            return HMSX_OK;
        if (!is_welcome(state, group_count))
            return message_launch(state, request);
    }

    request.kernel = KERNEL_STAY;
    request.group_count = state->stay.group_count = group_count;
    request.shared_bytes = shared_bytes_of(&state->layout);
    TRY(message_launch(state, request));
    state->stay.is_on = true;
    state->stay.plans = 0;
    return HMSX_OK;
}
