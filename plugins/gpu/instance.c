/* Creating and destroying instances. Everything that one will need is reserved here. */
#include "choice.h"
#include "partitions.h"
#include "plugins/gpu/walk/stay.h"
#include "transfers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- The host's tables ---- */

/* With no block, it only counts. */
static void *carve(char *block, uint64_t *used, uint64_t count, size_t size)
{
    void *start = block != NULL ? block + *used : NULL;
    *used += round_up(count * size, sizeof(max_align_t));
    return start;
}

#define CARVE(pointer, count) ((pointer) = carve(state->tables, &used, count, sizeof *(pointer)))

static uint64_t carve_tables(hmsx_state *state)
{
    const hmsx_shape *shape = &state->shape;
    const layout *sizes = &state->layout;
    const bool host_builds = sizes->power_slots < (uint32_t)shape->model_count;
    const uint64_t square = host_builds ? (uint64_t)shape->state_count * shape->state_count : 0;
    uint64_t used = 0;

    CARVE(state->scratch, sizes->scratch_bytes);
    CARVE(state->host.values, shape->category_count * square);
    CARVE(state->host.spare, square);
    CARVE(state->matrix_recipes, sizes->matrix_places);
    CARVE(state->holds_states, shape->tip_count);
    CARVE(state->models, (uint64_t)shape->model_count + 1);
    CARVE(state->sorted_patterns, shape->pattern_count);

    CARVE(state->message.recipes, sizes->message.recipes);
    CARVE(state->message.steps, sizes->message.steps);
    CARVE(state->message.tasks, sizes->message.tasks);
    CARVE(state->message.numbers, sizes->message.numbers);
    state->message.answers =
        carve(state->tables, &used, sizes->message.tasks, sizeof(hmsx_result *));

    /* A step of the plan may become two. */
    scheduler *room = &state->scheduler;
    room->slice = sizes->message.steps / 2;
    CARVE(room->nodes, room->slice);
    CARVE(room->next_steps, room->slice);
    CARVE(room->order, room->slice);
    CARVE(room->counts, room->slice + 1);
    CARVE(room->buffer_writers, sizes->buffer_places);
    CARVE(room->matrix_writers, shape->matrix_count);
    CARVE(room->latest_steps, sizes->frame.tracks);
    if (!sizes->is_lean)
        return used;

    value_books *kept = &state->lean.values;
    CARVE(state->lean.steps, room->slice);
    CARVE(kept->items, (uint64_t)shape->tip_count + shape->buffer_count);
    CARVE(kept->value_of_buffer, shape->buffer_count);
    CARVE(kept->place_of_matrix, shape->matrix_count);
    CARVE(kept->matrix_references, sizes->matrix_places);
    CARVE(kept->free_items.indices, shape->buffer_count);
    CARVE(kept->free_places.indices, shape->buffer_count);
    CARVE(kept->free_matrices.indices, sizes->matrix_places);
    return used;
}

static uint64_t device_bytes(const layout *sizes)
{
    return sizes->partials_bytes + sizes->store_bytes + sizes->results_bytes;
}

static uint64_t host_bytes(hmsx_state *state)
{
    const layout *sizes = &state->layout;
    return sizeof *state + carve_tables(state) + sizes->staging_bytes + sizes->results_bytes +
           (state->limits.host_memory ? device_bytes(sizes) : 0);
}

static hmsx_status allocate_tables(hmsx_state *state)
{
    const uint64_t reserved = host_bytes(state), bytes = carve_tables(state);
    TRY(gpu_host->reserve_memory(reserved));
    state->reserved_bytes = reserved;
    state->tables = bytes == (size_t)bytes ? calloc(1, bytes) : NULL;
    if (state->tables == NULL)
        return gpu_host->fail(HMSX_ERROR_MEMORY, "the system refused %" PRIu64 " bytes", bytes);
    carve_tables(state);
    state->message.serial = 1;
    state->parameters.frame = state->layout.frame;
    state->lean.notes = state->layout.is_lean;
    if (state->layout.is_lean)
        values_init(&state->lean.values, &state->shape, &state->layout);
    return partitions_set(state, 1, NULL);
}

/* ---- The device's side ---- */

