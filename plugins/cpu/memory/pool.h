/*
 * The allocator of one segment. A sampler frees and allocates rows of similar sizes at every step.
 * Here that takes a few instructions and no lock, reuses warm memory, and stays within huge pages.
 */
#ifndef HMSX_CPU_POOL_H
#define HMSX_CPU_POOL_H

#include "account.h"

#include <stdbool.h>

enum { SIZE_CLASSES = 8 * 40 };

/* Zero it, and set the account. Memory goes back to the account only in pool_free. */
struct pool {
    struct account *account;
    struct block *slabs;
    size_t slab_bytes;
    size_t given_bytes; /* Since spare blocks were last merged. */
    struct block *spare[SIZE_CLASSES];
    size_t taken_bytes;

    /* May be NULL. Gives back some blocks that can be done without, and returns false if none. */
    bool (*shed)(void *owner);
    void *owner;
};

/* Returns memory aligned for any vector, or NULL. */
void *pool_take(struct pool *pool, size_t bytes);

/* `bytes` is what pool_take was asked for. */
void pool_give(struct pool *pool, void *memory, size_t bytes);

void pool_free(struct pool *pool);

#endif
