/* Matrices of four states: a thread builds a whole one. Series are left to matrices.cl. */
#if GPU_FAMILY == FAMILY_FOUR

typedef struct small_matrix {
    tile columns[5];
} small_matrix;

/* What the columns of one matrix have in common. */
typedef struct small_source {
    struct recipe recipe;
    u32 category;
#if GPU_DOUBLES
    exponential matrix;
    factor factors[4];
    bool pairs;
#endif
} small_source;

FUNCTION small_source open_recipe(const context *self, struct recipe recipe, u32 category,
                                  bool may_have_pairs)
{
    small_source source = {recipe, category};
#if GPU_DOUBLES
    source.pairs = may_have_pairs && recipe.kind == RECIPE_COMPLEX;
    if (recipe.kind == RECIPE_GIVEN)
        return source;

    /* One branch around all four lets their exponentials overlap. */
    source.matrix = exponential_of(self, recipe, category);
    if (source.matrix.is_short) {
#pragma unroll
        for (u32 k = 0; k < 4; k++)
            source.factors[k] = factor_of(&source.matrix, k, true, source.pairs);
    } else {
#pragma unroll
        for (u32 k = 0; k < 4; k++)
            source.factors[k] = factor_of(&source.matrix, k, false, source.pairs);
    }
#endif
    return source;
}

FUNCTION tile small_column(const context *self, const small_source *source, u32 j)
{
    tile column = tile_of(row_sum_of(self, source->recipe));
    if (j < 4 && source->recipe.kind == RECIPE_GIVEN)
        for (u32 i = 0; i < 4; i++)
            column.at[i] = given_entry(self, source->recipe, source->category, i, j);
#if GPU_DOUBLES
    if (j < 4 && source->recipe.kind != RECIPE_GIVEN) {
        const eigen_system *eigen = &source->matrix.eigen;
        wide_tile sums = starting_sums(&source->matrix, 0, j);
#pragma unroll
        for (u32 k = 0; k < 4; k++)
            add_eigenvalue(eigen->vectors + 4 * k, eigen->inverse + j, 4, k, source->factors[k],
                           source->pairs, &sums);
        column = finished_tile(&source->matrix, sums);
    }
#endif
    return column;
}

/* The whole launch shares the recipes out. */
FUNCTION void store_recipes(const context *self, bool may_have_pairs)
{
    const u32 categories = self->frame.categories;
    for (u64 job = (u64)group_index() * thread_count() + thread_index();
         job < self->frame.recipe_count * categories; job += (u64)group_count() * thread_count()) {
        const struct recipe recipe = recipe_at(self, (u32)job / categories);
        const u32 category = (u32)job % categories;
        const small_source source = open_recipe(self, recipe, category, may_have_pairs);
#pragma unroll
        for (u32 j = 0; j < 5; j++)
            ((GLOBAL tile *)matrix_of(self, recipe.matrix, category))[j] =
                small_column(self, &source, j);
    }
}

KERNEL(build_small_matrices, PLAIN_THREADS)
{
    context self;
    OPEN_CONTEXT(&self);
    store_recipes(&self, true);
}

#endif
