/*
 * Linux grants memory that it does not have, and kills the process when the pages are touched. So
 * memory is counted before it is allocated. Asking the system takes tens of microseconds, so each
 * answer also grants a lease, from which later requests are served with one atomic operation.
 */
#include "budget.h"
#include "common/byte_count.h"
#include "common/system/system.h"
#include "errors.h"
#include "numbers.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define LEASE (32 * MIB)
#define MARGIN (16 * MIB) /* Left for the host's stacks and small allocations. */

static pthread_mutex_t lease_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t granted; /* What is reserved, plus the credit. */
static _Atomic uint64_t credit;  /* What may be reserved without asking the system. */

static void reset_lock_in_child(void)
{
    pthread_mutex_init(&lease_lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, reset_lock_in_child);
}

static hmsx_status read_user_limit(uint64_t *limit)
{
    *limit = UINT64_MAX;
    const char *text = secure_getenv("HMSX_MEMORY_LIMIT");
    if (!text || !*text || parse_byte_count(text, limit))
        return HMSX_OK;
    return FAIL(HMSX_ERROR_MEMORY, "HMSX_MEMORY_LIMIT is \"%.64s\"; it must be " BYTE_COUNT_FORM,
                text);
}

static memory_room find_room(uint64_t reserved, uint64_t user_limit)
{
    const memory_room given = system_memory_room(reserved);
    memory_room room = {UINT64_C(1) << 47, "in the address space"};
    tighten(&room, size_difference(user_limit, reserved), "under HMSX_MEMORY_LIMIT");
    tighten(&room, size_difference(given.bytes, MARGIN), given.source);
    return room;
}

static hmsx_status reserve_with_new_lease(uint64_t bytes)
{
    uint64_t user_limit;
    TRY(read_user_limit(&user_limit));

    atomic_fetch_sub(&granted, atomic_exchange(&credit, 0));
    uint64_t reserved = granted;
    memory_room room = find_room(reserved, user_limit);
    if (bytes > room.bytes)
        return FAIL(HMSX_ERROR_MEMORY,
                    "%" PRIu64 " more bytes are needed, but only %" PRIu64
                    " are available %s (hmsx holds %" PRIu64 ")",
                    bytes, room.bytes, room.source, reserved);

    uint64_t lease = smaller(LEASE, (room.bytes - bytes) / 2);
    atomic_fetch_add(&granted, bytes + lease);
    atomic_fetch_add(&credit, lease);
    return HMSX_OK;
}

hmsx_status reserve_memory(uint64_t bytes)
{
    uint64_t left = atomic_load_explicit(&credit, memory_order_relaxed);
    while (left >= bytes)
        if (atomic_compare_exchange_weak(&credit, &left, left - bytes))
            return HMSX_OK;

    pthread_mutex_lock(&lease_lock);
    hmsx_status status = reserve_with_new_lease(bytes);
    pthread_mutex_unlock(&lease_lock);
    return status;
}

void release_memory(uint64_t bytes)
{
    /* A large credit would outlive the reading that granted it. */
    if (atomic_fetch_add(&credit, bytes) + bytes > 2 * LEASE) {
        pthread_mutex_lock(&lease_lock);
        atomic_fetch_sub(&granted, atomic_exchange(&credit, 0));
        pthread_mutex_unlock(&lease_lock);
    }
}

/* Each block starts with its size, so that it can be released. */
typedef struct block_header {
    _Alignas(max_align_t) uint64_t bytes;
} block_header;

void *budget_allocate(uint64_t count, size_t size)
{
    uint64_t bytes = size_sum(size_product(count, size), sizeof(block_header));
    if (reserve_memory(bytes) != HMSX_OK)
        return NULL;
    block_header *block = bytes == (size_t)bytes ? calloc(1, bytes) : NULL;
    if (!block) {
        release_memory(bytes);
        set_message("%" PRIu64 " more bytes are needed, but the system refused them", bytes);
        return NULL;
    }
    block->bytes = bytes;
    return block + 1;
}

void budget_free(void *memory)
{
    if (!memory)
        return;
    block_header *block = (block_header *)memory - 1;
    uint64_t bytes = block->bytes;
    free(block);
    release_memory(bytes);
}

void *scratch_grow(scratch *space, uint64_t bytes)
{
    void *grown = budget_allocate(bytes, 1);
    if (grown) {
        budget_free(space->memory);
        *space = (scratch){grown, bytes};
    }
    return grown;
}
