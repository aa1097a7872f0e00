#include "choice.h"

#include "areas.h"
#include "common/try.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    CPU_THREADS = 64,   /* One size for all groups: PoCL compiles a kernel again for each. */
    UNIT_THREADS = 512, /* How many threads of a walk a compute unit holds. */
    SHARED_BUDGET = 48 << 10,
    STREAM_BUDGET = 32 << 10, /* More groups share a compute unit. */
    MOST_TRACKS = 128,
    TIPS_PER_TRACK = 16,
    LEAST_SHARED_BLOCK = 8, /* With fewer patterns, the tracks of a warp diverge too much. */
    MOST_CHUNK = 256,
    FOUR_CATEGORIES = 16, /* With more, the matrices of a round crowd shared memory. */
    TENSOR_PATTERNS = 8,  /* The rows of one tensor instruction. */
    RECORD_THREADS = 8    /* Each word of a record is written by a thread of its own. */
};

const char *gpu_kernel_names(const device_limits *limits)
{
    if (!limits->doubles)
        return "basic";
    if (limits->tensor_cores)
        return limits->fast_tensor ? "tensor portable" : "portable tensor";
    /* Here "basic" is only for testing what a device without doubles gets. */
    return limits->host_memory ? "portable basic" : "portable";
}

static uint32_t power_of_two_up_to(uint64_t bound)
{
    uint32_t power = 1;
    while (2 * (uint64_t)power <= bound)
        power *= 2;
    return power;
}

static int32_t choose_family(const hmsx_shape *shape, const device_limits *limits)
{
    const uint32_t states = shape->state_count, categories = shape->category_count;
    if (states == 4 && categories <= smaller(FOUR_CATEGORIES, limits->group_size) &&
        limits->shared_bytes >= SHARED_BUDGET / 2)
        return FAMILY_FOUR;

    /* Cards that are slow in double would lose by computing single precision this way. */
    bool tensor = strcmp(shape->kernel, "tensor") == 0 && shape->precision == HMSX_DOUBLE;
    if (tensor && states > 12 && states <= 20)
        return FAMILY_TENSOR_20;
    if (tensor && states > 48 && states <= 64)
        return FAMILY_TENSOR_64;
    return FAMILY_GENERAL;
}

/* Patterns for each group: a warp's worth, or fewer if that fits better or fills the device. */
static uint32_t choose_block(const layout *self, uint32_t tips, uint32_t threads, uint32_t units)
{
    const struct frame *frame = &self->frame;
    const uint64_t pattern_threads = (uint64_t)frame->categories * frame->row_threads;
    const uint32_t least = is_tensor(self) ? TENSOR_PATTERNS : 1;

    /* Categories then go in passes, and the warps that share one also share its matrices. */
    const bool has_passes = is_tensor(self) && least * pattern_threads > threads;
    uint32_t block = WARP;
    if (has_passes) {
        while (block > least && pieces(frame->patterns, block) < 2 * units)
            block /= 2;
        return block;
    }

    while (block > least && (block * pattern_threads > threads || block / 2 >= frame->patterns))
        block /= 2;
    while (block > TENSOR_PATTERNS && frame->row_threads > 1 &&
           pieces(frame->patterns, block) < units * 3 / 4)
        block /= 2;

    /* A large tree has steps for more tracks, where compute units would else be idle. */
    while (block > LEAST_SHARED_BLOCK && 2 * pieces(frame->patterns, block) <= units &&
           threads / (block * pattern_threads) < tips / TIPS_PER_TRACK)
        block /= 2;

    /* With patterns to spare, larger groups spread the cost of starting one. */
    while (2 * block * pattern_threads <= smaller(threads, UNIT_THREADS / 2) &&
           frame->patterns * pattern_threads >= (uint64_t)units * UNIT_THREADS)
        block *= 2;
    return block;
}

