/*
 * Rounds on NVIDIA's FP64 tensor cores, for up to 20 or up to 64 states.
 *
 * A warp has the rows of eight patterns in one category. Four adjacent threads share a row: the
 * thread with part q holds states q, q + 4, q + 8... That is how mma.m8n8k4 takes its left operand.
 * The matrix's rows are fed in an order that makes the product come out the same way, so results
 * stay in registers from step to step, and shared memory is not needed.
 */
#if GPU_FAMILY == FAMILY_TENSOR_20 || GPU_FAMILY == FAMILY_TENSOR_64

#define MOST_WALK_THREADS TENSOR_THREADS

enum {
    COLUMN_LENGTH = GPU_FAMILY == FAMILY_TENSOR_20 ? 20 : 64,
    ENTRIES = COLUMN_LENGTH / 4, /* Of a row, in one thread. */
    PAIRS = (ENTRIES + 1) / 2    /* One instruction adds to two entries. */
};

/* Where the instruction is missing, the host never chooses this family. */
FUNCTION void multiply_add(real left, real right, real *even, real *odd)
{
#if GPU_REAL_BITS == 64 && (!defined(__CUDACC__) || __CUDA_ARCH__ >= 800)
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(*even), "+d"(*odd)
                 : "d"(left), "d"(right));
#else
    *even = *odd = not_a_number();
#endif
}

FUNCTION u32 largest_in_row(u32 magnitude)
{
    for (u32 distance = 1; distance < 4; distance *= 2) {
        u32 other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(other)
                     : "r"(magnitude), "r"(distance));
        magnitude = max(magnitude, other);
    }
    return magnitude;
}

/* A thread's part of a row. Entries past the last state are 0. */
typedef struct row {
    real at[ENTRIES];
    int exponent;
    u32 state; /* In place of the entries, for FORM_STATES. */
} row;

typedef struct walker {
    place here;
    u32 lane, category;
    row held;
} walker;

FUNCTION walker start_walker(const context *self)
{
    const u32 index = thread_index() / 4, slot = index / self->frame.block;
    walker me;
    me.here = place_at(self, index % self->frame.block, thread_index() % 4, slot);
    me.lane = slot / self->frame.categories;
    me.category = slot % self->frame.categories;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        me.held.at[k] = 0;
    me.held.exponent = 0;
    me.held.state = 0;
    return me;
}

FUNCTION void prepare_chunk(const context *self, SHARED const struct step *steps, u32 count)
{
}

FUNCTION bool has_entry(const context *self, const walker *me, u32 k)
{
    return 4 * k + me->here.part < self->frame.states;
}

FUNCTION row fetch_row(const context *self, const walker *me, u32 form, u32 index)
{
    const u32 part = me->here.part;
    const u64 stride = self->frame.pattern_stride;
    row operand = me->held;
    if (form & FORM_STATES) {
        operand.state = *state_of(self, index, me->here.pattern);
        operand.exponent = 0;
    } else if (!(form & (FORM_HELD | FORM_ABSENT | FORM_FREQUENCIES))) {
        GLOBAL const real *values =
            values_of(self, index, me->category, me->here.pattern) + part * stride;
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand.at[k] = has_entry(self, me, k) ? values[4 * k * stride] : 0;
        operand.exponent = *exponent_of(self, index, me->category, me->here.pattern);
    } else if (form & FORM_FREQUENCIES) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand.at[k] = has_entry(self, me, k) ? numbers_at(self, index)[4 * k + part] : 0;
        operand.exponent = (int)numbers_at(self, index)[self->frame.states];
    } else if (form & FORM_ABSENT) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand.at[k] = 1;
        operand.exponent = 0;
    }
    return operand;
}

/* The matrix's entry from input state j to output state i is at i * output_step + j * input_step.
 */
FUNCTION void multiply(row *operand, GLOBAL const real *matrix, u32 output_step, u32 input_step)
{
    /* Column n of the instruction's result lands in part n / 2, as entry n % 2 of the pair. */
    const u32 n = thread_index() % 32 / 4, output = n / 2 + 4 * (n % 2);
    matrix += output * output_step + thread_index() % 4 * input_step;

    real sums[2 * PAIRS] = {0};
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++) {
#pragma unroll
        for (u32 pair = 0; pair < PAIRS; pair++)
            multiply_add(operand->at[k], matrix[8 * pair * output_step + 4 * k * input_step],
                         &sums[2 * pair], &sums[2 * pair + 1]);
    }
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        operand->at[k] = sums[k];
}

FUNCTION void apply_matrix(const context *self, const walker *me, u32 form, u32 index, row *operand)
{
    const u32 part = me->here.part;
    GLOBAL const real *matrix = matrix_of(self, index, me->category);
    if (!(form & FORM_MATRIX)) {
        if (form & FORM_STATES) {
#pragma unroll
            for (u32 k = 0; k < ENTRIES; k++)
                operand->at[k] = indicator(self, operand->state, 4 * k + part);
        }
    } else if (form & FORM_STATES) {
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            operand->at[k] = (matrix + operand->state * COLUMN_LENGTH + part)[4 * k];
    } else if (form & FORM_TRANSPOSED) {
        multiply(operand, matrix, COLUMN_LENGTH, 1);
    } else {
        multiply(operand, matrix, 1, COLUMN_LENGTH);
    }
}

/* All threads of a warp take part, also those past the last pattern. */
FUNCTION void run_step(const context *self, walker *me, struct step step)
{
    const place *here = &me->here;
    row first = fetch_row(self, me, step.first_form, step.first);
    row second = fetch_row(self, me, step.second_form, step.second);
    apply_matrix(self, me, step.first_form, step.first_matrix, &first);
    apply_matrix(self, me, step.second_form, step.second_matrix, &second);

    u32 magnitude = 0;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++) {
        first.at[k] = has_entry(self, me, k) ? first.at[k] * second.at[k] : 0;
        magnitude = max(magnitude, magnitude_of(first.at[k]));
    }

    if (step.action == STEP_TERM) {
        GLOBAL const wide *frequencies = numbers_at(self, step.second + here->part);
        wide value = 0;
#pragma unroll
        for (u32 k = 0; k < ENTRIES; k++)
            value = fma(has_entry(self, me, k) ? frequencies[4 * k] : 0, (wide)first.at[k], value);
        add_term(self, here, step, me->category, value, first.exponent);
        me->held = first;
        return;
    }

    const rescaling scale =
        rescale(largest_in_row(magnitude), (i64)first.exponent + second.exponent);
    const bool stores = step.action == STEP_STORE && here->present;
    const u64 stride = self->frame.pattern_stride;
    GLOBAL real *values =
        values_of(self, step.destination, me->category, here->pattern) + here->part * stride;
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++) {
        me->held.at[k] = first.at[k] * scale.factor;
        if (stores && has_entry(self, me, k))
            values[4 * k * stride] = me->held.at[k];
    }
    me->held.exponent = scale.exponent;
    if (stores && here->part == 0)
        *exponent_of(self, step.destination, me->category, here->pattern) = scale.exponent;
}

FUNCTION void run_round(const context *self, walker *me, SHARED const struct step *steps, u32 first,
                        u32 width)
{
    if (me->lane < width)
        run_step(self, me, steps[first + me->lane]);
    group_barrier();
}

#endif
