/* Memory under the process's budget. */
#ifndef HMSX_CPU_ACCOUNT_H
#define HMSX_CPU_ACCOUNT_H

#include "common/system/system.h"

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

/* The same in small pages, for an array of which large parts may never be touched. */
void *account_allocate_sparse(struct account *account, size_t bytes);

/* Asks for huge pages within a part of such an array that will be touched. */
void advise_huge_pages(void *start, size_t bytes);

void account_free(struct account *account, void *memory);

/* Scratch that is kept, so that a steady caller causes no allocation. */
struct growing_array {
    void *memory;
    size_t bytes;
};

/* Returns room for so many bytes, with any content; or NULL. */
void *account_grow(struct account *account, struct growing_array *array, size_t bytes);

/* Sets the calling thread's message after an allocation has failed on any thread. */
hmsx_status account_failure(const struct account *account);

/* An allocation of this size, or more, lies in huge pages where the system offers them. */
enum { HUGE_ALLOCATION_BYTES = HUGE_PAGE_BYTES - 64 };

#endif
