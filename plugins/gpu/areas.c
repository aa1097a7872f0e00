/* The library keeps buffers and matrices under 2^47 bytes, so no size wraps. */
#include "areas.h"

#include <inttypes.h>

enum { ALIGNMENT = 256 };

#define MIB (1024.0 * 1024.0)

void areas_size_items(layout *self, const hmsx_shape *shape)
{
    struct frame *frame = &self->frame;
    const uint64_t states = frame->states = shape->state_count;
    const uint64_t categories = frame->categories = shape->category_count;
    frame->patterns = shape->pattern_count;

    /* Kernels that hold rows in registers have these sizes built in. */
    const int32_t family = self->program.family;
    frame->row_length = family == FAMILY_TENSOR_20 ? 20 : family == FAMILY_TENSOR_64 ? 64 : states;
    frame->strip_width = family == FAMILY_GENERAL ? smaller(frame->patterns, STRIP) : STRIP;

    const uint64_t rows = categories * frame->strip_width;
    frame->exponents_at = rows * frame->row_length * self->real_bytes;
    frame->strip_bytes = round_up(frame->exponents_at + rows * sizeof(int32_t), WARP);
    frame->buffer_bytes = pieces(frame->patterns, STRIP) * frame->strip_bytes;

    frame->column_length = round_up(frame->row_length, TILE);
    frame->column_count = larger(frame->row_length, states + 1);
    frame->woven_at = is_tensor(self) ? WOVEN_START(frame->column_length) : 0;
    frame->square_length = is_tensor(self) ? frame->woven_at + frame->row_length * frame->row_length
                                           : frame->column_count * frame->column_length;
    self->matrix_bytes = categories * frame->square_length * self->real_bytes;
    frame->eigen_bytes =
        round_up((states * (2 * frame->column_length + 3) + 1) * sizeof(double), WARP);
}

static void size_messages(layout *self, const hmsx_shape *shape)
{
    enum { LEAST_ITEMS = 1 << 10, MOST_ITEMS = 1 << 16, TASKS = 256 };
    const struct frame *frame = &self->frame;
    const uint64_t squares = (uint64_t)frame->categories * frame->states * frame->states;
    /* A matrix that is given takes more numbers than the sources of any other. */
    const uint64_t given = smaller(shape->matrix_count * (squares + 1), MOST_ITEMS);
    const uint64_t vectors = 4 * 3 * (uint64_t)frame->categories;

    self->message = (capacity){
        .recipes = smaller(larger(shape->matrix_count, 1), MOST_ITEMS),
        .steps = smaller(larger(4 * (uint64_t)shape->buffer_count, LEAST_ITEMS), MOST_ITEMS),
        .tasks = TASKS,
        .numbers = LEAST_ITEMS + given + vectors,
    };
    self->message_bytes = self->message.recipes * sizeof(struct recipe) +
                          self->message.steps * sizeof(struct step) + TASKS * sizeof(struct task) +
                          (self->message.numbers + 1) * sizeof(double);
    self->carrying_groups = 8 * self->busy_groups;

    const uint64_t derivative_groups =
        shape->buffer_count * pieces(frame->patterns, self->plain_threads);
    self->record_count = larger(pieces(frame->patterns, frame->block) + TASKS,
                                smaller(derivative_groups, MOST_ITEMS / 4));
}

/* One [S][column_length] array of doubles. */
static uint64_t wide_square_bytes(const struct frame *frame)
{
    return (uint64_t)frame->states * frame->column_length * sizeof(double);
}

/* Nothing says at creation whether a model will need series, so their room is kept modest. */
static void size_series(layout *self, const hmsx_shape *shape, const device_limits *limits)
{
    enum { MOST_POWER_BYTES = 256 << 20, SHARE_OF_DEVICE = 64, MOST_SQUARING_BYTES = 8 << 20 };
    const uint64_t square = wide_square_bytes(&self->frame);
    const uint64_t room = smaller(MOST_POWER_BYTES, limits->memory_bytes / SHARE_OF_DEVICE);
    self->power_slots = self->basic ? 0 : smaller(shape->model_count, room / (MOST_TERMS * square));
    if (self->power_slots == 0)
        return;

    const uint64_t squares = (uint64_t)shape->matrix_count * shape->category_count;
    const uint64_t affordable = smaller(room, MOST_SQUARING_BYTES) / (2 * square);
    self->squaring_groups = larger(1, smaller(smaller(squares, 4 * self->busy_groups), affordable));
}

static uint64_t take(uint64_t *used, uint64_t bytes)
{
    uint64_t start = *used;
    *used += round_up(bytes, ALIGNMENT);
    return start;
}

static void place_every_buffer(layout *self, const hmsx_shape *shape)
{
    self->first_spare = shape->buffer_count;
    self->frame.annex_start = self->buffer_places = self->first_spare + self->frame.tracks;
    self->matrix_places = shape->matrix_count;
}

