/* Rows read straight from memory, for the general walk and the gradients. */
#if GPU_FAMILY == FAMILY_GENERAL || GPU_FAMILY == FAMILY_FOUR

typedef struct operand {
    u32 form, index, matrix;
    u32 category, pattern;
} operand;

FUNCTION operand first_operand(struct step step, u32 category, u32 pattern)
{
    operand source = {step.first_form, step.first, step.first_matrix, category, pattern};
    return source;
}

FUNCTION operand second_operand(struct step step, u32 category, u32 pattern)
{
    operand source = {step.second_form, step.second, step.second_matrix, category, pattern};
    return source;
}

FUNCTION int operand_exponent(const context *self, operand source)
{
    if (source.form & (FORM_ABSENT | FORM_STATES))
        return 0;
    if (source.form & FORM_FREQUENCIES)
        return (int)frequencies_of(self, source.index, source.category)[self->frame.states];
    return *exponent_of(self, source.index, source.category, source.pattern);
}

/* Before any matrix. It is 0 past the last state. */
FUNCTION real plain_entry(const context *self, operand source, u32 state)
{
    if (state >= self->frame.states)
        return 0;
    if (source.form & FORM_ABSENT)
        return 1;
    if (source.form & FORM_FREQUENCIES)
        return (real)frequencies_of(self, source.index, source.category)[state];
    if (source.form & FORM_STATES)
        return indicator(self, *state_of(self, source.index, source.pattern), state);
    return values_of(self, source.index, source.category,
                     source.pattern)[state * self->frame.strip_width];
}

/* A tile of matrix x row. Loads go in batches, since few threads are there to hide their delay. */
FUNCTION tile multiply_columns(const context *self, GLOBAL const real *entries,
                               GLOBAL const real *values)
{
    enum { BATCH = 320 / GPU_REAL_BITS };
    const u32 length = self->frame.column_length, stride = self->frame.strip_width;
    tile result = tile_of(0);
    u32 left = self->frame.states;
#pragma unroll 1
    for (; left >= BATCH; left -= BATCH) {
        tile columns[BATCH];
        real factors[BATCH];
#pragma unroll
        for (u32 k = 0; k < BATCH; k++, entries += length, values += stride) {
            columns[k] = *(GLOBAL const tile *)entries;
            factors[k] = *values;
        }
#pragma unroll
        for (u32 k = 0; k < BATCH; k++)
            result = tile_fma(columns[k], factors[k], result);
    }
    for (; left > 0; left--, entries += length, values += stride)
        result = tile_fma(*(GLOBAL const tile *)entries, *values, result);
    return result;
}

/* The operand's entries from state `start` on. Those past the last state are 0. */
FUNCTION tile operand_tile(const context *self, operand source, u32 start)
{
    const u32 states = self->frame.states, length = self->frame.column_length;
    const u32 stride = self->frame.strip_width;
    tile result = tile_of(0);
    if (!(source.form & FORM_MATRIX)) {
        for (u32 i = 0; i < TILE; i++)
            result.at[i] = plain_entry(self, source, start + i);
        return result;
    }

    GLOBAL const real *matrix = matrix_of(self, source.matrix, source.category);
    if (source.form & FORM_STATES) {
        u32 state = *state_of(self, source.index, source.pattern);
        return *(GLOBAL const tile *)(matrix + state * length + start);
    }

    GLOBAL const real *values = values_of(self, source.index, source.category, source.pattern);
    if (source.form & FORM_TRANSPOSED) {
#pragma unroll 4
        for (u32 j = 0; j < states; j++) {
            tile entries;
            for (u32 i = 0; i < TILE; i++)
                entries.at[i] = start + i < states ? matrix[(start + i) * length + j] : 0;
            result = tile_fma(entries, values[j * stride], result);
        }
        return result;
    }
    return multiply_columns(self, matrix + start, values);
}

#endif
