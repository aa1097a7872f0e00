#include "pool.h"

#include "plugins/cpu/kernels/dispatch.h"

/* AddressSanitizer sees an overrun only of what malloc gave. Tests build it both ways. */
#if defined(EXPOSE_BLOCKS)
#elif defined(__has_feature)
#define EXPOSE_BLOCKS __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define EXPOSE_BLOCKS 1
#else
#define EXPOSE_BLOCKS 0
#endif

/* Below this, an instance stays in small slabs, since a huge page would be mostly waste. */
enum { FIRST_SLAB_BYTES = 8 << 10, HUGE_POOL_BYTES = 768 << 10 };

/* The start of a spare block, or of a slab, where it also keeps slabs' blocks from merging. */
struct block {
    _Alignas(VECTOR_ALIGNMENT) struct block *next;
    size_t bytes;
};

struct size_class {
    size_t index, bytes;
};

/* Rounds up. There are eight classes for each doubling from 512 bytes on, and below one for
 * each 64. */
static struct size_class class_of(size_t bytes)
{
    const size_t last = bytes - 1;
    const int shift = last < 512 ? 6 : 60 - __builtin_clzll(last);
    const size_t steps = last >> shift;
    return (struct size_class){8 * (size_t)(shift - 6) + steps, (steps + 1) << shift};
}

/* Files a block under the largest class that it can serve. */
static void add_spare(struct pool *pool, void *memory, size_t bytes)
{
    struct block *block = memory, **list = &pool->spare[class_of(bytes + 1).index - 1];
    block->next = *list;
    block->bytes = bytes;
    *list = block;
}

static void *split_spare(struct pool *pool, struct size_class class)
{
    for (size_t index = class.index; index < SIZE_CLASSES; index++) {
        struct block *block = pool->spare[index];
        if (!block)
            continue;
        pool->spare[index] = block->next;
        if (block->bytes > class.bytes)
            add_spare(pool, (char *)block + class.bytes, block->bytes - class.bytes);
        return block;
    }
    return NULL;
}

static struct block *merge_by_address(struct block *first, struct block *second)
{
    struct block *merged = NULL, **end = &merged;
    while (first && second) {
        struct block **lower = (uintptr_t)first < (uintptr_t)second ? &first : &second;
        *end = *lower;
        end = &(*lower)->next;
        *lower = *end;
    }
    *end = first ? first : second;
    return merged;
}

/* Takes all spare blocks into one list, by a merge sort in which runs[i] has 2^i of them. */
static struct block *spares_by_address(struct pool *pool)
{
    struct block *runs[64] = {NULL}, *sorted = NULL;
    for (size_t index = 0; index < SIZE_CLASSES; index++) {
        while (pool->spare[index]) {
            struct block *run = pool->spare[index];
            pool->spare[index] = run->next;
            run->next = NULL;
            size_t level = 0;
            for (; runs[level]; level++) {
                run = merge_by_address(runs[level], run);
                runs[level] = NULL;
            }
            runs[level] = run;
        }
    }
    for (size_t level = 0; level < 64; level++)
        sorted = merge_by_address(runs[level], sorted);
    return sorted;
}

/* Joining neighbours only now and then keeps it out of pool_give, and needs no block headers. */
static void join_spares(struct pool *pool)
{
    for (struct block *block = spares_by_address(pool), *next; block; block = next) {
        size_t bytes = block->bytes;
        for (next = block->next; next && (char *)next == (char *)block + bytes; next = next->next)
            bytes += next->bytes;
        add_spare(pool, block, bytes);
    }
    pool->given_bytes = 0;
}

static bool add_slab(struct pool *pool, size_t bytes)
{
    struct block *slab = account_allocate(pool->account, bytes);
    if (!slab)
        return false;
    slab->next = pool->slabs;
    pool->slabs = slab;
    pool->slab_bytes += bytes;
    add_spare(pool, slab + 1, bytes - sizeof *slab);
    return true;
}

static size_t next_slab_bytes(const struct pool *pool, size_t least)
{
    const size_t overhead = HUGE_PAGE_BYTES - HUGE_ALLOCATION_BYTES;
    if (pool->slab_bytes + least < HUGE_POOL_BYTES)
        return round_up(least + FIRST_SLAB_BYTES + pool->slab_bytes / 4, VECTOR_ALIGNMENT);
    return round_up(least + overhead + pool->slab_bytes / 64, HUGE_PAGE_BYTES) - overhead;
}

/* Growing for gaps that no request fits would go on for as long as a chain runs. */
static bool is_fragmented(const struct pool *pool, size_t wanted)
{
    const size_t spare = pool->slab_bytes - pool->taken_bytes;
    return spare > pool->slab_bytes / 8 + 4 * wanted + HUGE_PAGE_BYTES;
}

static __attribute__((noinline)) void *take_after_growing(struct pool *pool,
                                                          struct size_class class)
{
    void *memory = NULL;
    if (pool->given_bytes > pool->slab_bytes / 16) {
        join_spares(pool);
        memory = split_spare(pool, class);
    }
    while (!memory && is_fragmented(pool, class.bytes) && pool->shed && pool->shed(pool->owner)) {
        join_spares(pool);
        memory = split_spare(pool, class);
    }
    if (memory)
        return memory;
    const size_t least = class.bytes + sizeof(struct block);
    if (!add_slab(pool, next_slab_bytes(pool, least)) && !add_slab(pool, least))
        join_spares(pool);
    return split_spare(pool, class);
}

void *pool_take(struct pool *pool, size_t bytes)
{
    if (EXPOSE_BLOCKS)
        return account_allocate(pool->account, bytes);
    const struct size_class class = class_of(bytes);
    void *memory = split_spare(pool, class);
    memory = memory ? memory : take_after_growing(pool, class);
    pool->taken_bytes += memory ? class.bytes : 0;
    return memory;
}

void pool_give(struct pool *pool, void *memory, size_t bytes)
{
    if (EXPOSE_BLOCKS) {
        account_free(pool->account, memory);
        return;
    }
    bytes = class_of(bytes).bytes;
    pool->given_bytes += bytes;
    pool->taken_bytes -= bytes;
    add_spare(pool, memory, bytes);
}

void pool_free(struct pool *pool)
{
    while (pool->slabs) {
        struct block *slab = pool->slabs;
        pool->slabs = slab->next;
        account_free(pool->account, slab);
    }
}
