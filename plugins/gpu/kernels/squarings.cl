/*
 * The products that follow the sum of a series: squarings, then derivatives. A group takes one
 * category of one matrix, back and forth between two squares of doubles in the work area.
 */
#if GPU_FAMILY == FAMILY_GENERAL

#if GPU_DOUBLES

/* The threads share out a square's tiles. `at` is the position of a tile's first entry. */
#define FOR_EACH_OWN_TILE(self, at)                                                                \
    for (u32 at = thread_index() * TILE; at < wide_square_length(self); at += thread_count() * TILE)

FUNCTION void sum_series(const context *self, struct source source, GLOBAL double *square)
{
    const u32 length = self->frame.column_length;
    FOR_EACH_OWN_TILE (self, at)
        *(GLOBAL wide_tile *)(square + at) = series_tile(self, source, at % length, at / length);
}

FUNCTION void multiply_squares(const context *self, double factor, GLOBAL const double *left,
                               GLOBAL const double *right, GLOBAL double *product)
{
    const u32 length = self->frame.column_length;
    fetch_for_group(self, right, wide_square_length(self));
    FOR_EACH_OWN_TILE (self, at) {
        GLOBAL const double *rows = left + at % length, *column = right + (at - at % length);
        wide_tile sums = {{0}};
#pragma unroll 5
        for (u32 k = 0; k < self->frame.states; k++) {
            const wide_tile entries = *(GLOBAL const wide_tile *)(rows + k * length);
            for (u32 i = 0; i < TILE; i++)
                sums.at[i] = fma(entries.at[i], column[k], sums.at[i]);
        }
        for (u32 i = 0; i < TILE; i++)
            sums.at[i] *= factor;
        *(GLOBAL wide_tile *)(product + at) = sums;
    }
}

/* Each squaring would double the error of a row's sum. */
FUNCTION void normalise_rows(const context *self, GLOBAL const double *conserving,
                             GLOBAL double *square)
{
    const u32 states = self->frame.states, length = self->frame.column_length;
    fetch_for_group(self, square, wide_square_length(self));
    for (u32 i = thread_index(); i < states; i += thread_count()) {
        double sum = 0;
#pragma unroll 10
        for (u32 j = 0; j < states; j++)
            sum += square[j * length + i];
        const double factor = conserving[i] != 0 ? 1 / sum : 1;
#pragma unroll 10
        for (u32 j = 0; j < states; j++)
            square[j * length + i] *= factor;
    }
}

/* build_matrices has filled the columns past the last state. */
FUNCTION void store_square(const context *self, u32 matrix, u32 category,
                           GLOBAL const double *square)
{
    const u32 length = self->frame.column_length;
    FOR_EACH_OWN_TILE (self, at) {
        const tile_job job = {0, category, at % length, at / length};
        store_tile(self, matrix, job, narrow_tile(*(GLOBAL const wide_tile *)(square + at)), 0);
    }
}

#endif

KERNEL(finish_series, PLAIN_THREADS)
{
#if GPU_DOUBLES
    context self;
    OPEN_CONTEXT(&self);
    const u32 categories = self.frame.categories, entries = wide_square_length(&self);
    GLOBAL double *square = work_area(&self) + (u64)group_index() * 2 * entries;
    GLOBAL double *spare = square + entries;

    for (u32 job = group_index(); job < self.frame.recipe_count * categories;
         job += group_count()) {
        const struct recipe recipe = recipe_at(&self, job / categories);
        const u32 category = job % categories;
        const struct source source = source_of(&self, recipe, category);
        const jump_system system = jumps_at(&self, source.slot);
        const u32 products = source.terms > 0 ? source.squarings + recipe.order : 0;

        if (products > 0)
            sum_series(&self, source, square);
        group_barrier();
        for (u32 done = 0; done < products; done++) {
            const bool squares = done < source.squarings;
            multiply_squares(&self, squares ? 1 : numbers_at(&self, recipe.numbers)[category],
                             squares ? square : system.rates, square, spare);
            group_barrier();
            if (squares)
                normalise_rows(&self, system.conserving, spare);
            group_barrier();

            GLOBAL double *product = spare;
            spare = square;
            square = product;
        }
        if (products > 0)
            store_square(&self, recipe.matrix, category, square);
        group_barrier(); /* Without it, PoCL 3.1 lets threads that have no tile store one. */
    }
    finish_prefetching();
#endif
}

#endif
