/* Transition matrices: P = V f(eigenvalues) W, computed in double and stored as `real`. */

#if GPU_DOUBLES

typedef struct eigen_system {
    GLOBAL const double *vectors;   /* V by columns: [S][column_length] */
    GLOBAL const double *inverse;   /* W by rows: [S][S] */
    GLOBAL const double *real_part; /* [S] */
    GLOBAL const double *imaginary; /* [S]; the second of a pair has the conjugate. */
    GLOBAL const double *partners;  /* [S]: the index of the pair's other half, or its own. */
} eigen_system;

FUNCTION eigen_system eigen_of(const context *self, struct recipe recipe, u32 category)
{
    const u32 states = self->frame.states;
    u32 slot = recipe.by_category ? (u32)numbers_at(self, recipe.eigen)[category] : recipe.eigen;
    eigen_system eigen;
    eigen.vectors = (GLOBAL const double *)(self->store + self->frame.eigens_at +
                                            slot * self->frame.eigen_bytes);
    eigen.inverse = eigen.vectors + states * self->frame.column_length;
    eigen.real_part = eigen.inverse + states * states;
    eigen.imaginary = eigen.real_part + states;
    eigen.partners = eigen.imaginary + states;
    return eigen;
}

/* Row k of f(eigenvalues) W is own * W[k] + other * W[partner]. */
typedef struct factor {
    double own, other;
    u32 partner;
} factor;

/* The derivative of the recipe's order, by length, of exp(eigenvalue * rate * length). */
FUNCTION factor factor_of(eigen_system eigen, u32 k, struct recipe recipe, double rate, bool pairs)
{
    const double length = as_double(recipe.length), a = eigen.real_part[k] * rate;
    factor result = {exp(a * length), 0, k};
    if (!pairs) {
        result.own *= recipe.order == 0 ? 1 : recipe.order == 1 ? a : a * a;
        return result;
    }

    const double b = eigen.imaginary[k] * rate;
    result.partner = (u32)eigen.partners[k];
    result.other = result.own * sin(b * length);
    result.own *= cos(b * length);
    for (u32 order = 0; order < recipe.order; order++) {
        double turned = a * result.own - b * result.other;
        result.other = a * result.other + b * result.own;
        result.own = turned;
    }
    return result;
}

/* Not fmax(), which would turn NaN into a probability of 0. */
FUNCTION real finished_entry(struct recipe recipe, double sum)
{
    return recipe.order == 0 && sum < 0 ? 0 : (real)sum;
}

#endif

FUNCTION real row_sum_of(const context *self, struct recipe recipe)
{
    if (recipe.kind == RECIPE_GIVEN)
        return (real)numbers_at(self, recipe.numbers)[0];
    return recipe.order == 0 ? 1 : 0;
}

FUNCTION real given_entry(const context *self, struct recipe recipe, u32 category, u32 i, u32 j)
{
    const u32 states = self->frame.states;
    return (real)numbers_at(self, recipe.numbers + 1)[(category * states + i) * states + j];
}

#if GPU_FAMILY == FAMILY_FOUR

/* ---- Four states: a thread builds a whole matrix ---- */

typedef struct small_matrix {
    tile columns[5];
} small_matrix;

FUNCTION small_matrix build_small(const context *self, struct recipe recipe, u32 category,
                                  bool pairs)
{
    small_matrix matrix;
    matrix.columns[4] = tile_of(row_sum_of(self, recipe));
#if GPU_DOUBLES
    if (recipe.kind != RECIPE_GIVEN) {
        const eigen_system eigen = eigen_of(self, recipe, category);
        const double rate = numbers_at(self, recipe.numbers)[category];
        double sums[4][4] = {{0}};
#pragma unroll
        for (u32 k = 0; k < 4; k++) {
            const factor f = factor_of(eigen, k, recipe, rate, pairs);
            for (u32 j = 0; j < 4; j++) {
                double weighed = f.own * eigen.inverse[4 * k + j];
                if (pairs)
                    weighed = fma(f.other, eigen.inverse[4 * f.partner + j], weighed);
                for (u32 i = 0; i < 4; i++)
                    sums[j][i] = fma(eigen.vectors[4 * k + i], weighed, sums[j][i]);
            }
        }
        for (u32 j = 0; j < 4; j++)
            for (u32 i = 0; i < 4; i++)
                matrix.columns[j].at[i] = finished_entry(recipe, sums[j][i]);
        return matrix;
    }
#endif
    for (u32 j = 0; j < 4; j++)
        for (u32 i = 0; i < 4; i++)
            matrix.columns[j].at[i] = given_entry(self, recipe, category, i, j);
    return matrix;
}

