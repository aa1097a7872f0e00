/*
 * Rounds for four states. A thread has a whole row, and keeps its latest result in registers. The
 * matrices of a chunk of steps wait in shared memory; new ones are built straight into it.
 */
#if GPU_FAMILY == FAMILY_FOUR

#define MOST_WALK_THREADS WALK_THREADS

typedef struct row {
    tile values;
    int exponent;
    u32 state; /* In place of the other two, for FORM_STATES. */
} row;

typedef struct walker {
    place here;
    u32 lane, category;
    row held;
} walker;

FUNCTION walker start_walker(const context *self)
{
    const u32 slot = thread_index() / self->frame.block;
    walker me;
    me.here = place_at(self, thread_index() % self->frame.block, 0, slot);
    me.lane = slot / self->frame.categories;
    me.category = slot % self->frame.categories;
    me.held.values = tile_of(0);
    me.held.exponent = 0;
    me.held.state = 0;
    return me;
}

/* [step][operand][category] */
FUNCTION SHARED small_matrix *staged_matrices(const context *self)
{
    return (SHARED small_matrix *)(self->shared + self->frame.shared_spare_at);
}

FUNCTION void prepare_chunk(const context *self, SHARED const struct step *steps, u32 count)
{
    const u32 categories = self->frame.categories;
    for (u32 job = thread_index(); job < 2 * count * categories; job += thread_count()) {
        const u32 operand = job / categories, category = job % categories;
        const struct step step = steps[operand / 2];
        const u32 form = operand % 2 ? step.second_form : step.first_form;
        const u32 matrix = operand % 2 ? step.second_matrix : step.first_matrix;
        if (form & FORM_RECIPE)
            staged_matrices(self)[job] =
                build_small(self, recipe_at(self, matrix), category, false);
        else if (form & FORM_MATRIX)
            staged_matrices(self)[job] = *(GLOBAL small_matrix *)matrix_of(self, matrix, category);
    }
}

FUNCTION row fetch_row(const context *self, const walker *me, u32 form, u32 index)
{
    row operand = me->held;
    if (form & FORM_STATES) {
        operand.state = *state_of(self, index, me->here.pattern);
        operand.exponent = 0;
    } else if (!(form & (FORM_HELD | FORM_ABSENT | FORM_FREQUENCIES))) {
        GLOBAL const real *values = values_of(self, index, me->category, me->here.pattern);
        for (u64 i = 0; i < 4; i++)
            operand.values.at[i] = values[i * self->frame.pattern_stride];
        operand.exponent = *exponent_of(self, index, me->category, me->here.pattern);
    } else if (form & FORM_FREQUENCIES) {
        for (u32 i = 0; i < 4; i++)
            operand.values.at[i] = (real)numbers_at(self, index)[i];
        operand.exponent = (int)numbers_at(self, index)[4];
    } else if (form & FORM_ABSENT) {
        operand.values = tile_of(1);
        operand.exponent = 0;
    }
    return operand;
}

FUNCTION tile apply_matrix(const context *self, u32 form, row operand,
                           SHARED const small_matrix *matrix)
{
    tile result = operand.values;
    if (!(form & FORM_MATRIX)) {
        if (form & FORM_STATES)
            for (u32 i = 0; i < 4; i++)
                result.at[i] = indicator(self, operand.state, i);
    } else if (form & FORM_STATES) {
        result = matrix->columns[operand.state];
    } else if (form & FORM_TRANSPOSED) {
        for (u32 j = 0; j < 4; j++) {
            const tile column = matrix->columns[j];
            result.at[j] = 0;
            for (u32 i = 0; i < 4; i++)
                result.at[j] = fma(column.at[i], operand.values.at[i], result.at[j]);
        }
    } else {
        result = tile_of(0);
        for (u32 j = 0; j < 4; j++)
            result = tile_fma(matrix->columns[j], operand.values.at[j], result);
    }
    return result;
}

FUNCTION void run_step(const context *self, walker *me, struct step step, u32 index)
{
    const u32 categories = self->frame.categories;
    SHARED const small_matrix *matrix =
        staged_matrices(self) + 2 * index * categories + me->category;

    /* Both loads start before either is used. */
    const row first = fetch_row(self, me, step.first_form, step.first);
    const row second = fetch_row(self, me, step.second_form, step.second);
    const tile product =
        tile_product(apply_matrix(self, step.first_form, first, matrix),
                     apply_matrix(self, step.second_form, second, matrix + categories));

    if (step.action == STEP_TERM) {
        wide value = 0;
        for (u32 i = 0; i < 4; i++)
            value = fma(numbers_at(self, step.second)[i], (wide)product.at[i], value);
        add_term(self, &me->here, step, me->category, value, first.exponent);
        return;
    }

    const rescaling scale =
        rescale(magnitude_of_tile(product), (i64)first.exponent + second.exponent);
    me->held.values = tile_product(product, tile_of(scale.factor));
    me->held.exponent = scale.exponent;
    if (step.action == STEP_STORE) {
        GLOBAL real *values = values_of(self, step.destination, me->category, me->here.pattern);
        for (u64 i = 0; i < 4; i++)
            values[i * self->frame.pattern_stride] = me->held.values.at[i];
        *exponent_of(self, step.destination, me->category, me->here.pattern) = scale.exponent;
    }
}

FUNCTION void run_round(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                        u32 width)
{
    if (me->lane < width && me->here.present)
        run_step(self, me, steps[first + me->lane], first + me->lane);
    group_barrier();
}

#endif
