/*
 * The matrices of a model with rates of 0, as hmsx_series describes them. The powers of its jumps
 * are kept, each divided by its factorial, so that a sum is a polynomial in the mean.
 */
#if GPU_FAMILY == FAMILY_GENERAL

#if GPU_DOUBLES

/* Matrices are by columns: [S][column_length]. */
typedef struct jump_system {
    GLOBAL const double *jumps, *rates;
    GLOBAL const double *conserving; /* [S] */
    GLOBAL const double *speed;
    GLOBAL double *powers; /* MOST_TERMS matrices */
} jump_system;

FUNCTION u32 wide_square_length(const context *self)
{
    return self->frame.states * self->frame.column_length;
}

FUNCTION jump_system jumps_at(const context *self, u32 slot)
{
    const u32 square = wide_square_length(self);
    jump_system system;
    system.jumps = slot_at(self, slot);
    system.rates = system.jumps + square;
    system.conserving = system.rates + square;
    system.speed = system.conserving + self->frame.states;
    system.powers =
        (GLOBAL double *)(self->store + self->frame.powers_at) + (u64)slot * MOST_TERMS * square;
    return system;
}

FUNCTION struct source source_of(const context *self, struct recipe recipe, u32 category)
{
    if (recipe.by_category)
        return sources_of(self, recipe)[category];
    struct source source = {0, recipe.eigen, recipe.terms, 0};
    if (source.terms > 0) {
        const double rate = numbers_at(self, recipe.numbers)[category];
        source.mean =
            as_ulong(*jumps_at(self, source.slot).speed * (rate * as_double(recipe.length)));
    }
    return source;
}

/* The tile whose first entry has this row and column, before any squaring. */
FUNCTION wide_tile series_tile(const context *self, struct source source, u32 row, u32 column)
{
    const u32 square = wide_square_length(self);
    GLOBAL const double *powers =
        jumps_at(self, source.slot).powers + (column * self->frame.column_length + row);
    const double mean = as_double(source.mean);

    /* Few threads are there to hide the delay of these loads, so all start at once. */
#pragma unroll 1
    for (u32 k = source.terms; HAS_PTX && k > 0; k--)
        fetch_early(self, powers + (k - 1) * square);

    wide_tile sums = {{0}};
#pragma unroll 4
    for (u32 k = source.terms; k > 0; k--) {
        const wide_tile term = *(GLOBAL const wide_tile *)(powers + (k - 1) * square);
        for (u32 i = 0; i < TILE; i++)
            sums.at[i] = fma(sums.at[i], mean, term.at[i]);
    }

    const double first_weight = exp(-mean);
    for (u32 i = 0; i < TILE; i++)
        sums.at[i] *= first_weight;
    return sums;
}

FUNCTION tile narrow_tile(wide_tile sums)
{
    tile entries;
    for (u32 i = 0; i < TILE; i++)
        entries.at[i] = (real)sums.at[i];
    return entries;
}

/* A column of a power needs only that column of the one before. */
FUNCTION void extend_column(const context *self, jump_system system, u32 power, u32 column)
{
    const u32 states = self->frame.states, length = self->frame.column_length;
    GLOBAL double *entries = system.powers + (power * states + column) * length;
    if (power == 0) {
        for (u32 i = thread_index(); i < length; i += thread_count())
            entries[i] = i == column ? 1 : 0;
        return;
    }

    GLOBAL const double *before = entries - states * length;
    fetch_for_group(self, before, states);
    for (u32 i = thread_index(); i < length; i += thread_count()) {
        double sum = 0;
#pragma unroll 10
        for (u32 k = 0; k < states; k++)
            sum = fma(system.jumps[k * length + i], before[k], sum);
        entries[i] = sum / power;
    }
}

#endif

/* A group takes a column through all the powers that are wanted. */
KERNEL(prepare_powers, PLAIN_THREADS)
{
#if GPU_DOUBLES
    context self;
    OPEN_CONTEXT(&self);
    const jump_system system = jumps_at(&self, self.frame.latest_eigen);
    fetch_for_group(&self, system.jumps, wide_square_length(&self));
    for (u32 power = self.frame.first_power; power < self.frame.power_count; power++) {
        for (u32 column = group_index(); column < self.frame.states; column += group_count())
            extend_column(&self, system, power, column);
        group_barrier();
    }
    finish_prefetching();
#endif
}

#endif
