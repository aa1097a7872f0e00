/* Rounds in which each track holds its latest result in registers, for the next step on its path.
 */
#if GPU_FAMILY != FAMILY_GENERAL

enum { NO_TRACK = 1 << 16 };

typedef struct walker {
    place here;
    u32 track, category;
    u64 values_at, exponent_at; /* Of its row, in any buffer. */
    GLOBAL const u16 *state;    /* Of its pattern at tip 0. */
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
    me.state = state_of(self, 0, me.here.pattern);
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

FUNCTION GLOBAL real *own_entry(const context *self, const walker *me, u32 buffer, u32 k)
{
    return (GLOBAL real *)(buffer_at(self, buffer) + me->values_at) + thread_offset(k) * STRIP +
           entry_offset(k) * STRIP;
}

FUNCTION GLOBAL int *own_exponent(const context *self, const walker *me, u32 buffer)
{
    return (GLOBAL int *)(buffer_at(self, buffer) + me->exponent_at);
}

FUNCTION GLOBAL const u16 *own_state(const context *self, const walker *me, u32 tip)
{
    return me->state + (u64)tip * self->frame.patterns;
}

/* ---- Fetching early ---- */

FUNCTION void prefetch_operand(const context *self, const walker *me, u32 form, u32 index,
                               u32 matrix)
{
    if (form & FORM_STATES) {
        fetch_early(self, own_state(self, me, index));
    } else if (form & FORM_OLD) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            fetch_early(self, own_entry(self, me, index, k));
        fetch_early(self, own_exponent(self, me, index));
    }
    if (GPU_FAMILY != FAMILY_FOUR)
        fetch_matrix_early(self, &me->here, form, matrix, me->category);
}

/* For the steps from `first` to `end`, each track in turn. */
FUNCTION void prefetch_steps(const context *self, const walker *me, SHARED const struct step *steps,
                             u32 first, u32 end)
{
#pragma unroll 1
    for (u32 k = first + me->track; k < end; k += self->frame.tracks) {
        const struct step step = steps[k];
        prefetch_operand(self, me, step.first_form, step.first, step.first_matrix);
        prefetch_operand(self, me, step.second_form, step.second, step.second_matrix);
        if (step.action == STEP_TERM)
            fetch_early(self, frequencies_of(self, step.second) +
                                  min(me->here.position * TILE, self->frame.states));
    }
}

/* ---- Operands ---- */

FUNCTION void fetch_row(const context *self, const walker *me, u32 form, u32 index, row *operand)
{
    if (form & FORM_STATES) {
        operand->state = *own_state(self, me, index);
        operand->exponent = 0;
        return;
    }
    if (GPU_FAMILY != FAMILY_FOUR && (form & FORM_ABSENT)) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand->at[k] = 1;
        operand->exponent = 0;
        return;
    }
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        operand->at[k] = *own_entry(self, me, index, k);
    operand->exponent = *own_exponent(self, me, index);
}

FUNCTION wide frequency(const context *self, u32 slot, u32 k)
{
    return is_state(self, k) ? (frequencies_of(self, slot) + thread_offset(k))[entry_offset(k)] : 0;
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
    fetch_row(self, me, step.second_form, step.second, &second);
    if (!(step.first_form & FORM_HELD))
        fetch_row(self, me, step.first_form, step.first, first);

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
            first->at[k] = (real)frequency(self, step.first, k);
        return (int)frequencies_of(self, step.first)[self->frame.states];
    }

    if (!(step.first_form & FORM_HELD))
        fetch_row(self, me, step.first_form, step.first, first);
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

FUNCTION void keep_result(const context *self, walker *me, struct step step, i64 exponent)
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
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        *own_entry(self, me, step.destination, k) = me->held.at[k];
    if (part_of_thread() == 0)
        *own_exponent(self, me, step.destination) = scale.exponent;
}

FUNCTION void run_step(const context *self, walker *me, struct step step, u32 index)
{
    /* A lone product shares the code of a join, which is long on tensor cores. */
    const bool is_product = (step.first_form & (FORM_MATRIX | FORM_TRANSPOSED)) == FORM_MATRIX;
    const i64 exponent = is_product || !(step.second_form & FORM_ABSENT)
                             ? join_operands(self, me, step, index)
                             : take_lone_operand(self, me, step, index);
    if (step.action != STEP_TERM) {
        keep_result(self, me, step, exponent);
        return;
    }

    wide value = 0;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        value = fma(frequency(self, step.second, k), (wide)me->held.at[k], value);
    add_term(self, &me->here, step, me->category, value, (int)exponent);
}

/*
 * Most of an update is one path to the root, where a step's delay is all that counts. So nothing is
 * tested that its steps have in common, and no barrier stands between them.
 */
FUNCTION void run_path(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                       u32 end)
{
    row side;
#pragma unroll 1
    for (u32 index = first; index < end; index++) {
        const struct step step = steps[index];
        fetch_row(self, me, step.second_form, step.second, &side);
        multiply(&me->held, find_matrix(self, 2 * index, step.first_matrix, me->category), false);
        apply_matrix(self, FORM_MATRIX | step.second_form,
                     find_matrix(self, 2 * index + 1, step.second_matrix, me->category), &side);
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            me->held.at[k] *= side.at[k];
        keep_result(self, me, step, (i64)me->held.exponent + side.exponent);
    }
}

/* A tensor instruction needs the whole warp, also the threads past the last pattern. */
FUNCTION void run_round(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                        u32 width)
{
    const bool works = me->here.present || GPU_FAMILY != FAMILY_FOUR;
    if (is_on_path(self, &steps[first])) {
        if (works && me->track == 0)
            run_path(self, me, steps, first, first + width);
    } else if (works && me->track < width) {
        run_step(self, me, steps[first + me->track], first + me->track);
    }
    if (!self->streams)
        group_barrier();
}

#endif
