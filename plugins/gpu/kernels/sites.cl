/*
 * A thread's place in a walk, and the walk's end: from the terms that threads have added up to the
 * sites' values, and from those to the group's record.
 */

typedef struct place {
    struct task task;
    u32 position; /* Of its pattern in the group's block. */
    u32 part;     /* Which of the row's row_threads threads it is. */
    u32 slot;     /* Slots take the categories of a round's first step, then of its second... */
    u32 pattern;  /* Past the end of the partition, the last one. */
    bool present; /* Not past the end. */
} place;

FUNCTION struct task task_of_group(const context *self)
{
    GLOBAL const struct task *tasks =
        (GLOBAL const struct task *)(self->message + self->frame.tasks_at);
    u32 low = 0, high = self->frame.task_count;
    while (high - low > 1) {
        u32 middle = (low + high) / 2;
        if (tasks[middle].first_group <= group_index())
            low = middle;
        else
            high = middle;
    }
    return tasks[low];
}

FUNCTION place place_at(const context *self, u32 position, u32 part, u32 slot)
{
    place here;
    here.task = task_of_group(self);
    here.position = position;
    here.part = part;
    here.slot = slot;

    u32 index = (group_index() - here.task.first_group) * self->frame.block + position;
    here.present = index < here.task.pattern_count;
    here.pattern = here.task.first_position + min(index, here.task.pattern_count - 1);
    if (self->frame.flags & FRAME_UNSORTED)
        here.pattern = ((GLOBAL const u32 *)(self->store + self->frame.sorted_at))[here.pattern];
    return here;
}

/* The threads of a slot fetch its category of a matrix. A tip would need little of it. */
FUNCTION void fetch_matrix_early(const context *self, const place *here, u32 form, u32 matrix,
                                 u32 category)
{
    enum { MOST_BYTES = 64 << 10 };
    const u32 bytes = self->frame.states * self->frame.column_length * sizeof(real);
    if ((form & (FORM_MATRIX | FORM_STATES)) == FORM_MATRIX && bytes <= MOST_BYTES)
        fetch_together(self, matrix_of(self, matrix, category) + self->frame.woven_at, bytes,
                       here->position * self->frame.row_threads + here->part,
                       self->frame.block * self->frame.row_threads);
}

/* ---- Sums: each thread that can meet a term has its own, for each order ---- */

FUNCTION u32 sums_per_site(const context *self)
{
    return min(self->frame.slots, self->frame.categories) * self->frame.row_threads;
}

FUNCTION u32 own_sum(const context *self, const place *here)
{
    return here->slot * self->frame.row_threads + here->part;
}

FUNCTION SHARED scaled *sum_at(const context *self, u32 order, u32 index, u32 position)
{
    SHARED scaled *sums = (SHARED scaled *)(self->shared + self->frame.shared_sums_at);
    return sums + (order * sums_per_site(self) + index) * self->frame.block + position;
}

FUNCTION GLOBAL scaled *suspended_sum(const context *self, u32 order, u32 pattern)
{
    GLOBAL scaled *sums = (GLOBAL scaled *)(self->store + self->frame.sums_at);
    return sums + ((u64)order * self->frame.patterns + pattern);
}

FUNCTION void start_sums(const context *self, const place *here)
{
    const u32 index = own_sum(self, here);
    const bool resumes = (here->task.flags & TASK_RESUMES) && index == 0 && here->present;
    if (index < sums_per_site(self))
#pragma unroll 1
        for (u32 order = 0; order < here->task.orders; order++)
            *sum_at(self, order, index, here->position) =
                resumes ? *suspended_sum(self, order, here->pattern) : scaled_of(0, 0);
    if (index == 0 && here->task.orders > 0)
        fetch_early(self, self->store + self->frame.weights_at + here->pattern * sizeof(wide));
}

