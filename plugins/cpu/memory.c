#include "memory.h"

#include "kernels/kernels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Stands just before each allocation. Aligning by hand spares malloc's slow aligned path. */
struct receipt {
    void *start;
    size_t bytes;
};

static void *allocate(struct account *account, size_t bytes, bool zeroed)
{
    const size_t whole = bytes + sizeof(struct receipt) + VECTOR_ALIGNMENT;
    char *start = NULL;
    if (account->host->reserve_memory(whole) == HMSX_OK) {
        start = zeroed ? calloc(1, whole) : malloc(whole);
        if (!start)
            account->host->release_memory(whole);
    }
    if (!start) {
        atomic_store_explicit(&account->refused, whole, memory_order_relaxed);
        return NULL;
    }
    atomic_fetch_add_explicit(&account->held, whole, memory_order_relaxed);

    char *memory = start + sizeof(struct receipt);
    memory += -(uintptr_t)memory % VECTOR_ALIGNMENT;
    ((struct receipt *)memory)[-1] = (struct receipt){start, whole};
    return memory;
}

void *account_allocate(struct account *account, size_t bytes)
{
    return allocate(account, bytes, false);
}

void *account_allocate_zeroed(struct account *account, size_t bytes)
{
    return allocate(account, bytes, true);
}

void account_free(struct account *account, void *memory)
{
    if (!memory)
        return;
    const struct receipt receipt = ((struct receipt *)memory)[-1];
    atomic_fetch_sub_explicit(&account->held, receipt.bytes, memory_order_relaxed);
    account->host->release_memory(receipt.bytes);
    free(receipt.start);
}

hmsx_status account_failure(const struct account *account)
{
    const uint64_t held = account->held, refused = account->refused;
    return account->host->fail(HMSX_ERROR_MEMORY,
                               "out of memory: the instance needs at least %" PRIu64
                               " bytes, and was refused more than %" PRIu64,
                               held + refused, held);
}

struct size_class {
    size_t index, bytes;
};

/* Four classes for each doubling, from 256 bytes on; below that, one for each 64. */
static struct size_class class_of(size_t bytes)
{
    const size_t last = bytes - 1;
    const int shift = last < 256 ? 6 : 61 - __builtin_clzll(last);
    const size_t steps = last >> shift;
    return (struct size_class){4 * (size_t)(shift - 6) + steps, (steps + 1) << shift};
}

void *pool_take(struct pool *pool, size_t bytes)
{
    const struct size_class class = class_of(bytes);
    void *block = pool->spare[class.index];
    if (block) {
        memcpy(&pool->spare[class.index], block, sizeof block);
        pool->spare_bytes -= class.bytes;
    } else if (!(block = account_allocate(pool->account, class.bytes))) {
        pool_drain(pool);
        if (!(block = account_allocate(pool->account, class.bytes)))
            return NULL;
    }
    pool->live_bytes += class.bytes;
    return block;
}

void pool_give(struct pool *pool, void *block, size_t bytes)
{
    const struct size_class class = class_of(bytes);
    pool->live_bytes -= class.bytes;
    if (pool->spare_bytes > pool->live_bytes / 2) {
        account_free(pool->account, block);
        return;
    }
    memcpy(block, &pool->spare[class.index], sizeof block);
    pool->spare[class.index] = block;
    pool->spare_bytes += class.bytes;
}

void pool_drain(struct pool *pool)
{
    for (size_t index = 0; index < SIZE_CLASSES; index++) {
        while (pool->spare[index]) {
            void *block = pool->spare[index];
            memcpy(&pool->spare[index], block, sizeof block);
            account_free(pool->account, block);
        }
    }
    pool->spare_bytes = 0;
}
