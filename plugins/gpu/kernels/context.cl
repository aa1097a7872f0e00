/* Where a kernel finds things. */

typedef struct context {
    struct frame frame;
    GLOBAL char *partials;
    GLOBAL char *annex;
    GLOBAL char *store;
    GLOBAL char *results;
    GLOBAL const char *message;
    SHARED u32 *sink;    /* This thread's, for prefetch_into_unit(). */
    SHARED char *shared; /* After the sinks. */
    bool streams;        /* See walk.cl. It is known when a kernel is compiled. */
} context;

/*
 * NVIDIA's cards can index a kernel's parameters where they lie. For an index that is not a
 * constant, AMD's compiler first copies all of them to each thread's scratch memory.
 */
FUNCTION void copy_carried(const struct parameters *parameters, u32 words, GLOBAL u64 *message)
{
#if HAS_PTX
    for (u32 word = thread_index(); word < words; word += thread_count())
        message[word] = parameters->carried[word];
#else
    if (words > 0 && thread_index() == 0)
#pragma unroll
        for (u32 word = 0; word < CARRIED_WORDS; word++)
            message[word] = parameters->carried[word];
#endif
}

/*
 * A short message comes in the kernel's parameters, which saves a transfer. Each group then writes
 * a copy of its own. The first group's lies where an uploaded one would, for the next kernel.
 */
FUNCTION void open_context(context *self, GLOBAL char *partials, GLOBAL char *annex,
                           GLOBAL char *store, GLOBAL char *results,
                           const struct parameters *parameters, SHARED uint4 *shared_memory)
{
    const u32 words = parameters->frame.carried_words;
    GLOBAL u64 *message = (GLOBAL u64 *)(store + sizeof(struct gate));
    if (words > 0)
        message += group_index() * CARRIED_WORDS;
    copy_carried(parameters, words, message);
    group_barrier();

    copy_frame(&self->frame, &parameters->frame);
#if GPU_FAMILY == FAMILY_FOUR /* Sizes that the compiler knows take no registers. */
    self->frame.states = self->frame.row_length = self->frame.column_length = 4;
    self->frame.square_length = 5 * 4;
    self->frame.strip_width = STRIP;
    self->frame.row_threads = 1;
#endif
    self->streams = false;
    self->partials = partials;
    self->annex = annex;
    self->store = store;
    self->results = results;
    self->message = (GLOBAL const char *)message;
    self->sink = (SHARED u32 *)shared_memory + thread_index();
    self->shared = (SHARED char *)(shared_memory + (thread_count() + 3) / 4);
}

#define OPEN_CONTEXT(self) open_context(self, partials, annex, store, results, &parameters, shared)

FUNCTION void fetch_early(const context *self, GLOBAL const void *address)
{
    if (!self->streams)
        prefetch_into_unit(self->sink, address);
}

/* `count` threads, of which this is number `index`, fetch a stretch of memory between them. */
FUNCTION void fetch_together(const context *self, GLOBAL const void *start, u32 bytes, u32 index,
                             u32 count)
{
    enum { SECTOR = 32 };
#pragma unroll 1
    for (u32 offset = index * SECTOR; HAS_PTX && offset < bytes; offset += count * SECTOR)
        fetch_early(self, (GLOBAL const char *)start + offset);
}

/* ---- The message ---- */

FUNCTION struct recipe recipe_at(const context *self, u32 index)
{
    return ((GLOBAL const struct recipe *)self->message)[index];
}

FUNCTION GLOBAL const struct step *steps_of(const context *self)
{
    return (GLOBAL const struct step *)(self->message + self->frame.steps_at);
}

FUNCTION bool is_on_path(const context *self, SHARED const struct step *step)
{
    return GPU_FAMILY == FAMILY_FOUR && !self->streams && (step->action & STEP_ON_PATH);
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

/* Only four states have an annex. Their cross products are a kernel of the general family. */
FUNCTION GLOBAL char *buffer_at(const context *self, u32 buffer)
{
    const bool in_annex = GPU_FAMILY <= FAMILY_FOUR && buffer >= self->frame.annex_start;
    return (in_annex ? self->annex : self->partials) +
           (in_annex ? buffer - self->frame.annex_start : buffer) * self->frame.buffer_bytes;
}

/* In a buffer: a row's first value. The next state's is strip_width further on. */
FUNCTION u64 values_at(const context *self, u32 category, u32 pattern)
{
    return pattern / STRIP * self->frame.strip_bytes +
           (category * self->frame.row_length * self->frame.strip_width + pattern % STRIP) *
               sizeof(real);
}

FUNCTION u64 exponent_at(const context *self, u32 category, u32 pattern)
{
    return pattern / STRIP * self->frame.strip_bytes + self->frame.exponents_at +
           (category * self->frame.strip_width + pattern % STRIP) * sizeof(int);
}

FUNCTION GLOBAL real *values_of(const context *self, u32 buffer, u32 category, u32 pattern)
{
    return (GLOBAL real *)(buffer_at(self, buffer) + values_at(self, category, pattern));
}

FUNCTION GLOBAL int *exponent_of(const context *self, u32 buffer, u32 category, u32 pattern)
{
    return (GLOBAL int *)(buffer_at(self, buffer) + exponent_at(self, category, pattern));
}

FUNCTION GLOBAL const u16 *state_of(const context *self, u32 tip, u32 pattern)
{
    GLOBAL const u16 *states = (GLOBAL const u16 *)(self->store + self->frame.tips_at);
    return states + ((u64)tip * self->frame.patterns + pattern);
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
           square * self->frame.square_length;
}

FUNCTION GLOBAL const wide *frequencies_of(const context *self, u32 slot, u32 category)
{
    return (GLOBAL const wide *)(self->store + self->frame.frequencies_at) +
           ((u64)slot * self->frame.categories + category) * (self->frame.states + 1);
}

FUNCTION wide pattern_weight(const context *self, u32 pattern)
{
    return ((GLOBAL const wide *)(self->store + self->frame.weights_at))[pattern];
}

FUNCTION GLOBAL wide *work_area(const context *self)
{
    return (GLOBAL wide *)(self->store + self->frame.work_at);
}

/* ---- Results ---- */

#if GPU_DOUBLES
/* Threads 2k and 2k + 1 call this, each with the group's sum k. */
FUNCTION void deliver(const context *self, double sum)
{
    GLOBAL volatile struct record *record =
        (GLOBAL struct record *)(self->results + sizeof(struct mailbox)) + group_index();
    const u32 part = (u32)(as_ulong(sum) >> thread_index() % 2 * 32);
    record->words[thread_index()] = (u64)self->frame.ticket << 32 | part;
}
#endif
