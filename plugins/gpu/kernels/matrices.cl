/* Matrices of any size: a thread computes one tile, and a group a part of one matrix. */
#if GPU_FAMILY == FAMILY_GENERAL

typedef struct tile_job {
    u32 item, category; /* The item is a recipe or a step. */
    u32 row, column;    /* Of the tile's first entry. The column may be past the last. */
} tile_job;

FUNCTION u32 parts_of_matrix(const context *self)
{
    u32 tiles = self->frame.column_count * (self->frame.column_length / TILE);
    return (tiles + thread_count() - 1) / thread_count();
}

FUNCTION tile_job tile_job_at(const context *self, u64 index)
{
    const u32 parts = parts_of_matrix(self), column_tiles = self->frame.column_length / TILE;
    const u32 square = (u32)(index / parts);
    const u32 position = (u32)(index % parts) * thread_count() + thread_index();
    tile_job job = {square / self->frame.categories, square % self->frame.categories,
                    position % column_tiles * TILE, position / column_tiles};
    return job;
}

/* Also fills the column of row sums, and the padding. */
FUNCTION void store_tile(const context *self, u32 matrix, tile_job job, tile entries, real row_sum)
{
    const u32 states = self->frame.states;
    for (u32 i = 0; i < TILE; i++) {
        if (job.row + i >= states || job.column > states)
            entries.at[i] = 0;
        else if (job.column == states)
            entries.at[i] = row_sum;
    }
    GLOBAL real *square = matrix_of(self, matrix, job.category);
    const u32 length = self->frame.column_length;
    if (job.column < self->frame.column_count)
        *(GLOBAL tile *)(square + job.column * length + job.row) = entries;
    if (self->frame.woven_at != 0 && job.column < length)
        *(GLOBAL tile *)(square + self->frame.woven_at +
                         WOVEN_POSITION(length, job.row, job.column)) = entries;
}

#if GPU_DOUBLES
FUNCTION void add_eigenvalues(const context *self, eigen_system eigen, tile_job job, u32 first,
                              u32 count, bool pairs, wide_tile *sums)
{
    SHARED const factor *factors = (SHARED const factor *)self->shared;
    GLOBAL const double *inverse = eigen.inverse + job.column;
    GLOBAL const double *vectors = eigen.vectors + job.row;
#pragma unroll 10
    for (u32 k = first; k < first + count; k++)
        add_eigenvalue(vectors + k * self->frame.column_length, inverse, self->frame.states, k,
                       factors[k - first], pairs, sums);
}

/* The whole group calls this. It shares the exponentials, as many at a time as it has threads. */
FUNCTION tile exponential_tile(const context *self, struct recipe recipe, tile_job job)
{
    const u32 states = self->frame.states;
    const bool pairs = recipe.kind == RECIPE_COMPLEX;
    const exponential matrix = exponential_of(self, recipe, job.category);
    const eigen_system eigen = matrix.eigen;

    fetch_for_group(self, eigen.vectors, states * (self->frame.column_length + states));

    wide_tile sums = starting_sums(&matrix, job.row, job.column);
    for (u32 first = 0; first < states; first += thread_count()) {
        const u32 count = min(thread_count(), states - first);
        if (thread_index() < count)
            ((SHARED factor *)self->shared)[thread_index()] =
                factor_of(&matrix, first + thread_index(), matrix.is_short, pairs);
        group_barrier();
        if (job.column < states && pairs)
            add_eigenvalues(self, eigen, job, first, count, true, &sums);
        else if (job.column < states)
            add_eigenvalues(self, eigen, job, first, count, false, &sums);
        group_barrier();
    }
    return finished_tile(&matrix, sums);
}
#endif

/* Where a series needs more than its sum, finish_series comes after this. */
KERNEL(build_matrices, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 states = self.frame.states;
    const u64 jobs = (u64)self.frame.recipe_count * self.frame.categories * parts_of_matrix(&self);

    for (u64 index = group_index(); index < jobs; index += group_count()) {
        const tile_job job = tile_job_at(&self, index);
        const struct recipe recipe = recipe_at(&self, job.item);
        tile entries = tile_of(0);
#if GPU_DOUBLES
        const struct source source = source_of(&self, recipe, job.category);
        if (recipe.kind != RECIPE_GIVEN && source.terms == 0)
            entries = exponential_tile(&self, recipe, job);
        if (source.terms > 0 && job.column < states)
            entries = narrow_tile(series_tile(&self, source, job.row, job.column));
#endif
        for (u32 i = 0; i < TILE; i++)
            if (recipe.kind == RECIPE_GIVEN && job.row + i < states && job.column < states)
                entries.at[i] = given_entry(&self, recipe, job.category, job.row + i, job.column);
        store_tile(&self, recipe.matrix, job, entries, row_sum_of(&self, recipe));
    }
    finish_prefetching();
}

FUNCTION real combined_entry(const context *self, struct step step, u32 category, u32 i, u32 j)
{
    const u32 length = self->frame.column_length;
    GLOBAL const real *first = matrix_of(self, step.first_matrix, category);
    if (step.action == STEP_TRANSPOSE)
        return first[i * length + j];

    GLOBAL const real *second = matrix_of(self, step.second_matrix, category);
    if (step.action == STEP_SUM)
        return first[j * length + i] + second[j * length + i];

    wide sum = 0;
    for (u32 k = 0; k < self->frame.states; k++)
        sum = fma((wide)first[k * length + i], (wide)second[j * length + k], sum);
    return (real)sum;
}

/* The steps are independent of each other. */
KERNEL(combine_matrices, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    const u32 states = self.frame.states;
    const u64 jobs = (u64)self.frame.step_count * self.frame.categories * parts_of_matrix(&self);

    for (u64 index = group_index(); index < jobs; index += group_count()) {
        const tile_job job = tile_job_at(&self, index);
        const struct step step = steps_of(&self)[job.item];
        tile entries = tile_of(0);
        for (u32 i = 0; i < TILE; i++)
            if (job.row + i < states && job.column < states)
                entries.at[i] = combined_entry(&self, step, job.category, job.row + i, job.column);
        store_tile(&self, step.destination, job, entries, (real)numbers_at(&self, step.first)[0]);
    }
}

#endif
