/* Memory under the process's budget. */
#ifndef HMSX_CPU_MEMORY_H
#define HMSX_CPU_MEMORY_H

#include <hmsx/plugin.h>

#include <stdatomic.h>

/* What one instance holds. Any thread may allocate from it. */
struct account {
    const hmsx_host *host;
    _Atomic uint64_t held;
    _Atomic uint64_t refused; /* The size of the latest allocation that failed. */
};

/* Returns memory aligned for any vector, or NULL. */
void *account_allocate(struct account *account, size_t bytes);
void *account_allocate_zeroed(struct account *account, size_t bytes);
void account_free(struct account *account, void *memory);

/* Sets the calling thread's message after an allocation has failed on any thread. */
hmsx_status account_failure(const struct account *account);

enum { SIZE_CLASSES = 4 * 48 };

/*
 * Recycles the blocks of one segment. A sampler frees and allocates rows of similar sizes at every
 * step, which malloc would serve by mapping fresh pages.
 */
struct pool {
    struct account *account;
    void *spare[SIZE_CLASSES];
    size_t live_bytes, spare_bytes;
};

void *pool_take(struct pool *pool, size_t bytes);

/* `bytes` is what pool_take was asked for. */
void pool_give(struct pool *pool, void *block, size_t bytes);

/* Frees the spare blocks. */
void pool_drain(struct pool *pool);

#endif
