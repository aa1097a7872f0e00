/* The derivatives by the entries of each edge's matrix; see hmsx_adjoint_query. */
#if GPU_FAMILY == FAMILY_GENERAL || GPU_FAMILY == FAMILY_FOUR

/* A pattern's weight over its likelihood. */
FUNCTION GLOBAL scaled *share_of(const context *self, u32 pattern)
{
    return (GLOBAL scaled *)(self->store + self->frame.sums_at) + pattern;
}

#if GPU_FAMILY == FAMILY_GENERAL
/* The message has one edge, the root's. */
KERNEL(site_shares, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    for (u64 pattern = (u64)group_index() * thread_count() + thread_index();
         pattern < self.frame.patterns; pattern += (u64)group_count() * thread_count()) {
        const wide weight = pattern_weight(&self, pattern);
        const scaled likelihood = join(&self, steps_of(&self)[0], pattern, false);
        *share_of(&self, pattern) =
            scaled_of(weight != 0 ? weight / likelihood.value : 0, -likelihood.exponent);
    }
}
#endif

/* A square of one table: TILE states below the edge, by TILE above. */
typedef struct patch {
    struct step above, node;
    u32 category;
    u32 below_start, above_start;
} patch;

FUNCTION void add_to_patch(const context *self, const patch *job, u32 pattern,
                           wide sums[TILE][TILE])
{
    const operand parent = first_operand(job->above, job->category, pattern);
    const operand sibling = second_operand(job->above, job->category, pattern);
    const operand post = second_operand(job->node, job->category, pattern);
    const scaled share = *share_of(self, pattern);
    const tile above = tile_product(operand_tile(self, parent, job->above_start),
                                    operand_tile(self, sibling, job->above_start));
    const tile below = operand_tile(self, post, job->below_start);
    const wide factor = times_power_of_two(
        share.value, share.exponent + operand_exponent(self, parent) +
                         operand_exponent(self, sibling) + operand_exponent(self, post));

    /* A row of zeros has any exponent, so its factor may be infinite. */
    if (share.value == 0 || magnitude_of_tile(above) == 0 || magnitude_of_tile(below) == 0)
        return;
#pragma unroll
    for (u32 j = 0; j < TILE; j++)
#pragma unroll
        for (u32 i = 0; i < TILE; i++)
            sums[j][i] = fma(factor * above.at[i], (wide)below.at[j], sums[j][i]);
}

/* An index that is not a constant would take the sums out of their registers. */
FUNCTION wide entry_of_patch(wide sums[TILE][TILE], u32 index)
{
    wide entry = 0;
#pragma unroll
    for (u32 k = 0; k < TILE * TILE; k++)
        entry = k == index ? sums[k / TILE][k % TILE] : entry;
    return entry;
}

/* A group takes a patch through all patterns. */
KERNEL(adjoint_tables, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 states = self.frame.states, tiles = (states + TILE - 1) / TILE;
    for (u32 index = group_index(); index < self.frame.table_count * tiles * tiles;
         index += group_count()) {
        const u32 table = index / (tiles * tiles), counted = self.frame.first_table + table;
        GLOBAL const struct step *steps = steps_of(&self) + counted / self.frame.categories * 2;
        const patch job = {steps[0], steps[1], counted % self.frame.categories,
                           index % tiles * TILE, index / tiles % tiles * TILE};
        wide sums[TILE][TILE] = {{0}};
        for (u32 pattern = thread_index(); pattern < self.frame.patterns; pattern += thread_count())
            add_to_patch(&self, &job, pattern, sums);

        GLOBAL wide *entries = work_area(&self) + (u64)table * states * states;
#pragma unroll 1
        for (u32 k = 0; k < TILE * TILE; k++) {
            const u32 j = job.below_start + k / TILE, i = job.above_start + k % TILE;
            const wide sum = group_sum(&self, entry_of_patch(sums, k));
            if (thread_index() == 0 && i < states && j < states)
                entries[j * states + i] = sum;
        }
    }
}

#endif