/* The spares come first, and the tips' places have no memory. */
static void place_lean_buffers(layout *self, const hmsx_shape *shape)
{
    /* A sampler stores about a third of its inner nodes. The rest is for values that linger. */
    enum { PERCENT_STORED = 42, FEW = 2, LINGERING_MATRICES = 64 };
    const uint64_t inner = shape->buffer_count - shape->tip_count;
    const uint64_t stored = smaller(inner * PERCENT_STORED / 100 + FEW, shape->buffer_count);
    self->frame.annex_start = self->frame.tracks + stored;
    self->first_tip = self->frame.tracks + shape->buffer_count;
    self->buffer_places = self->first_tip + shape->tip_count;
    self->matrix_places = (uint32_t)shape->matrix_count + shape->tip_count + LINGERING_MATRICES;
    self->annex_bytes = (self->first_tip - self->frame.annex_start) * self->frame.buffer_bytes;
}

static void place_areas(layout *self, const hmsx_shape *shape)
{
    enum { MOST_WORK_ENTRIES = 1 << 19, MOST_STAGING = 4 << 20 };
    struct frame *frame = &self->frame;
    const uint64_t patterns = frame->patterns, square = (uint64_t)frame->states * frame->states;
    const uint64_t sites = SITE_ORDERS * patterns;

    /* For the values of some edges' patterns, for tables of cross products and their sum, or for
     * adjoints. */
    const uint64_t wanted = larger(shape->buffer_count * patterns,
                                   smaller(shape->buffer_count, self->busy_groups) * square);
    const uint64_t adjoints = (uint64_t)shape->tip_count * 2 * frame->categories * square;
    self->work_entries =
        larger(smaller(larger(wanted, adjoints), MOST_WORK_ENTRIES), larger(patterns, 2 * square));

    uint64_t used = 0;
    const uint64_t copies = (uint64_t)self->carrying_groups * CARRIED_WORDS * sizeof(u64);
    take(&used, sizeof(struct gate) + larger(self->message_bytes, copies));
    frame->eigens_at =
        take(&used, (self->basic ? 1 : shape->model_count) * (uint64_t)frame->eigen_bytes);
    frame->powers_at = take(&used, wide_square_bytes(frame) * MOST_TERMS * self->power_slots);
    frame->frequencies_at = take(&used, (uint64_t)shape->model_count * frame->categories *
                                            (frame->states + 1) * self->wide_bytes);
    frame->weights_at = take(&used, patterns * self->wide_bytes);
    frame->sorted_at = take(&used, patterns * sizeof(u32));
    frame->sites_at = take(&used, sites * sizeof(double));
    frame->matrices_at = take(&used, self->matrix_places * self->matrix_bytes);
    frame->tips_at = take(&used, (uint64_t)shape->tip_count * patterns * sizeof(u16));
    frame->sums_at = take(&used, sites * SCALED_BYTES);
    frame->work_at = take(&used, larger(self->work_entries * self->wide_bytes,
                                        2 * wide_square_bytes(frame) * self->squaring_groups));
    self->store_bytes = used;

    frame->mirror_at = round_up(record_at(self->record_count), ALIGNMENT);
    self->results_bytes = frame->mirror_at + sites * sizeof(double);

    self->scratch_bytes = larger(larger(frame->buffer_bytes, self->matrix_bytes),
                                 larger(frame->eigen_bytes, sites * SCALED_BYTES));
    self->scratch_bytes = larger(self->scratch_bytes, self->work_entries * self->wide_bytes);
    self->staging_bytes = round_up(
        larger(2 * self->message_bytes, smaller(2 * self->scratch_bytes, MOST_STAGING)), ALIGNMENT);
}

static hmsx_status check_sizes(const layout *self, const device_limits *limits)
{
    const uint64_t total = self->partials_bytes + self->store_bytes + self->results_bytes;
    if (total > limits->memory_bytes)
        return gpu_host->fail(HMSX_ERROR_MEMORY,
                              "the instance needs %" PRIu64 " bytes (%.0f MiB) of device memory, "
                              "and %s has %.0f MiB",
                              total, total / MIB, limits->name, limits->memory_bytes / MIB);

    const uint64_t largest = larger(self->partials_bytes, self->store_bytes);
    if (largest > limits->largest_allocation)
        return gpu_host->fail(HMSX_ERROR_MEMORY,
                              "the instance needs %" PRIu64 " bytes (%.0f MiB) of device memory in "
                              "one piece, and %s allocates at most %.0f MiB at a time",
                              largest, largest / MIB, limits->name,
                              limits->largest_allocation / MIB);

    if (self->record_count > limits->group_count)
        return gpu_host->fail(
            HMSX_ERROR_NO_DEVICE,
            "%" PRIu32 " patterns need %" PRIu32 " work-groups in a launch, and %s allows %" PRIu32,
            self->frame.patterns, self->record_count, limits->name, limits->group_count);

    const size_t parameters =
        sizeof(struct parameters) + (DEVICE_KERNEL_MEMORIES + 1) * sizeof(u64);
    if (parameters > limits->parameter_bytes)
        return gpu_host->fail(HMSX_ERROR_NO_DEVICE,
                              "the kernels take %zu bytes of parameters, and %s allows %" PRIu32,
                              parameters, limits->name, limits->parameter_bytes);
    return HMSX_OK;
}

hmsx_status areas_place(layout *self, const hmsx_shape *shape, const device_limits *limits)
{
    if (self->is_lean)
        place_lean_buffers(self, shape);
    else
        place_every_buffer(self, shape);
    self->partials_bytes = self->frame.annex_start * self->frame.buffer_bytes;
    size_messages(self, shape);
    size_series(self, shape, limits);
    place_areas(self, shape);
    return check_sizes(self, limits);
}