/* `value` is the thread's share of frequencies . row, and `exponent` that of the row. */
FUNCTION void add_term(const context *self, const place *here, struct step step, u32 category,
                       wide value, int exponent)
{
    scaled term = category_weight(self, step.second_matrix, category);
    term.value *= value;
    term.exponent +=
        (i64)exponent + (int)frequencies_of(self, step.second, category)[self->frame.states];
    SHARED scaled *sum = sum_at(self, step.destination, own_sum(self, here), here->position);
    *sum = scaled_sum(*sum, term);
}

/* In two passes, whose turns do not wait for each other as those of scaled_sum() would. */
FUNCTION scaled site_sum(const context *self, u32 order, u32 position)
{
    const u32 count = sums_per_site(self);
    const i64 lowest = -((i64)1 << 40);
    scaled total = scaled_of(0, lowest);
#pragma unroll 4
    for (u32 index = 0; index < count; index++) {
        const scaled term = *sum_at(self, order, index, position);
        total.exponent = max(total.exponent, term.value == 0 ? lowest : term.exponent);
    }
#pragma unroll 4
    for (u32 index = 0; index < count; index++) {
        const scaled term = *sum_at(self, order, index, position);
        total.value += times_power_of_two(term.value, term.exponent - total.exponent);
    }
    return total;
}

#if GPU_DOUBLES

FUNCTION double scaled_log(scaled number)
{
    /* A likelihood near 1 keeps its digits only if it is put together first. */
    if (number.exponent > -32 && number.exponent < 32)
        number = scaled_of(times_power_of_two(number.value, number.exponent), 0);
    return fma((double)number.exponent, 0.693147180559945309417, log(number.value));
}

/* log L, (log L)' = L' / L and (log L)'' = L'' / L - (L' / L)^2. Leaves them weighted. */
FUNCTION void finish_site(const context *self, const place *here)
{
    const double weight = here->present ? pattern_weight(self, here->pattern) : 0;
    const scaled likelihood = site_sum(self, 0, here->position);
    double value = scaled_log(likelihood);

#pragma unroll 1
    for (u32 order = 0; order < here->task.orders; order++) {
        if (order > 0) {
            double ratio = scaled_ratio(site_sum(self, order, here->position), likelihood);
            value = order == 1 ? ratio : fma(-value, value, ratio);
        }
        const u64 site = (u64)order * self->frame.patterns + here->pattern;
        if (here->present)
            ((GLOBAL double *)(self->store + self->frame.sites_at))[site] = value;
        if (here->present && (self->frame.flags & FRAME_MIRROR))
            ((GLOBAL double *)(self->results + self->frame.mirror_at))[site] = value;

        /* The pattern may be impossible, and 0 times infinity is NaN. */
        sum_at(self, order, 0, here->position)->value = weight != 0 ? weight * value : 0;
    }
}

FUNCTION double block_sum(const context *self, u32 order)
{
    double sum = 0;
#pragma unroll 8
    for (u32 position = 0; position < self->frame.block; position++)
        sum += sum_at(self, order, 0, position)->value;
    return sum;
}

#endif

/* The whole group calls this, after a barrier. */
FUNCTION void finish_sums(const context *self, const place *here)
{
    const bool leads_site = own_sum(self, here) == 0;
    const bool suspends = here->task.flags & TASK_SUSPENDS;
    if (suspends && leads_site && here->present)
#pragma unroll 1
        for (u32 order = 0; order < here->task.orders; order++)
            *suspended_sum(self, order, here->pattern) = site_sum(self, order, here->position);

#if GPU_DOUBLES
    const bool finishes = !suspends && here->task.orders > 0;
    if (finishes && leads_site)
        finish_site(self, here);
    group_barrier();
    if (finishes && thread_index() < 2 * here->task.orders) {
        const double sum = block_sum(self, thread_index() / 2);
        if (self->frame.flags & FRAME_MIRROR)
            fence_for_host();
        deliver(self, sum);
    }
#endif
}
