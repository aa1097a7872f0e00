/*
 * Matrices times rows on NVIDIA's FP64 tensor cores. A warp has the rows of eight patterns.
 *
 * In mma.m8n8k4, thread 4n + q gives entry q of row n on the left and entry (q, n) on the right,
 * and gets entries 2q and 2q + 1 of row n. States may be numbered in any way for each instruction.
 * They are numbered so that a product comes out as rows.cl holds it, and never leaves registers.
 */
#if GPU_FAMILY == FAMILY_TENSOR_20 || GPU_FAMILY == FAMILY_TENSOR_64

#if GPU_FAMILY == FAMILY_TENSOR_20
#define WALK_BOUNDS TENSOR_THREADS, 2
#else
#define WALK_BOUNDS TENSOR_THREADS, 1
#endif

enum { WOVEN_AT = WOVEN_START(ROW_LENGTH) };

typedef GLOBAL const real *matrix_handle;

typedef struct __attribute__((aligned(2 * sizeof(real)))) pair {
    real even, odd;
} pair;

/* Matrices are too large for that, so they come from memory as they are needed. */
FUNCTION void stage_steps(const context *self, SHARED const struct step *steps, u32 count)
{
}

FUNCTION links find_links(const context *self, struct step step, u32 index)
{
    return links_of(self, step);
}

FUNCTION matrix_handle find_matrix(const context *self, u32 operand, u32 index, u32 category)
{
    return matrix_of(self, index, category);
}

FUNCTION void take_column(row *operand, matrix_handle matrix)
{
    GLOBAL const real *column = matrix + operand->state * ROW_LENGTH;
#pragma unroll
    for (u32 k = 0; k < TILED_ENTRIES; k += TILE) {
        const tile entries = *(GLOBAL const tile *)(column + thread_offset(k) + entry_offset(k));
        for (u32 i = 0; i < TILE; i++)
            operand->at[k + i] = entries.at[i];
    }
    if (ENTRIES > TILED_ENTRIES)
        operand->at[ENTRIES - 1] = column[state_of_entry(ENTRIES - 1)];
}

/* Where the instruction is missing, the host never chooses this family. */
FUNCTION void multiply_add(real left, real right, real *first, real *second)
{
#if GPU_REAL_BITS == 64 && GPU_TENSOR_CORES
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(*first), "+d"(*second)
                 : "d"(left), "d"(right));
#else
    *first = *second = not_a_number();
#endif
}

/* From the state of the thread's entry k to the output state `start` + `own`. */
FUNCTION GLOBAL const real *find_entry(matrix_handle matrix, u32 k, u32 start, u32 own,
                                       bool transposed)
{
    if (transposed)
        return matrix + (own * ROW_LENGTH + thread_offset(k)) +
               (start * ROW_LENGTH + entry_offset(k));
    const u32 in_copy = TILE * (own / TILE * TILE + part_of_thread()) + own % TILE;
    return matrix + in_copy + (WOVEN_AT + TILE * (k * ROW_LENGTH + start));
}

/* To that state and the next. */
FUNCTION pair load_pair(matrix_handle matrix, u32 k, u32 start, u32 own, bool transposed)
{
    GLOBAL const real *first = find_entry(matrix, k, start, own, transposed);
    if (!transposed)
        return *(GLOBAL const pair *)first;
    pair entries = {first[0], first[ROW_LENGTH]};
    return entries;
}

FUNCTION void multiply(row *operand, matrix_handle matrix, bool transposed)
{
    const u32 n = thread_index() % 32 / 4;
    real sums[ENTRIES + 1] = {0};
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++) {
#pragma unroll
        for (u32 out = 0; out < TILED_ENTRIES; out += TILE) {
            const pair entries = load_pair(matrix, k, 4 * out, 2 * n, transposed);
            multiply_add(operand->at[k], entries.even, &sums[out], &sums[out + 2]);
            multiply_add(operand->at[k], entries.odd, &sums[out + 1], &sums[out + 3]);
        }
        if (ENTRIES > TILED_ENTRIES) /* Four states are left, so half of this goes unused. */
            multiply_add(operand->at[k],
                         *find_entry(matrix, k, 4 * TILED_ENTRIES, n / 2, transposed),
                         &sums[ENTRIES - 1], &sums[ENTRIES]);
    }
#pragma unroll
    for (u32 k = 0; k < ENTRIES; k++)
        operand->at[k] = sums[k];
}

FUNCTION u32 largest_in_row(u32 magnitude)
{
    for (u32 distance = 1; distance < ROW_THREADS; distance *= 2) {
        u32 other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(other)
                     : "r"(magnitude), "r"(distance));
        magnitude = max(magnitude, other);
    }
    return magnitude;
}

#endif
