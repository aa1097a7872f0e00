/* How an instance of some shape lies on a device: its kernels, its groups and its memory. */
#ifndef HMSX_GPU_LAYOUT_H
#define HMSX_GPU_LAYOUT_H

#include "common/sizes.h"
#include "device.h"
#include "kernels/protocol.h"

/* A kernel that loops over its work gets at most this many times busy_groups. */
enum { MOST_WAVES = 16 };

enum { WARP = 32 };

/* How much one message can hold. A larger plan takes several. */
typedef struct capacity {
    uint32_t recipes, steps, tasks, numbers;
} capacity;

typedef struct layout {
    device_program program; /* Of the walk. */
    bool basic;             /* The host builds the matrices and finishes the sums. */
    bool streams;           /* The walk is the kernel of that name. */
    bool may_stay;          /* See walk/stay.h. */
    bool insists_on_staying;
    bool is_lean; /* See lean/lean.h. */
    size_t real_bytes, wide_bytes;

    struct frame frame; /* The fields that are the same for every launch. */

    uint32_t walk_threads, plain_threads;
    uint32_t sum_bytes;   /* Shared memory for one order of the sites' sums. */
    uint32_t busy_groups; /* About as many groups as the device runs at once. */

    /* Kernels know buffers and matrices by their places. Unless it is lean, these are the indices.
     */
    uint32_t buffer_places, matrix_places;
    uint32_t first_tip;   /* The place that stands for tip 0, while that holds states. */
    uint32_t first_spare; /* Each track has a buffer for results that only it needs. */

    capacity message;
    uint32_t carrying_groups; /* The most that have room to copy a message from the parameters. */
    uint32_t record_count;
    uint64_t matrix_bytes, message_bytes, work_entries;

    uint32_t power_slots;     /* The models below this have room for the powers of a series. */
    uint32_t squaring_groups; /* The most that have room in the work area. */

    uint64_t partials_bytes, store_bytes, results_bytes; /* On the device. */
    uint64_t annex_bytes;                                /* The same, but only if it is needed. */
    uint64_t staging_bytes, scratch_bytes;               /* On the host. */
} layout;

static inline bool is_tensor(const layout *self)
{
    return self->program.family == FAMILY_TENSOR_20 || self->program.family == FAMILY_TENSOR_64;
}

/* In the results. */
static inline uint64_t record_at(uint64_t index)
{
    return sizeof(struct mailbox) + index * sizeof(struct record);
}

/* Every kernel's shared memory starts with a word for each thread. */
static inline uint32_t sink_bytes(uint32_t threads)
{
    return round_up(threads, 4) * sizeof(u32);
}

#endif
