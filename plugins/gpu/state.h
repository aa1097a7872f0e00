/* The host's record of an instance. docs/gpu.md describes the design. */
#ifndef HMSX_GPU_STATE_H
#define HMSX_GPU_STATE_H

#include "common/try.h"
#include "layout.h"
#include "plugins/gpu/lean/values.h"

/*
 * The body of an entry point: returns the status of `call`, made in the device's context. Any
 * failure ends the instance, but for a lean one's want of room.
 */
#define RETURN_ENTERED(state, call)                                                                \
    do {                                                                                           \
        if (device_enter((state)->queue) != HMSX_OK)                                               \
            return HMSX_ERROR_DEVICE;                                                              \
        (state)->lean.lacks_room = false;                                                          \
        hmsx_status outcome = (call);                                                              \
        device_leave((state)->queue);                                                              \
        return outcome == HMSX_OK || (state)->lean.lacks_room ? outcome : HMSX_ERROR_DEVICE;       \
    } while (0)

typedef enum kernel_name {
    KERNEL_WALK,
    KERNEL_STAY,                 /* Only where it may. */
    KERNEL_BUILD_SMALL_MATRICES, /* Only with four states. */
    KERNEL_BUILD_MATRICES,
    KERNEL_PREPARE_POWERS,
    KERNEL_FINISH_SERIES,
    KERNEL_COMBINE_MATRICES,
    KERNEL_EDGE_DERIVATIVES,
    KERNEL_CROSS_PRODUCTS,
    KERNEL_SUM_TABLES,
    KERNEL_SITE_SHARES,
    KERNEL_ADJOINT_TABLES,
    KERNEL_COUNT
} kernel_name;

typedef enum memory_name {
    MEMORY_PARTIALS,
    MEMORY_ANNEX,
    MEMORY_STORE,
    MEMORY_RESULTS
} memory_name;

/* Where a model's vector lies among the numbers of the message with this serial. */
typedef struct posted_vector {
    uint64_t serial;
    uint32_t position;
} posted_vector;

/* What the next launch is told. */
typedef struct message {
    struct recipe *recipes;
    struct step *steps;
    struct task *tasks;
    double *numbers;
    hmsx_result **answers; /* For each task: where its result goes, or NULL. */
    capacity used;
    uint64_t serial;
    uint32_t group_count; /* Of the tasks so far. */
    bool has_series;      /* A recipe has one. */
    bool has_products;    /* A series is squared, or differentiated. */
    bool walk_builds;     /* Steps may name recipes. */
    bool delivered;       /* It is on the device already. */
} message;

typedef struct partition {
    uint32_t first_position, pattern_count;
    /* While a plan runs: its list of steps, its query, and the next partition that has either. */
    uint32_t first_step, next;
    const hmsx_likelihood_query *query;
    bool listed;
} partition;

typedef struct model_slot {
    uint64_t eigen_version, frequencies_version; /* Of the copies on the device. */
    uint32_t power_count, wanted_powers;         /* Of its jumps: on the device, and for a plan. */
    posted_vector weights, rates;
} model_slot;

/* One step of a plan, while it is scheduled. */
typedef struct node {
    const hmsx_partials_step *step;
    uint32_t producers[2]; /* The nodes that write its inputs, or NO_INDEX. */
    uint32_t level;
    uint32_t size; /* About how many nodes it waits for, itself included. */
    bool placed;
} node;

/*
 * Room for ordering a slice of a plan. The tables by buffer and by matrix are never cleared: an
 * entry counts only if the item that it points to points back.
 */
typedef struct scheduler {
    uint32_t slice; /* The most steps that are ordered together. */
    node *nodes;
    uint32_t *next_steps, *order, *counts;
    uint32_t *buffer_writers, *matrix_writers;
    uint32_t *latest_steps; /* For each track, the message's step whose result it holds. */
    bool has_preorder;      /* Among the nodes. */
} scheduler;

