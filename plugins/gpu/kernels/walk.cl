/*
 * The walk: a group takes a block of one partition's patterns through all of a task's steps, and
 * then to the likelihood. Patterns are independent, so no group waits for another.
 */

/* Much of the start of a walk is loads that depend on each other, and all from these few places. */
FUNCTION void prefetch_message(const context *self)
{
    enum { MOST_BYTES = 8 << 10 };
    fetch_together(self, self->message, min(self->frame.message_bytes, (u32)MOST_BYTES),
                   thread_index(), thread_count());
#if GPU_DOUBLES
    if (self->frame.flags & FRAME_BUILDS)
        fetch_together(self, slot_at(self, self->frame.latest_eigen), self->frame.eigen_bytes,
                       thread_index(), thread_count());
#endif
}

/* The steps of the round at `first`, or 0 if the chunk's end cuts it. A path may end anywhere. */
FUNCTION u32 round_width(const context *self, SHARED const struct step *steps, u32 first, u32 count)
{
    const u32 width = steps[first].width, left = count - first;
    return width <= left ? width : is_on_path(self, &steps[first]) ? left : 0;
}

/* Returns how many steps it ran: a round that the chunk's end cuts is left for the next chunk. */
FUNCTION u32 run_chunk(const context *self, walker *me, GLOBAL const struct step *source, u32 count)
{
    SHARED struct step *steps = (SHARED struct step *)self->shared;
    for (u32 k = thread_index(); k < count; k += thread_count())
        steps[k] = source[k];
    group_barrier();

    stage_steps(self, steps, count);
    u32 fetched = HAS_PTX ? prefetch_chunk(self, me, steps, count) : 0;
    if (GPU_FAMILY == FAMILY_FOUR)
        group_barrier();

    u32 next = 0;
    for (u32 width; next < count && (width = round_width(self, steps, next, count)) > 0;
         next += width) {
        if (HAS_PTX)
            fetched = prefetch_ahead(self, me, steps, next, next + width, count, fetched);
        run_round(self, me, steps, next, width);
    }
    group_barrier();
    return next;
}

FUNCTION void run_task(const context *self)
{
    walker me = start_walker(self);
    const struct task task = me.here.task;
    start_sums(self, &me.here);
    do {
        for (u32 done = 0; done < task.step_count;)
            done += run_chunk(self, &me, steps_of(self) + task.first_step + done,
                              min(self->frame.chunk, task.step_count - done));
    } while (take_next_categories(self, &me));
    finish_sums(self, &me.here);
}

FUNCTION void walk_plan(const context *self)
{
    prefetch_message(self);
    run_task(self);
#if GPU_FAMILY == FAMILY_FOUR
    /* For later plans. It comes last because the host is not waiting for it. */
    if (self->frame.flags & FRAME_BUILDS)
        store_recipes(self, false);
#endif
    finish_prefetching();
}

#if GPU_FAMILY == FAMILY_TENSOR_20 || GPU_FAMILY == FAMILY_TENSOR_64
EXACT_GROUP(TENSOR_THREADS)
#endif
KERNEL(walk, WALK_BOUNDS)
{
    context self;
    OPEN_CONTEXT(&self);
    walk_plan(&self);
}

#if GPU_FAMILY == FAMILY_FOUR
/*
 * The walk for more patterns than the device runs at once, where bandwidth is the limit. With one
 * track it needs no barrier between rounds, and with no matrices to build, fewer registers.
 */
#define STREAM_BOUNDS STREAM_THREADS, 4
KERNEL(stream, STREAM_BOUNDS)
{
    context self;
    OPEN_CONTEXT(&self);
    self.streams = true;
    self.frame.tracks = 1;
    self.frame.slots = self.frame.categories;
    run_task(&self);
    finish_prefetching();
}
#endif