/* The whole launch shares the recipes out. */
FUNCTION void store_recipes(const context *self, bool may_have_pairs)
{
    const u32 categories = self->frame.categories;
    for (u64 job = (u64)group_index() * thread_count() + thread_index();
         job < self->frame.recipe_count * categories; job += (u64)group_count() * thread_count()) {
        const struct recipe recipe = recipe_at(self, (u32)job / categories);
        const u32 category = (u32)job % categories;
        *(GLOBAL small_matrix *)matrix_of(self, recipe.matrix, category) =
            build_small(self, recipe, category, may_have_pairs && recipe.kind == RECIPE_COMPLEX);
    }
}

KERNEL(build_matrices, PLAIN_THREADS)
{
    const context self = OPEN_CONTEXT();
    store_recipes(&self, true);
}

#elif GPU_FAMILY == FAMILY_GENERAL

/* ---- Any number of states: a thread builds one tile, and a group a part of one matrix ---- */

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
    if (job.column < self->frame.column_count)
        *(GLOBAL tile *)(matrix_of(self, matrix, job.category) +
                         job.column * self->frame.column_length + job.row) = entries;
}

#if GPU_DOUBLES
typedef struct __attribute__((aligned(16))) wide_tile {
    double at[TILE];
} wide_tile;

FUNCTION void add_eigenvalues(const context *self, eigen_system eigen, tile_job job, u32 first,
                              u32 count, bool pairs, double *sums)
{
    SHARED const factor *factors = (SHARED const factor *)self->shared;
    GLOBAL const double *inverse = eigen.inverse + job.column;
    GLOBAL const double *vectors = eigen.vectors + job.row;
#pragma unroll 10
    for (u32 k = first; k < first + count; k++) {
        const factor f = factors[k - first];
        const wide_tile vector =
            *(GLOBAL const wide_tile *)(vectors + k * self->frame.column_length);
        double weighed = f.own * inverse[k * self->frame.states];
        if (pairs)
            weighed = fma(f.other, inverse[f.partner * self->frame.states], weighed);
        for (u32 i = 0; i < TILE; i++)
            sums[i] = fma(vector.at[i], weighed, sums[i]);
    }
}

/* The whole group calls this. It shares the exponentials, as many at a time as it has threads. */
FUNCTION tile exponential_tile(const context *self, struct recipe recipe, tile_job job)
{
    const u32 states = self->frame.states;
    const bool pairs = recipe.kind == RECIPE_COMPLEX;
    const eigen_system eigen = eigen_of(self, recipe, job.category);
    const double rate = numbers_at(self, recipe.numbers)[job.category];

    double sums[TILE] = {0};
    for (u32 first = 0; first < states; first += thread_count()) {
        const u32 count = min(thread_count(), states - first);
        if (thread_index() < count)
            ((SHARED factor *)self->shared)[thread_index()] =
                factor_of(eigen, first + thread_index(), recipe, rate, pairs);
        group_barrier();
        if (job.column < states && pairs)
            add_eigenvalues(self, eigen, job, first, count, true, sums);
        else if (job.column < states)
            add_eigenvalues(self, eigen, job, first, count, false, sums);
        group_barrier();
    }

    tile entries;
    for (u32 i = 0; i < TILE; i++)
        entries.at[i] = finished_entry(recipe, sums[i]);
    return entries;
}
#endif

KERNEL(build_matrices, PLAIN_THREADS)
{
    const context self = OPEN_CONTEXT();
    const u32 states = self.frame.states;
    const u64 jobs = (u64)self.frame.recipe_count * self.frame.categories * parts_of_matrix(&self);

    for (u64 index = group_index(); index < jobs; index += group_count()) {
        const tile_job job = tile_job_at(&self, index);
        const struct recipe recipe = recipe_at(&self, job.item);
        tile entries = tile_of(0);
#if GPU_DOUBLES
        if (recipe.kind != RECIPE_GIVEN)
            entries = exponential_tile(&self, recipe, job);
#endif
        for (u32 i = 0; i < TILE; i++)
            if (recipe.kind == RECIPE_GIVEN && job.row + i < states && job.column < states)
                entries.at[i] = given_entry(&self, recipe, job.category, job.row + i, job.column);
        store_tile(&self, recipe.matrix, job, entries, row_sum_of(&self, recipe));
    }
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
    const context self = OPEN_CONTEXT();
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
