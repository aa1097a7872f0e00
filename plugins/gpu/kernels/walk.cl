/*
 * The walk: a group takes a block of one partition's patterns through all of a task's steps, and
 * then to the likelihood. Patterns are independent, so no group waits for another.
 */

FUNCTION void prefetch_operand(const context *self, const place *here, u32 form, u32 index,
                               u32 matrix, u32 category)
{
    if (form & FORM_STATES) {
        fetch_early(state_of(self, index, here->pattern));
    } else if (form & FORM_OLD) {
        GLOBAL const real *values = values_of(self, index, category, here->pattern);
        for (u64 i = here->part; i < self->frame.states; i += self->frame.row_threads)
            fetch_early(values + i * self->frame.pattern_stride);
        fetch_early(exponent_of(self, index, category, here->pattern));
    }

#if GPU_FAMILY != FAMILY_FOUR
    /* The groups share this out, since it only has to reach the cache that they all use. */
    const u64 row = (u64)group_index() * self->frame.block + here->position;
    const u64 entry = (row * self->frame.row_threads + here->part) * TILE;
    if ((form & FORM_MATRIX) && entry < self->frame.column_count * self->frame.column_length)
        fetch_early(matrix_of(self, matrix, category) + entry);
#endif
}

/* Starts the slow loads of a whole chunk at once, so that its steps do not wait in turn. */
FUNCTION void prefetch_chunk(const context *self, const place *here,
                             SHARED const struct step *steps, u32 count)
{
    const u32 categories = self->frame.categories;
    if (!HAS_PTX || !(self->frame.flags & FRAME_PREFETCH) || here->slot >= self->frame.slots)
        return;
    for (u32 unit = here->slot; unit < count * categories; unit += self->frame.slots) {
        const struct step step = steps[unit / categories];
        const u32 category = unit % categories;
        prefetch_operand(self, here, step.first_form, step.first, step.first_matrix, category);
        prefetch_operand(self, here, step.second_form, step.second, step.second_matrix, category);
    }
}

KERNEL(walk, MOST_WALK_THREADS)
{
    const context self = OPEN_CONTEXT();
    walker me = start_walker(&self);
    const struct task task = me.here.task;
    SHARED struct step *steps = (SHARED struct step *)self.shared;
    start_sums(&self, &me.here);

    for (u32 done = 0; done < task.step_count;) {
        const u32 count = min(self.frame.chunk, task.step_count - done);
        for (u32 k = thread_index(); k < count; k += thread_count())
            steps[k] = steps_of(&self)[task.first_step + done + k];
        group_barrier();
        prefetch_chunk(&self, &me.here, steps, count);
        prepare_chunk(&self, steps, count);
        group_barrier();

        /* A round that the chunk's end cuts is left for the next chunk. */
        u32 next = 0;
        while (next < count && next + steps[next].width <= count) {
            const u32 width = steps[next].width;
            run_round(&self, &me, steps, next, width);
            next += width;
        }
        done += next;
        group_barrier();
    }
    finish_sums(&self, &me.here);

#if GPU_FAMILY == FAMILY_FOUR
    /* For later plans. It comes last because the host is not waiting for it. */
    if (self.frame.flags & FRAME_BUILDS)
        store_recipes(&self, false);
#endif
}
