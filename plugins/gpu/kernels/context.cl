/* Where a kernel finds things. */

typedef struct context {
    struct frame frame;
    GLOBAL char *partials;
    GLOBAL char *store;
    GLOBAL char *results;
    GLOBAL const char *message;
    SHARED char *shared;
} context;

/*
 * A short message comes in the kernel's parameters, which saves a transfer. Each group then writes
 * a copy of its own. The first group's lies where an uploaded one would, for the next kernel.
 */
FUNCTION context open_context(GLOBAL char *partials, GLOBAL char *store, GLOBAL char *results,
                              const struct parameters *parameters, SHARED uint4 *shared_memory)
{
    const u32 words = parameters->frame.carried_words;
    GLOBAL u64 *message = (GLOBAL u64 *)(store + parameters->frame.message_at);
    if (words > 0)
        message += group_index() * CARRIED_WORDS;
    for (u32 word = thread_index(); word < words; word += thread_count())
        message[word] = parameters->carried[word];
    group_barrier();

    context self;
    self.frame = parameters->frame;
    self.partials = partials;
    self.store = store;
    self.results = results;
    self.message = (GLOBAL const char *)message;
    self.shared = (SHARED char *)shared_memory;
    return self;
}

#define OPEN_CONTEXT() open_context(partials, store, results, &parameters, shared)

/* ---- The message ---- */

FUNCTION struct recipe recipe_at(const context *self, u32 index)
{
    return ((GLOBAL const struct recipe *)self->message)[index];
}

FUNCTION GLOBAL const struct step *steps_of(const context *self)
{
    return (GLOBAL const struct step *)(self->message + self->frame.steps_at);
}

FUNCTION GLOBAL const wide *numbers_at(const context *self, u32 position)
{
    return (GLOBAL const wide *)(self->message + self->frame.numbers_at) + position;
}

FUNCTION scaled category_weight(const context *self, u32 position, u32 category)
{
    GLOBAL const wide *pair = numbers_at(self, position + 2 * category);
    return scaled_of(pair[0], (int)pair[1]);
}

/* ---- Buffers and matrices ---- */

/* A row's first value. The next state's is pattern_stride further on. */
FUNCTION GLOBAL real *values_of(const context *self, u32 buffer, u32 category, u32 pattern)
{
    GLOBAL real *values = (GLOBAL real *)(self->partials + buffer * self->frame.buffer_bytes);
    return values + ((u64)(category * self->frame.states) * self->frame.pattern_stride + pattern);
}

FUNCTION GLOBAL int *exponent_of(const context *self, u32 buffer, u32 category, u32 pattern)
{
    GLOBAL char *start = self->partials + buffer * self->frame.buffer_bytes;
    GLOBAL int *exponents = (GLOBAL int *)(start + self->frame.exponents_at);
    return exponents + ((u64)category * self->frame.pattern_stride + pattern);
}

FUNCTION GLOBAL const u16 *state_of(const context *self, u32 tip, u32 pattern)
{
    GLOBAL const u16 *states = (GLOBAL const u16 *)(self->store + self->frame.tips_at);
    return states + ((u64)tip * self->frame.pattern_stride + pattern);
}

/* The partial likelihood of `state`, at a tip that shows `observed`. */
FUNCTION real indicator(const context *self, u32 observed, u32 state)
{
    return observed == state || observed == self->frame.states ? 1 : 0;
}

/* Stored by columns and padded with zeros, so that a tip's state selects adjacent entries. */
FUNCTION GLOBAL real *matrix_of(const context *self, u32 matrix, u32 category)
{
    u64 square = (u64)matrix * self->frame.categories + category;
    return (GLOBAL real *)(self->store + self->frame.matrices_at) +
           square * (self->frame.column_count * self->frame.column_length);
}

FUNCTION wide pattern_weight(const context *self, u32 pattern)
{
    return ((GLOBAL const wide *)(self->store + self->frame.weights_at))[pattern];
}

/* ---- Results ---- */

#if GPU_DOUBLES
/* One thread calls this, after a barrier that follows the group's other writes to the results. */
FUNCTION void deliver(const context *self, double first, double second, double third)
{
    GLOBAL volatile struct record *record = (GLOBAL struct record *)self->results + group_index();
    record->sums[0] = as_ulong(first);
    record->sums[1] = as_ulong(second);
    record->sums[2] = as_ulong(third);
    fence_for_host();
    record->ticket = self->frame.ticket;
}
#endif
