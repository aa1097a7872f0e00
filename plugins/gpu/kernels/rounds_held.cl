/* Rounds in which each track holds its latest result in registers, for the next step on its path.
 */
#if GPU_FAMILY != FAMILY_GENERAL

enum { NO_TRACK = 1 << 16 };

typedef struct walker {
    place here;
    u32 track, category;
    u64 values_at, exponent_at; /* Of its row, in any buffer. */
    row held;
} walker;

FUNCTION void take_category(const context *self, walker *me, u32 category)
{
    me->category = category;
    me->values_at = values_at(self, category, me->here.pattern);
    me->exponent_at = exponent_at(self, category, me->here.pattern);
}

FUNCTION walker start_walker(const context *self)
{
    const u32 index = thread_index() / ROW_THREADS, slot = index / self->frame.block;
    walker me = {place_at(self, index % self->frame.block, part_of_thread(), slot)};
    me.track = slot / self->frame.categories;
    take_category(self, &me, slot % self->frame.categories);
    return me;
}

/* With more categories than slots, there is one track, and it takes all steps again for the next.
 */
FUNCTION bool take_next_categories(const context *self, walker *me)
{
    if (GPU_FAMILY == FAMILY_FOUR)
        return false;
    const u32 first = me->category - me->category % self->frame.slots + self->frame.slots;
    if (first >= self->frame.categories)
        return false;
    const u32 category = first + me->here.slot;
    me->track = category < self->frame.categories ? 0 : NO_TRACK;
    take_category(self, me, min(category, self->frame.categories - 1));
    return true;
}

FUNCTION GLOBAL real *own_entry(const walker *me, GLOBAL char *buffer, u32 k)
{
    return (GLOBAL real *)(buffer + me->values_at) + thread_offset(k) * STRIP +
           entry_offset(k) * STRIP;
}

FUNCTION GLOBAL int *own_exponent(const walker *me, GLOBAL char *buffer)
{
    return (GLOBAL int *)(buffer + me->exponent_at);
}

FUNCTION GLOBAL const u16 *own_state(const walker *me, GLOBAL char *states)
{
    return (GLOBAL const u16 *)states + me->here.pattern;
}

/* ---- Fetching early ---- */

/* A stream has threads enough to wait for rows, and too many rows for the cache. */
FUNCTION void prefetch_operand(const context *self, const walker *me, u32 form, u32 index,
                               u32 matrix)
{
    GLOBAL char *start = operand_start(self, form, index);
    if (form & FORM_STATES) {
        prefetch_into_unit(self->sink, own_state(me, start));
    } else if ((form & FORM_OLD) && !self->streams) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            prefetch_into_unit(self->sink, own_entry(me, start, k));
        prefetch_into_unit(self->sink, own_exponent(me, start));
    }
    if (GPU_FAMILY != FAMILY_FOUR)
        fetch_matrix_early(self, &me->here, form, matrix, me->category);
}

FUNCTION void prefetch_step(const context *self, const walker *me, struct step step)
{
    prefetch_operand(self, me, step.first_form, step.first, step.first_matrix);
    prefetch_operand(self, me, step.second_form, step.second, step.second_matrix);
    if (step.action == STEP_TERM)
        fetch_early(self, frequencies_of(self, step.second, me->category) +
                              min(me->here.position * TILE, self->frame.states));
}

/*
 * The tracks from `first_track` on share the steps out; the last goes first, since it has the least
 * else to do. What is fetched for a row of four states serves its neighbours, so they share too.
 */
FUNCTION void prefetch_steps(const context *self, const walker *me, SHARED const struct step *steps,
                             u32 first, u32 end, u32 first_track)
{
    const u32 sharers = GPU_FAMILY != FAMILY_FOUR ? 1 : self->streams ? 16 : 4;
    const u32 tracks = self->frame.tracks;
    if (me->track < first_track || me->track >= tracks)
        return;
#pragma unroll 1
    for (u32 k = first + (tracks - 1 - me->track) * sharers + me->here.position % sharers; k < end;
         k += (tracks - first_track) * sharers)
        prefetch_step(self, me, steps[k]);
}

