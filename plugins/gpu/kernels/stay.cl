/*
 * A walk that stays on the device, and takes the next plan from the host's memory without a launch.
 *
 * The group that ends a plan last is the porter. It waits a short while for the host's call, and
 * copies the letter to the store. The others wait for a verdict: to run that plan, or to leave. Any
 * group that has waited too long may give the second, so none depends on another being scheduled.
 * Only the first verdict counts, and the porter tells it to the host.
 */
#if GPU_FAMILY == FAMILY_FOUR && GPU_DOUBLES

/* On a card these take about 0.3 ms and 5 ms. A CPU, which plays one in tests, looks far faster. */
enum { LOOKS_AT_HOST = HAS_PTX ? 1 << 8 : 1 << 20, LOOKS_AT_VERDICT = HAS_PTX ? 1 << 14 : 1 << 23 };

FUNCTION GLOBAL volatile struct gate *gate_of(const context *self)
{
    return (GLOBAL volatile struct gate *)self->store;
}

FUNCTION GLOBAL volatile struct mailbox *mailbox_of(const context *self)
{
    return (GLOBAL volatile struct mailbox *)self->results;
}

FUNCTION GLOBAL volatile u32 *verdict_of(const context *self, u32 ticket)
{
    return &gate_of(self)->verdicts[ticket % 2];
}

FUNCTION bool is_about(u32 verdict, u32 ticket)
{
    return (verdict & ~1u) == ticket << 1;
}

/* `seen` is what stood in its place. */
FUNCTION void give_verdict(const context *self, u32 ticket, u32 seen, bool runs)
{
    fence_for_groups();
    if (!is_about(seen, ticket))
        atomic_cmpxchg(verdict_of(self, ticket), seen, ticket << 1 | (runs ? 1 : 0));
}

FUNCTION bool await_verdict(const context *self, u32 ticket)
{
    u32 seen = load_from_groups(verdict_of(self, ticket));
#pragma unroll 1
    for (u32 looks = 0; !is_about(seen, ticket); looks++) {
        if (looks >= LOOKS_AT_VERDICT)
            give_verdict(self, ticket, seen, false);
        seen = load_from_groups(verdict_of(self, ticket));
    }
    return seen & 1;
}

FUNCTION bool arrives_last(const context *self)
{
    fence_for_groups();
    if (atomic_inc(&gate_of(self)->arrivals) + 1 < group_count())
        return false;
    gate_of(self)->arrivals = 0;
    fence_for_groups();
    return true;
}

/* Returns the words of the ticket's letter, or 0. Any other call sends the walk away. */
FUNCTION u32 await_call(const context *self, u32 ticket)
{
#pragma unroll 1
    for (u32 looks = 0; looks < LOOKS_AT_HOST; looks++) {
        const u64 call = load_from_host(&mailbox_of(self)->call);
        if (call >> 32 != self->frame.ticket)
            return call >> 32 == ticket ? (u32)call : 0;
    }
    return 0;
}

/* A load from the host takes a microsecond, so several are under way at once. */
FUNCTION void copy_letter(const context *self, u32 words)
{
    enum { BATCH = 4 };
    GLOBAL u64 *copy = (GLOBAL u64 *)&gate_of(self)->letterhead;
    for (u32 first = thread_index(); first < words; first += BATCH * thread_count()) {
        u64 batch[BATCH];
#pragma unroll
        for (u32 k = 0; k < BATCH; k++) {
            const u32 word = first + k * thread_count();
            batch[k] = word < words ? mailbox_of(self)->letter[word] : 0;
        }
#pragma unroll
        for (u32 k = 0; k < BATCH; k++) {
            const u32 word = first + k * thread_count();
            if (word < words)
                copy[word] = batch[k];
        }
    }
}

FUNCTION void open_letter(context *self, u32 ticket)
{
    GLOBAL const struct gate *gate = (GLOBAL const struct gate *)self->store;
    const struct letterhead head = gate->letterhead;
    self->message = (GLOBAL const char *)(gate + 1);
    self->frame.steps_at = head.steps_at;
    self->frame.tasks_at = head.tasks_at;
    self->frame.numbers_at = head.numbers_at;
    self->frame.recipe_count = head.recipe_count;
    self->frame.task_count = head.task_count;
    self->frame.message_bytes = head.message_bytes;
    self->frame.latest_eigen = head.latest_eigen;
    self->frame.flags = head.flags;
    self->frame.ticket = ticket;
}

/* Returns whether there is one. Thread 0 does the waiting, and tells the rest of its group. */
FUNCTION bool await_plan(context *self)
{
    SHARED u32 *words = (SHARED u32 *)self->shared, *runs = words + 1;
    const u32 ticket = NEXT_TICKET(self->frame.ticket);
    bool is_porter = false;
    u32 seen = 0;

    group_barrier();
    if (thread_index() == 0) {
        is_porter = arrives_last(self);
        seen = *verdict_of(self, ticket);
        *words = is_porter ? await_call(self, ticket) : 0;
    }
    group_barrier();
    copy_letter(self, *words);
    group_barrier();
    if (thread_index() == 0) {
        if (is_porter)
            give_verdict(self, ticket, seen, *words > 0);
        *runs = await_verdict(self, ticket) ? 1 : 0;
        if (is_porter)
            mailbox_of(self)->answers[ticket % 2] = (u64)ticket << 32 | *runs;
    }
    group_barrier();
    const bool goes_on = *runs != 0;
    if (goes_on)
        open_letter(self, ticket);
    group_barrier();
    return goes_on;
}

KERNEL(stay, WALK_BOUNDS)
{
    context self;
    OPEN_CONTEXT(&self);
    do
        walk_plan(&self);
    while (await_plan(&self));
}

#endif
