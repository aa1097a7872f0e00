/*
 * Rounds for any number of states and categories. The threads of a row each compute a tile of it,
 * straight from memory, and agree on its scale through shared memory.
 */
#if GPU_FAMILY == FAMILY_GENERAL

#define WALK_BOUNDS WALK_THREADS

typedef struct walker {
    place here;
} walker;

FUNCTION walker start_walker(const context *self)
{
    const u32 block = self->frame.block, row_threads = self->frame.row_threads;
    const u32 rest = thread_index() / block;
    walker me;
    me.here = place_at(self, thread_index() % block, rest % row_threads, rest / row_threads);
    return me;
}

/* Each round takes them all. */
FUNCTION bool take_next_categories(const context *self, walker *me)
{
    return false;
}

/* Matrices come from memory as they are needed. */
FUNCTION void stage_steps(const context *self, SHARED const struct step *steps, u32 count)
{
}

FUNCTION void prefetch_operand(const context *self, const place *here, operand source)
{
    if (source.form & FORM_STATES) {
        fetch_early(self, state_of(self, source.index, source.pattern));
    } else if (source.form & FORM_OLD) {
        GLOBAL const real *values = values_of(self, source.index, source.category, source.pattern);
        for (u32 i = here->part; i < self->frame.states; i += self->frame.row_threads)
            fetch_early(self, values + i * self->frame.strip_width);
        fetch_early(self, exponent_of(self, source.index, source.category, source.pattern));
    }
    fetch_matrix_early(self, here, source.form, source.matrix, source.category);
}

/* For the first pass over the steps from `first` to `end`. */
FUNCTION void prefetch_steps(const context *self, const walker *me, SHARED const struct step *steps,
                             u32 first, u32 end)
{
    const place *here = &me->here;
    const u32 k = first + here->slot / self->frame.categories;
    const u32 category = here->slot % self->frame.categories;
    if (k < end) {
        prefetch_operand(self, here, first_operand(steps[k], category, here->pattern));
        prefetch_operand(self, here, second_operand(steps[k], category, here->pattern));
    }
}

/* Both return how many of the chunk's steps have been fetched for: one round more than has run. */
FUNCTION u32 prefetch_chunk(const context *self, const walker *me, SHARED const struct step *steps,
                            u32 count)
{
    prefetch_steps(self, me, steps, 0, min((u32)steps[0].width, count));
    return steps[0].width;
}

FUNCTION u32 prefetch_ahead(const context *self, const walker *me, SHARED const struct step *steps,
                            u32 first, u32 next, u32 count, u32 fetched)
{
    const u32 end = next < count ? min(next + steps[next].width, count) : count;
    prefetch_steps(self, me, steps, next, end);
    return end;
}

FUNCTION void store_entries(const context *self, GLOBAL real *values, u32 start, tile entries)
{
    for (u32 i = 0; i < TILE; i++)
        if (start + i < self->frame.states)
            values[(start + i) * self->frame.strip_width] = entries.at[i];
}

FUNCTION void run_term(const context *self, const place *here, struct step step, u32 category)
{
    const operand source = first_operand(step, category, here->pattern);
    wide value = 0;
    for (u32 i = here->part; i < self->frame.states; i += self->frame.row_threads)
        value = fma(frequencies_of(self, step.second, category)[i],
                    (wide)plain_entry(self, source, i), value);
    add_term(self, here, step, category, value, operand_exponent(self, source));
}

/* A thread's part of a row, before it is rescaled. */
typedef struct draft {
    tile entries; /* Its first tile. With very many states it has more, which wait in memory. */
    u32 magnitude;
    i64 exponent;
} draft;

FUNCTION draft draft_row(const context *self, const place *here, struct step step, u32 category)
{
    const operand first = first_operand(step, category, here->pattern);
    const operand second = second_operand(step, category, here->pattern);
    draft part = {tile_of(0), 0,
                  (i64)operand_exponent(self, first) + operand_exponent(self, second)};

    for (u32 start = here->part * TILE; start < self->frame.states;
         start += self->frame.row_threads * TILE) {
        const tile entries =
            tile_product(operand_tile(self, first, start), operand_tile(self, second, start));
        part.magnitude = max(part.magnitude, magnitude_of_tile(entries));
        if (start == here->part * TILE)
            part.entries = entries;
        else
            store_entries(self, values_of(self, step.destination, category, here->pattern), start,
                          entries);
    }
    return part;
}

FUNCTION void store_row(const context *self, const place *here, u32 destination, u32 category,
                        tile entries, rescaling scale)
{
    const u32 states = self->frame.states, span = self->frame.row_threads * TILE;
    GLOBAL real *values = values_of(self, destination, category, here->pattern);
    store_entries(self, values, here->part * TILE, tile_product(entries, tile_of(scale.factor)));
    for (u32 start = here->part * TILE + span; start < states; start += span)
        for (u32 i = start; i < min(start + TILE, states); i++)
            values[i * self->frame.strip_width] *= scale.factor;
    if (here->part == 0)
        *exponent_of(self, destination, category, here->pattern) = scale.exponent;
}

FUNCTION u32 magnitude_of_row(const context *self, const place *here, SHARED const u32 *magnitudes)
{
    const u32 block = self->frame.block, row_threads = self->frame.row_threads;
    u32 largest = 0;
#pragma unroll 5
    for (u32 part = 0; part < row_threads; part++)
        largest =
            max(largest, magnitudes[(here->slot * row_threads + part) * block + here->position]);
    return largest;
}

/* If there are more categories than slots, a round takes several passes. */
FUNCTION void run_round(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                        u32 width)
{
    const place *here = &me->here;
    const u32 categories = self->frame.categories, slots = self->frame.slots;
    SHARED u32 *magnitudes = (SHARED u32 *)(self->shared + self->frame.shared_spare_at);

    for (u32 pass = 0; pass < width * categories; pass += slots) {
        const u32 unit = pass + here->slot, category = unit % categories;
        const bool works = here->present && here->slot < slots && unit < width * categories;
        const struct step step = steps[first + (works ? unit / categories : 0)];
        const bool stores = works && step.action != STEP_TERM;

        draft part = {tile_of(0), 0, 0};
        if (stores)
            part = draft_row(self, here, step, category);
        else if (works)
            run_term(self, here, step, category);
        magnitudes[thread_index()] = part.magnitude;
        group_barrier();

        if (stores)
            store_row(self, here, step.destination, category, part.entries,
                      rescale(magnitude_of_row(self, here, magnitudes), part.exponent));
        group_barrier();
    }
}

#endif