/* Returns how many of a chunk's steps it has started to fetch for. */
FUNCTION u32 prefetch_chunk(const context *self, const walker *me, SHARED const struct step *steps,
                            u32 count)
{
    /* Once many loads are under way, a thread waits to start more. That is for idle tracks. */
    enum { EAGER_STEPS = 6 };
    const bool ends_in_path =
        count > EAGER_STEPS && self->frame.tracks > 1 && is_on_path(self, &steps[EAGER_STEPS]);
    const u32 end = GPU_FAMILY != FAMILY_FOUR ? steps[0].width : ends_in_path ? EAGER_STEPS : count;
    if (GPU_FAMILY != FAMILY_TENSOR_20)
        prefetch_steps(self, me, steps, 0, min(end, count), 0);
    return end;
}

/* The round from `first` to `next` is about to run. Returns `fetched`, moved on. */
FUNCTION u32 prefetch_ahead(const context *self, const walker *me, SHARED const struct step *steps,
                            u32 first, u32 next, u32 count, u32 fetched)
{
    const bool is_path = is_on_path(self, &steps[first]);
    const u32 busy = is_path ? 1 : next - first, idle = self->frame.tracks - busy;
    if (GPU_FAMILY == FAMILY_FOUR) {
        if (!is_path || fetched == count)
            return fetched;
        prefetch_steps(self, me, steps, fetched, count, busy);
        return count;
    }

    /* With 20 states, a busy track loses more by it than it gains. */
    if (next >= count || (GPU_FAMILY == FAMILY_TENSOR_20 && idle == 0))
        return fetched;
    const u32 end = min(next + steps[next].width, count);
    prefetch_steps(self, me, steps, next, end, idle > 0 ? busy : 0);
    return end;
}

/* ---- Operands ---- */

FUNCTION void fetch_row(const walker *me, u32 form, GLOBAL char *start, row *operand)
{
    if (form & FORM_STATES) {
        operand->state = *own_state(me, start);
        operand->exponent = 0;
        return;
    }
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        operand->at[k] = *own_entry(me, start, k);
    operand->exponent = *own_exponent(me, start);
}

FUNCTION wide frequency(const context *self, const walker *me, u32 slot, u32 k)
{
    return is_state(self, k)
               ? (frequencies_of(self, slot, me->category) + thread_offset(k))[entry_offset(k)]
               : 0;
}

FUNCTION void apply_matrix(const context *self, u32 form, matrix_handle matrix, row *operand)
{
    if ((form & (FORM_MATRIX | FORM_STATES)) == FORM_MATRIX) {
        multiply(operand, matrix, false);
    } else if (form & FORM_MATRIX) {
        take_column(operand, matrix);
    } else if (form & FORM_STATES) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand->at[k] =
                is_state(self, k) ? indicator(self, operand->state, state_of_entry(k)) : 0;
    }
}

/* ---- Steps. These leave a result in me->held, and return its exponent. ---- */

FUNCTION i64 join_operands(const context *self, walker *me, struct step step, u32 index)
{
    /* Both loads start before either is used. */
    row *first = &me->held, second;
    fetch_row(me, step.second_form, find_links(self, step, index).second, &second);
    if (!(step.first_form & FORM_HELD))
        fetch_row(me, step.first_form, find_links(self, step, index).first, first);

    apply_matrix(self, step.first_form,
                 find_matrix(self, 2 * index, step.first_matrix, me->category), first);
    apply_matrix(self, step.second_form,
                 find_matrix(self, 2 * index + 1, step.second_matrix, me->category), &second);
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        first->at[k] *= second.at[k];
    return (i64)first->exponent + second.exponent;
}