/* For a layout whose matrices may be built on the host. */
typedef struct host_matrices {
    double *values; /* [C][S][S] */
    double *spare;  /* [S][S] */
} host_matrices;

/* See walk/stay.h. */
typedef struct stay {
    bool is_on;           /* It was launched last, and has not been sent away. */
    uint32_t group_count; /* The most that a plan has had. */
    uint32_t plans;       /* That it has taken since. */
    uint32_t rest;        /* For so many more plans, none is launched. */
    uint32_t latest_rest;
    uint32_t
        wariness;   /* A late answer within so many more calls means that others want the card. */
    uint32_t units; /* The instance's share of the card, in the process's count. */
} stay;

/* See lean/lean.h. */
typedef struct lean {
    value_books values;
    bool notes;      /* It still leaves values unstored. */
    bool lacks_room; /* The latest failure was for that, and did no other harm. */
    uint64_t annex_bytes;
    hmsx_partials_step *steps; /* By places. They wait for a walk. */
    uint32_t step_count;
} lean;

struct hmsx_state {
    hmsx_shape shape;
    layout layout;
    device_limits limits;

    device_queue *queue;
    device_memory *memories[DEVICE_KERNEL_MEMORIES];
    device_kernel *kernels[KERNEL_COUNT];
    struct parameters parameters;

    char *staging; /* Pinned; transfers take it in turn. */
    uint64_t staging_used;
    char *results; /* Pinned: the mailbox, the records, then the mirror of the site values. */
    bool results_mapped;
    uint32_t mirror_credit; /* The mirror is kept up to date for this many more evaluations. */

    char *tables; /* One allocation for the pointers below, but for `partitions`. */
    uint64_t reserved_bytes;
    char *scratch;
    host_matrices host;
    message message;
    scheduler scheduler;
    stay stay;
    lean lean;
    uint32_t *matrix_recipes; /* Never cleared, like the scheduler's tables. */
    bool *holds_states;
    model_slot *models;
    uint64_t pattern_weights_version;

    uint32_t *sorted_patterns;
    partition *partitions;
    uint32_t partition_count;
};

/* Arrays whose elements are float or double, by their size. */
static inline void put_number(void *array, size_t size, size_t index, double value)
{
    if (size == sizeof(double))
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}

static inline double get_number(const void *array, size_t size, size_t index)
{
    return size == sizeof(double) ? ((const double *)array)[index] : ((const float *)array)[index];
}

static inline uint32_t place_of_matrix(const hmsx_state *state, int32_t matrix)
{
    return state->layout.is_lean ? state->lean.values.place_of_matrix[matrix] : (uint32_t)matrix;
}

/* A buffer that has no stored value gets a spare's place. */
static inline uint32_t place_of_buffer(const hmsx_state *state, int32_t buffer)
{
    if (!state->layout.is_lean)
        return buffer;
    const uint32_t place = values_place_of(&state->lean.values, buffer);
    return place == NO_INDEX ? state->layout.first_spare : place;
}

/* How a kernel finds the rows at a place. */
typedef struct address {
    u8 form; /* FORM_STATES for a tip that holds them, else 0. */
    uint32_t index;
} address;

static inline address address_of(const hmsx_state *state, uint32_t place)
{
    const uint32_t tip = place - state->layout.first_tip;
    return tip < (uint32_t)state->shape.tip_count && state->holds_states[tip]
               ? (address){FORM_STATES, tip}
               : (address){0, place};
}

static inline struct mailbox *mailbox_of(const hmsx_state *state)
{
    return (struct mailbox *)state->results;
}

/* Is due before any other work is queued, which would else wait until the walk tires. */
static inline void end_stay(hmsx_state *state)
{
    if (state->stay.is_on)
        __atomic_store_n(&mailbox_of(state)->call, 0, __ATOMIC_RELAXED);
    state->stay.is_on = false;
}

#endif
