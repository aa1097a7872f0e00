/*
 * Rows in registers, for all families but the general one. With four states a thread has a whole
 * row. On tensor cores four adjacent threads share it: of every 16 states each has 4 that are
 * adjacent, and of 4 that are left over, one.
 */
#if GPU_FAMILY != FAMILY_GENERAL

enum {
    ROW_LENGTH = GPU_FAMILY == FAMILY_FOUR        ? 4
                 : GPU_FAMILY == FAMILY_TENSOR_20 ? 20
                                                  : 64,
    ROW_THREADS = GPU_FAMILY == FAMILY_FOUR ? 1 : 4,
    ENTRIES = ROW_LENGTH / ROW_THREADS,
    TILED_ENTRIES = ENTRIES / TILE * TILE
};

/* A thread's part of a row. Entries past the last state are 0. */
typedef struct row {
    real at[ENTRIES];
    int exponent;
    u32 state; /* In place of the entries, for FORM_STATES. */
} row;

/* Where a step's buffers start, or a tip's states. */
typedef struct __attribute__((aligned(16))) links {
    GLOBAL char *second, *destination, *first;
} links;

FUNCTION GLOBAL char *operand_start(const context *self, u32 form, u32 index)
{
    return form & FORM_STATES ? (GLOBAL char *)state_of(self, index, 0) : buffer_at(self, index);
}

FUNCTION links links_of(const context *self, struct step step)
{
    links found = {operand_start(self, step.second_form, step.second),
                   buffer_at(self, step.destination),
                   operand_start(self, step.first_form, step.first)};
    return found;
}

/* PoCL inlines every function that asks for its thread; see dialect.cl. */
FUNCTION u32 part_of_thread(void)
{
    return ROW_THREADS == 1 ? 0 : thread_index() % ROW_THREADS;
}

/*
 * An entry's state is the sum of these two. Added to a pointer one after the other, the second
 * becomes a constant in the instruction; their 32-bit sum would cost five instructions a load.
 */
FUNCTION u32 thread_offset(u32 k)
{
    return part_of_thread() * (k < TILED_ENTRIES ? TILE : 1);
}

FUNCTION u32 entry_offset(u32 k)
{
    return k / TILE * TILE * ROW_THREADS + k % TILE;
}

FUNCTION u32 state_of_entry(u32 k)
{
    return thread_offset(k) + entry_offset(k);
}

FUNCTION bool is_state(const context *self, u32 k)
{
    return GPU_FAMILY == FAMILY_FOUR || state_of_entry(k) < self->frame.states;
}

#endif