/* Threads that the patterns leave idle become tracks, which take independent steps at once. */
static void shape_groups(layout *self, uint32_t tips, uint32_t threads, const device_limits *limits)
{
    struct frame *frame = &self->frame;
    const uint32_t units = larger(limits->compute_units, 1);
    frame->row_threads = is_tensor(self) ? 4 : smaller(pieces(frame->states, TILE), threads);
    frame->block = choose_block(self, tips, threads, units);

    const uint32_t slot_threads = frame->block * frame->row_threads;
    const uint64_t groups_per_unit = pieces(pieces(frame->patterns, frame->block), units);
    const uint64_t affordable = smaller(threads, UNIT_THREADS / groups_per_unit);
    const uint64_t tracks = affordable / ((uint64_t)slot_threads * frame->categories);
    self->frame.tracks = self->streams ? 1 : larger(1, smaller(tracks, MOST_TRACKS));

    frame->slots =
        smaller((uint64_t)self->frame.tracks * frame->categories, threads / slot_threads);
    self->walk_threads = limits->is_cpu || is_tensor(self)
                             ? threads
                             : smaller(round_up(frame->slots * slot_threads, WARP), threads);
    self->busy_groups = units * (UNIT_THREADS / larger(self->walk_threads, UNIT_THREADS / 4));
    self->busy_groups = larger(1, smaller(self->busy_groups, limits->group_count / MOST_WAVES));
}

static hmsx_status share_out_shared_memory(layout *self, const device_limits *limits)
{
    struct frame *frame = &self->frame;
    const bool four = self->program.family == FAMILY_FOUR;
    const uint64_t staged = four ? LINK_BYTES + 2 * self->matrix_bytes : 0;
    const uint64_t step_bytes = sizeof(struct step) + staged;
    const uint64_t magnitudes = four ? 0 : self->walk_threads * sizeof(u32);
    self->sum_bytes =
        smaller(frame->slots, frame->categories) * frame->row_threads * frame->block * SCALED_BYTES;

    const uint64_t fixed = sink_bytes(self->walk_threads) + magnitudes +
                           SITE_ORDERS * self->sum_bytes + 2 * SCALED_BYTES;
    const uint64_t least = larger(fixed + step_bytes, sink_bytes(self->plain_threads) +
                                                          self->plain_threads * FACTOR_BYTES);
    if (least > limits->shared_bytes)
        return gpu_host->fail(HMSX_ERROR_NO_DEVICE,
                              "%" PRIu32 " states in %" PRIu32 " categories need %" PRIu64
                              " bytes of shared memory, and %s has %" PRIu32,
                              frame->states, frame->categories, least, limits->name,
                              limits->shared_bytes);

    const uint64_t budget =
        larger(least, smaller(self->streams ? STREAM_BUDGET : SHARED_BUDGET, limits->shared_bytes));
    frame->chunk = smaller((budget - fixed) / step_bytes, MOST_CHUNK);
    self->frame.tracks = smaller(self->frame.tracks, frame->chunk);
    frame->shared_spare_at = round_up(frame->chunk * sizeof(struct step), SCALED_BYTES);
    frame->shared_sums_at =
        round_up(frame->shared_spare_at + frame->chunk * staged + magnitudes, SCALED_BYTES);
    return HMSX_OK;
}

/* As the kernels' launch bounds have it, which only CUDA reads. */
static int32_t registers_of_walk(const layout *self)
{
    enum { UNIT_REGISTERS = 1 << 16 };
    if (self->program.family == FAMILY_TENSOR_64 || self->program.family == FAMILY_GENERAL)
        return 0;
    return UNIT_REGISTERS / (self->streams ? 2 * UNIT_THREADS : UNIT_THREADS);
}

