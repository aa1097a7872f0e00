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

/* One category of one edge. */
typedef struct table_source {
    struct step above, node;
    u32 category;
} table_source;

FUNCTION table_source source_of_table(const context *self, u32 table)
{
    const u32 counted = self->frame.first_table + table;
    GLOBAL const struct step *steps = steps_of(self) + counted / self->frame.categories * 2;
    const table_source source = {steps[0], steps[1], counted % self->frame.categories};
    return source;
}

/* A pattern adds the products of these to a patch of its table. The first hold its share. */
typedef struct sides {
    wide above[TILE], below[TILE];
} sides;

FUNCTION sides sides_of(const context *self, const table_source *source, u32 pattern,
                        u32 above_start, u32 below_start)
{
    const operand parent = first_operand(source->above, source->category, pattern);
    const operand sibling = second_operand(source->above, source->category, pattern);
    const operand post = second_operand(source->node, source->category, pattern);
    const scaled share = *share_of(self, pattern);
    const tile above = tile_product(operand_tile(self, parent, above_start),
                                    operand_tile(self, sibling, above_start));
    const tile below = operand_tile(self, post, below_start);
    const wide factor = times_power_of_two(
        share.value, share.exponent + operand_exponent(self, parent) +
                         operand_exponent(self, sibling) + operand_exponent(self, post));

    /* A row of zeros has any exponent, so its factor may be infinite. */
    sides found;
#pragma unroll
    for (u32 i = 0; i < TILE; i++) {
        found.above[i] = share.value == 0 || above.at[i] == 0 ? 0 : factor * above.at[i];
        found.below[i] = below.at[i];
    }
    return found;
}

FUNCTION void add_to_patch(const sides *given, wide sums[TILE][TILE])
{
#pragma unroll
    for (u32 j = 0; j < TILE; j++)
#pragma unroll
        for (u32 i = 0; i < TILE; i++)
            if (given->below[j] != 0)
                sums[j][i] = fma(given->above[i], given->below[j], sums[j][i]);
}

#if GPU_FAMILY == FAMILY_FOUR

/* An index that is not a constant would take the sums out of their registers. */
FUNCTION wide entry_of_patch(wide sums[TILE][TILE], u32 index)
{
    wide entry = 0;
#pragma unroll
    for (u32 k = 0; k < TILE * TILE; k++)
        entry = k == index ? sums[k / TILE][k % TILE] : entry;
    return entry;
}

/* A group takes a table, which is one patch, through all patterns. */
KERNEL(adjoint_tables, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const table_source source = source_of_table(&self, group_index());
    wide sums[TILE][TILE] = {{0}};
    for (u32 pattern = thread_index(); pattern < self.frame.patterns; pattern += thread_count()) {
        const sides given = sides_of(&self, &source, pattern, 0, 0);
        add_to_patch(&given, sums);
    }
#pragma unroll 1
    for (u32 k = 0; k < TILE * TILE; k++) {
        const wide sum = group_sum(&self, entry_of_patch(sums, k));
        if (thread_index() == 0)
            work_area(&self)[(u64)group_index() * TILE * TILE + k] = sum;
    }
}

#else

/*
 * A group takes a square of a table, with `span` patches on a side. Its threads first find the
 * sides of a run of patterns, and leave them in shared memory. Then each patch has a few threads,
 * its readers, which share the run out.
 */
typedef struct square_job {
    table_source source;
    u32 span, run, readers;
    u32 above_start, below_start;
    GLOBAL wide *entries;
} square_job;

FUNCTION square_job open_square(const context *self, u32 index, u32 across)
{
    const u32 span = self->frame.span, table = index / (across * across);
    const square_job job = {source_of_table(self, table),
                            span,
                            thread_count() / span,
                            thread_count() / (span * span),
                            index % across * span * TILE,
                            index / across % across * span * TILE,
                            work_area(self) + (u64)table * self->frame.states * self->frame.states};
    return job;
}

/* Each thread has 2 x TILE numbers there. */
FUNCTION SHARED wide *shared_number(const context *self, u32 thread, u32 k)
{
    return (SHARED wide *)self->shared + k * thread_count() + thread;
}

FUNCTION void stage_sides(const context *self, const square_job *job, u32 first)
{
    const u32 pattern = first + thread_index() % job->run,
              offset = thread_index() / job->run * TILE;
    const u32 last = (self->frame.states - 1) / TILE * TILE;
    if (pattern >= self->frame.patterns || offset >= job->span * TILE)
        return;
    const sides found = sides_of(self, &job->source, pattern, min(job->above_start + offset, last),
                                 min(job->below_start + offset, last));
#pragma unroll
    for (u32 i = 0; i < TILE; i++) {
        *shared_number(self, thread_index(), i) = found.above[i];
        *shared_number(self, thread_index(), TILE + i) = found.below[i];
    }
}

FUNCTION void add_staged_sides(const context *self, const square_job *job, u32 first,
                               wide sums[TILE][TILE])
{
    const u32 patch = thread_index() / job->readers;
    const u32 count =
        patch < job->span * job->span ? min(job->run, self->frame.patterns - first) : 0;
    const u32 above = patch % job->span * job->run, below = patch / job->span * job->run;
    for (u32 k = thread_index() % job->readers; k < count; k += job->readers) {
        sides given;
#pragma unroll
        for (u32 i = 0; i < TILE; i++) {
            given.above[i] = *shared_number(self, above + k, i);
            given.below[i] = *shared_number(self, below + k, TILE + i);
        }
        add_to_patch(&given, sums);
    }
}

FUNCTION void stage_sums(const context *self, const wide first[TILE], const wide second[TILE])
{
#pragma unroll
    for (u32 i = 0; i < TILE; i++) {
        *shared_number(self, thread_index(), i) = first[i];
        *shared_number(self, thread_index(), TILE + i) = second[i];
    }
}

/* Adds up the readers' sums for two rows of each patch, from `row` on. */
FUNCTION void store_staged_sums(const context *self, const square_job *job, u32 row)
{
    const u32 states = self->frame.states;
    for (u32 at = thread_index(); at < job->span * job->span * 2 * TILE; at += thread_count()) {
        const u32 patch = at / (2 * TILE), k = at % (2 * TILE);
        const u32 i = job->above_start + patch % job->span * TILE + k % TILE;
        const u32 j = job->below_start + patch / job->span * TILE + row + k / TILE;
        wide sum = 0;
        for (u32 reader = 0; reader < job->readers; reader++)
            sum += *shared_number(self, patch * job->readers + reader, k);
        if (i < states && j < states)
            job->entries[j * states + i] = sum;
    }
}

KERNEL(adjoint_tables, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 side = self.frame.span * TILE, across = (self.frame.states + side - 1) / side;
    const square_job job = open_square(&self, group_index(), across);
    wide sums[TILE][TILE] = {{0}};
    for (u32 first = 0; first < self.frame.patterns; first += job.run) {
        stage_sides(&self, &job, first);
        group_barrier();
        add_staged_sides(&self, &job, first, sums);
        group_barrier();
    }

    stage_sums(&self, sums[0], sums[1]);
    group_barrier();
    store_staged_sums(&self, &job, 0);
    group_barrier();
    stage_sums(&self, sums[2], sums[3]);
    group_barrier();
    store_staged_sums(&self, &job, 2);
}

#endif
#endif