FUNCTION i64 take_lone_operand(const context *self, walker *me, struct step step, u32 index)
{
    row *first = &me->held;
    if (step.first_form & FORM_FREQUENCIES) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            first->at[k] = (real)frequency(self, me, step.first, k);
        return (int)frequencies_of(self, step.first, me->category)[self->frame.states];
    }

    if (!(step.first_form & FORM_HELD))
        fetch_row(me, step.first_form, find_links(self, step, index).first, first);
    matrix_handle matrix = find_matrix(self, 2 * index, step.first_matrix, me->category);
    apply_matrix(self, step.first_form & FORM_STATES, matrix, first);
    if (step.first_form & FORM_TRANSPOSED) {
        multiply(first, matrix, true);
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++) /* The column of row sums has come along. */
            first->at[k] = is_state(self, k) ? first->at[k] : 0;
    }
    return first->exponent;
}

FUNCTION void keep_result(const context *self, walker *me, struct step step, u32 index,
                          i64 exponent)
{
    u32 magnitude = 0;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        magnitude = max(magnitude, magnitude_of(me->held.at[k]));
    const rescaling scale = rescale(largest_in_row(magnitude), exponent);
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        me->held.at[k] *= scale.factor;
    me->held.exponent = scale.exponent;

    if ((step.action & ~STEP_ON_PATH) != STEP_STORE || !me->here.present)
        return;
    GLOBAL char *destination = find_links(self, step, index).destination;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        *own_entry(me, destination, k) = me->held.at[k];
    if (part_of_thread() == 0)
        *own_exponent(me, destination) = scale.exponent;
}

FUNCTION void run_step(const context *self, walker *me, struct step step, u32 index)
{
    const i64 exponent = step.second_form & FORM_ABSENT ? take_lone_operand(self, me, step, index)
                                                        : join_operands(self, me, step, index);
    if (step.action != STEP_TERM) {
        keep_result(self, me, step, index, exponent);
        return;
    }

    wide value = 0;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        value = fma(frequency(self, me, step.second, k), (wide)me->held.at[k], value);
    add_term(self, &me->here, step, me->category, value, (int)exponent);
}

/* The tests that a path's steps have in common would take as long as the rest. */
FUNCTION void run_path_step(const context *self, walker *me, struct step step, u32 index)
{
    GLOBAL char *start = find_links(self, step, index).second;
    matrix_handle own = find_matrix(self, 2 * index, step.first_matrix, me->category);
    matrix_handle other = find_matrix(self, 2 * index + 1, step.second_matrix, me->category);
    row side;
    if (step.second_form & FORM_STATES) {
        fetch_row(me, FORM_STATES, start, &side);
        multiply(&me->held, own, false);
        take_column(&side, other);
    } else {
        fetch_row(me, 0, start, &side);
        multiply(&me->held, own, false);
        multiply(&side, other, false);
    }
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        me->held.at[k] *= side.at[k];
    keep_result(self, me, step, index, (i64)me->held.exponent + side.exponent);
}

/*
 * Most of an update is one path to the root, where a step's delay is all that counts. So no barrier
 * stands between its steps.
 */
FUNCTION void run_own_steps(const context *self, walker *me, SHARED const struct step *steps,
                            u32 first, u32 width)
{
    /* A tensor instruction needs the whole warp, also the threads past the last pattern. */
    const bool works = me->here.present || GPU_FAMILY != FAMILY_FOUR;
    if (!is_on_path(self, &steps[first])) {
        if (works && me->track < width)
            run_step(self, me, steps[first + me->track], first + me->track);
    } else if (works && me->track == 0) {
#pragma unroll 1
        for (u32 index = first; index < first + width; index++)
            run_path_step(self, me, steps[index], index);
    }
}

/* PoCL 5 crashes if those branches stand in one function with the barrier. */
FUNCTION void run_round(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                        u32 width)
{
    run_own_steps(self, me, steps, first, width);
    if (!self->streams)
        group_barrier();
}

#endif
