/*
 * Matrices times rows of four states. The matrices of a chunk of steps wait in shared memory, and
 * new ones are built straight into it. So do the steps' addresses: a warp that works alone takes
 * several cycles for any instruction, and these were a third of a step's.
 */
#if GPU_FAMILY == FAMILY_FOUR

#define WALK_BOUNDS WALK_THREADS, 1

typedef SHARED const small_matrix *matrix_handle;

FUNCTION SHARED links *staged_links(const context *self, u32 index)
{
    return (SHARED links *)(self->shared + self->frame.shared_spare_at + index * LINK_BYTES);
}

FUNCTION links find_links(const context *self, struct step step, u32 index)
{
    const links found = *staged_links(self, index);
    assume_global(found.first);
    assume_global(found.second);
    assume_global(found.destination);
    return found;
}

/* [step][operand][category] */
FUNCTION SHARED small_matrix *staged_matrices(const context *self)
{
    return (SHARED small_matrix *)staged_links(self, self->frame.chunk);
}

FUNCTION void stage_steps(const context *self, SHARED const struct step *steps, u32 count)
{
    /* The last threads have the fewest matrices to fetch. */
    for (u32 index = thread_count() - 1 - thread_index(); index < count; index += thread_count())
        *staged_links(self, index) = links_of(self, steps[index]);

    const u32 categories = self->frame.categories;
    for (u32 job = thread_index(); job < 2 * count * categories; job += thread_count()) {
        const u32 operand = job / categories, category = job % categories;
        const struct step step = steps[operand / 2];
        const u32 form = operand % 2 ? step.second_form : step.first_form;
        const u32 index = operand % 2 ? step.second_matrix : step.first_matrix;
        SHARED small_matrix *staged = &staged_matrices(self)[job];

        if (!self->streams && (form & FORM_RECIPE)) {
            const small_source source = open_recipe(self, recipe_at(self, index), category, false);
#pragma unroll
            for (u32 j = 0; j < 5; j++)
                staged->columns[j] = small_column(self, &source, j);
        } else if (form & FORM_MATRIX) {
            *staged = *(GLOBAL const small_matrix *)matrix_of(self, index, category);
        }
    }
}

/* `operand` counts the chunk's operands; `index` is the one in the step. */
FUNCTION matrix_handle find_matrix(const context *self, u32 operand, u32 index, u32 category)
{
    return staged_matrices(self) + operand * self->frame.categories + category;
}

FUNCTION void take_column(row *operand, matrix_handle matrix)
{
    const tile column = matrix->columns[operand->state];
    for (u32 i = 0; i < 4; i++)
        operand->at[i] = column.at[i];
}

FUNCTION void multiply(row *operand, matrix_handle matrix, bool transposed)
{
    tile sums = tile_of(0);
    for (u32 j = 0; j < 4; j++) {
        const tile column = matrix->columns[j];
        for (u32 i = 0; i < 4; i++) {
            const u32 input = transposed ? i : j, output = transposed ? j : i;
            sums.at[output] = fma(column.at[i], operand->at[input], sums.at[output]);
        }
    }
    for (u32 i = 0; i < 4; i++)
        operand->at[i] = sums.at[i];
}

FUNCTION u32 largest_in_row(u32 magnitude)
{
    return magnitude;
}

#endif
