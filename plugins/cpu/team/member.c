#include "member.h"

#include "task_mode.h"

#include <sched.h>

/* Long enough to bridge a sampler's gap between two evaluations. */
#define LEAST_SPIN_TIME (80 * MICROSECOND)
#define MOST_SPIN_TIME (2 * MILLISECOND)
/* A waiting caller spins until the first of these, yields until the second, and then sleeps. */
#define CALLER_SPIN_TIME (20 * MICROSECOND)
#define CALLER_YIELD_TIME (300 * MICROSECOND)
/* A yield that takes this long has let another thread run. */
#define SLOW_YIELD_TIME (50 * MICROSECOND)

enum { POLLS_PER_CLOCK_READING = 16 };

enum mailbox_state {
    IDLE,    /* The caller owns the mailbox. */
    OFFERED, /* Whoever changes this state first owns it. */
    WORKING, /* The member owns it. */
    AWAITED  /* The same, and the caller sleeps on the state. */
};

/* Bits of a bell. A member that has both is waiting for someone to ring it. */
enum { ASLEEP = 1, CALLED = 2 };

struct mailbox {
    TEAM_CACHE_ALIGNED atomic_uint state;
    int seat;
    struct job job; /* A copy, so that one cache line brings all that a member needs. */
    bool was_preempted;
    /* On a line that a spinning member leaves in the caller's cache. */
    TEAM_CACHE_ALIGNED atomic_uint bell;
};

static struct mailbox mailboxes[TEAM_MAX_MEMBERS];

static unsigned state_of(struct mailbox *box)
{
    return atomic_load_explicit(&box->state, memory_order_acquire);
}

static bool change_state(struct mailbox *box, unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong(&box->state, &from, to);
}

/* Returns false if the state is still `state` at the deadline. */
static bool spin_while(struct mailbox *box, unsigned state, nanoseconds deadline)
{
    do {
        for (int poll = 0; poll < POLLS_PER_CLOCK_READING; poll++) {
            if (state_of(box) != state)
                return true;
            spin_pause();
        }
    } while (clock_now() < deadline);
    return false;
}

static void ring_if_called(struct mailbox *box)
{
    unsigned waiting = ASLEEP | CALLED;
    if (atomic_load(&box->bell) == waiting &&
        atomic_compare_exchange_strong(&box->bell, &waiting, 0))
        system_wake_all(&box->bell);
}

/* ---- The member's side ---- */

static void sleep_until_called(struct mailbox *box, int member_count)
{
    /* Both sides modify the bell, so the caller sees ASLEEP or else the member sees the offer. */
    atomic_exchange(&box->bell, ASLEEP);
    if (state_of(box) != OFFERED)
        system_sleep_on(&box->bell, ASLEEP);
    atomic_exchange(&box->bell, 0);

    /* A caller pays for one system call; those who wake share the rest. */
    for (int other = 0; other < member_count; other++)
        ring_if_called(&mailboxes[other]);
}

static bool preempted_since_last_asked(long *preemption_count)
{
    const long before = *preemption_count;
    *preemption_count = system_preemptions();
    return *preemption_count != before;
}

/*
 * The other seats of a job may take as long again as a member's own, and waking it would cost more
 * than many tasks do. So the time that it works is added to the time that it may spin.
 */
static nanoseconds spin_time_after(nanoseconds left, nanoseconds worked)
{
    const nanoseconds earned = (left > 0 ? left : 0) + worked;
    return earned < MOST_SPIN_TIME ? earned : MOST_SPIN_TIME;
}

_Noreturn void team_member_serve(int member, int member_count)
{
    struct mailbox *box = &mailboxes[member];
    long preemption_count = 0;
    (void)task_mode_enter();

    sleep_until_called(box, member_count);
    for (nanoseconds spin_end = 0;;) {
        const nanoseconds least_end = clock_now() + LEAST_SPIN_TIME;
        if (!spin_while(box, IDLE, spin_end > least_end ? spin_end : least_end)) {
            sleep_until_called(box, member_count);
        } else if (change_state(box, OFFERED, WORKING)) {
            const nanoseconds start = clock_now();
            struct job job = box->job;
            job_work(&job, box->seat);
            if (!change_state(box, WORKING, IDLE)) {
                box->was_preempted = preempted_since_last_asked(&preemption_count);
                atomic_store(&box->state, IDLE);
                system_wake_all(&box->state);
            }
            const nanoseconds end = clock_now();
            spin_end = end + spin_time_after(spin_end - start, end - start);
        }
    }
}

/* ---- The caller's side ---- */

bool team_members_offer(const int *members, const struct job *job)
{
    /* Plain stores, so that the cache misses overlap. */
    for (int seat = 1; seat < job->seat_count; seat++) {
        struct mailbox *box = &mailboxes[members[seat - 1]];
        box->job = *job;
        box->seat = seat;
        atomic_store_explicit(&box->state, OFFERED, memory_order_release);
    }

    struct mailbox *sleeper = NULL;
    for (int seat = 1; seat < job->seat_count; seat++) {
        struct mailbox *box = &mailboxes[members[seat - 1]];
        if ((atomic_fetch_or(&box->bell, CALLED) & ASLEEP) && sleeper == NULL)
            sleeper = box;
    }
    if (sleeper != NULL)
        ring_if_called(sleeper);
    return sleeper != NULL;
}

bool team_member_withdraw(int member, nanoseconds deadline)
{
    struct mailbox *box = &mailboxes[member];
    return !spin_while(box, OFFERED, deadline) && change_state(box, OFFERED, IDLE);
}

bool team_member_await(int member, nanoseconds since)
{
    struct mailbox *box = &mailboxes[member];
    if (spin_while(box, WORKING, since + CALLER_SPIN_TIME))
        return false;

    bool lost_core = false;
    nanoseconds now = clock_now();
    while (state_of(box) == WORKING && now < since + CALLER_YIELD_TIME) {
        nanoseconds before = now;
        sched_yield();
        now = clock_now();
        lost_core |= now - before > SLOW_YIELD_TIME;
    }

    if (!change_state(box, WORKING, AWAITED))
        return lost_core;
    while (state_of(box) == AWAITED)
        system_sleep_on(&box->state, AWAITED);
    return lost_core || box->was_preempted;
}