static hmsx_status find_kernels(hmsx_state *state, group_limits *groups)
{
    const char *const names[KERNEL_COUNT] = {
        [KERNEL_WALK] = state->layout.streams ? "stream" : "walk",
        [KERNEL_STAY] = "stay",
        [KERNEL_BUILD_SMALL_MATRICES] = "build_small_matrices",
        [KERNEL_BUILD_MATRICES] = "build_matrices",
        [KERNEL_PREPARE_POWERS] = "prepare_powers",
        [KERNEL_FINISH_SERIES] = "finish_series",
        [KERNEL_COMBINE_MATRICES] = "combine_matrices",
        [KERNEL_EDGE_DERIVATIVES] = "edge_derivatives",
        [KERNEL_CROSS_PRODUCTS] = "cross_products",
        [KERNEL_SUM_TABLES] = "sum_tables",
        [KERNEL_SITE_SHARES] = "site_shares",
        [KERNEL_ADJOINT_TABLES] = "adjoint_tables",
    };

    *groups = (group_limits){UINT32_MAX, UINT32_MAX};
    for (kernel_name name = 0; name < KERNEL_COUNT; name++) {
        device_program program = state->layout.program;
        const bool walks = name == KERNEL_WALK || name == KERNEL_STAY;
        if ((name == KERNEL_BUILD_SMALL_MATRICES && program.family != FAMILY_FOUR) ||
            (name == KERNEL_STAY && !state->layout.may_stay))
            continue;
        const bool has_small_form = name == KERNEL_BUILD_SMALL_MATRICES ||
                                    name == KERNEL_EDGE_DERIVATIVES ||
                                    name == KERNEL_ADJOINT_TABLES;
        if (!walks && !(has_small_form && program.family == FAMILY_FOUR))
            program = (device_program){program.real_bits, program.doubles, FAMILY_GENERAL, 0};

        uint32_t size, *limit = walks ? &groups->walk : &groups->plain;
        TRY(device_find_kernel(state->queue, &program, names[name], &state->kernels[name], &size));
        *limit = smaller(*limit, size);
    }
    return HMSX_OK;
}

static hmsx_status allocate_memories(hmsx_state *state)
{
    const layout *sizes = &state->layout;
    uint64_t free_bytes;
    TRY(device_free_memory(state->queue, &free_bytes));
    if (device_bytes(sizes) > free_bytes)
        return gpu_host->fail(HMSX_ERROR_MEMORY,
                              "the instance needs %" PRIu64 " bytes (%" PRIu64
                              " MiB) of device memory, and %s has %" PRIu64 " MiB free",
                              device_bytes(sizes), pieces(device_bytes(sizes), 1 << 20),
                              state->limits.name, free_bytes >> 20);

    device_memory **memories = state->memories;
    TRY(device_allocate(state->queue, sizes->partials_bytes, &memories[MEMORY_PARTIALS]));
    memories[MEMORY_ANNEX] = memories[MEMORY_PARTIALS]; /* Until there is one. */
    TRY(device_allocate(state->queue, sizes->store_bytes, &memories[MEMORY_STORE]));

    void *host;
    device_memory *mapped;
    TRY(device_allocate_pinned(state->queue, sizes->staging_bytes, &host, &mapped));
    state->staging = host;
    TRY(device_allocate_pinned(state->queue, sizes->results_bytes, &host, &mapped));
    state->results = host;
    memset(host, 0, sizes->frame.mirror_at); /* No launch has the ticket 0. */

    state->results_mapped = mapped != NULL && !sizes->basic;
    if (!state->results_mapped)
        return device_allocate(state->queue, sizes->frame.mirror_at, &memories[MEMORY_RESULTS]);
    memories[MEMORY_RESULTS] = mapped;
    return HMSX_OK;
}

static hmsx_status furnish(hmsx_state *state, const hmsx_shape *shape)
{
    group_limits groups;
    TRY(find_kernels(state, &groups));
    TRY(layout_choose(shape, &state->limits, &groups, &state->layout));
    TRY(allocate_tables(state));
    TRY(allocate_memories(state));
    stay_enrol(state);
    if (!state->layout.may_stay)
        return HMSX_OK;
    return transfer_in(state, MEMORY_STORE, 0, &(struct gate){0}, sizeof(struct gate));
}

static hmsx_status describe(hmsx_state *state, const hmsx_shape *shape)
{
    TRY(device_get_limits(shape->device, &state->limits));
    state->shape = *shape;
    state->shape.kernel = NULL; /* It is good only during this call. */
    return layout_choose(shape, &state->limits, NULL, &state->layout);
}

static hmsx_status open_instance(hmsx_state *state, const hmsx_shape *shape)
{
    device_queue *queue;
    TRY(describe(state, shape));
    TRY(device_open(shape->device, &queue));
    state->queue = queue;

    TRY(device_enter(queue));
    hmsx_status status = furnish(state, shape);
    device_leave(queue);
    return status;
}

/* ---- Entry points ---- */

hmsx_status gpu_check(const hmsx_shape *shape, hmsx_memory_need *need)
{
    hmsx_state state = {0};
    TRY(describe(&state, shape));
    need->least = host_bytes(&state);
    need->most = need->least + (state.limits.host_memory ? state.layout.annex_bytes : 0);
    return HMSX_OK;
}

hmsx_status gpu_create(const hmsx_shape *shape, hmsx_state **state)
{
    hmsx_state *made = calloc(1, sizeof *made);
    if (made == NULL)
        return gpu_host->fail(HMSX_ERROR_MEMORY, "the system refused %zu bytes", sizeof *made);

    hmsx_status status = open_instance(made, shape);
    if (status == HMSX_OK)
        *state = made;
    else
        gpu_destroy(made);
    return status;
}

void gpu_destroy(hmsx_state *state)
{
    if (state->queue != NULL)
        device_close(state->queue);
    stay_withdraw(state);
    partitions_free(state);
    free(state->tables);
    gpu_host->release_memory(state->reserved_bytes);
    free(state);
}

void gpu_get_usage(const hmsx_state *state, hmsx_usage *usage)
{
    usage->memory_bytes = device_bytes(&state->layout) + state->lean.annex_bytes;
    usage->thread_count = 1;
}