static hmsx_status choose_groups(layout *self, uint32_t tips, const device_limits *limits,
                                 const group_limits *groups)
{
    /* Small enough that a group's sums take well under all of its shared memory. */
    uint32_t threads = smaller(limits->group_size, limits->shared_bytes / (5 * SCALED_BYTES));
    threads = smaller(threads, limits->is_cpu ? CPU_THREADS : WALK_THREADS);
    const uint64_t rows = (uint64_t)self->frame.patterns * self->frame.categories;
    self->streams = self->program.family == FAMILY_FOUR &&
                    rows > limits->compute_units * (uint64_t)UNIT_THREADS;
    self->program.registers = registers_of_walk(self);
    uint32_t walk = smaller(threads, self->streams ? STREAM_THREADS : WALK_THREADS);
    if (is_tensor(self))
        walk = smaller(threads, TENSOR_THREADS);
    uint32_t plain = smaller(threads, PLAIN_THREADS);
    if (groups != NULL) {
        walk = smaller(walk, groups->walk);
        plain = smaller(plain, groups->plain);
    }
    walk = power_of_two_up_to(walk);
    self->plain_threads = power_of_two_up_to(plain);

    /* A tensor kernel has one size of group. With four states, each category needs a thread. */
    uint32_t needed = is_tensor(self) ? TENSOR_THREADS : RECORD_THREADS;
    if (self->program.family == FAMILY_FOUR)
        needed = larger(needed, self->frame.categories);
    if (walk < needed || plain < RECORD_THREADS)
        return gpu_host->fail(HMSX_ERROR_NO_DEVICE,
                              "the kernels need work-groups of %" PRIu32
                              ", and %s allows them %" PRIu64,
                              needed, limits->name, walk < needed ? walk : smaller(walk, plain));
    shape_groups(self, tips, walk, limits);
    return share_out_shared_memory(self, limits);
}

/* ---- Ways of working that a variable can force or forbid ---- */

typedef enum wish { WISH_NONE, WISH_YES, WISH_NO } wish;

static hmsx_status read_wish(const char *name, wish *found)
{
    const char *text = getenv(name);
    if (text == NULL || *text == '\0')
        *found = WISH_NONE;
    else if (strcmp(text, "yes") == 0)
        *found = WISH_YES;
    else if (strcmp(text, "no") == 0)
        *found = WISH_NO;
    else
        return gpu_host->fail(HMSX_ERROR_NO_DEVICE, "%s is \"%.40s\"; unset it, or use yes or no",
                              name, text);
    return HMSX_OK;
}

/* It has one track, which costs little where the rows fill the device anyway. */
static bool lean_pays(const layout *self, const hmsx_shape *shape, const device_limits *limits)
{
    enum { LEAST_BYTES = 256 << 20, MOST_IDLE_TRACKS = 1 };
    const uint64_t dense = shape->buffer_count * self->frame.buffer_bytes;
    return dense >= LEAST_BYTES &&
           (self->frame.tracks <= 1 + MOST_IDLE_TRACKS || dense > limits->memory_bytes / 4);
}

static hmsx_status choose_ways(layout *self, const hmsx_shape *shape, const device_limits *limits)
{
    wish lean = WISH_NONE, stay = WISH_NONE;
    TRY(read_wish("HMSX_GPU_LEAN", &lean));
    TRY(read_wish("HMSX_GPU_STAY", &stay));
    if (self->program.family != FAMILY_FOUR)
        return HMSX_OK;

    self->is_lean = lean == WISH_YES || (lean == WISH_NONE && lean_pays(self, shape, limits));
    self->insists_on_staying = stay == WISH_YES;
    const bool card_can_stay = limits->tensor_cores && limits->is_patient;
    self->may_stay = !self->streams && !self->basic && stay != WISH_NO &&
                     (card_can_stay || (limits->is_cpu && self->insists_on_staying));
    return HMSX_OK;
}

hmsx_status layout_choose(const hmsx_shape *shape, const device_limits *limits,
                          const group_limits *groups, layout *chosen)
{
    const bool single = shape->precision == HMSX_SINGLE;
    if (!single && !limits->doubles)
        return gpu_host->fail(HMSX_ERROR_NO_DEVICE,
                              "%s has no double precision; ask for single precision", limits->name);

    *chosen = (layout){.basic = strcmp(shape->kernel, "basic") == 0};
    chosen->program = (device_program){
        .real_bits = single ? 32 : 64,
        .doubles = !(single && chosen->basic),
        .family = choose_family(shape, limits),
    };
    chosen->real_bytes = single ? sizeof(float) : sizeof(double);
    chosen->wide_bytes = chosen->program.doubles ? sizeof(double) : sizeof(float);

    areas_size_items(chosen, shape);
    TRY(choose_groups(chosen, shape->tip_count, limits, groups));
    TRY(choose_ways(chosen, shape, limits));
    return areas_place(chosen, shape, limits);
}
