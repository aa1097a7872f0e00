#include "account.h"

#include "plugins/cpu/kernels/dispatch.h"

#include <inttypes.h>
#include <stdlib.h>

/* Stands just before each allocation. Aligning by hand spares malloc's slow aligned path. */
struct receipt {
    void *start;
    size_t bytes;
    bool mapped;
};

/* Rows are gathered from all over memory, so huge pages save many TLB misses, and faults too. */
void advise_huge_pages(void *start, size_t bytes)
{
    const size_t before = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (bytes < before + HUGE_PAGE_BYTES)
        return;
    system_prefer_huge_pages((char *)start + before,
                             (bytes - before) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES);
}

static void *allocate(struct account *account, size_t bytes, bool zeroed, bool mapped)
{
    const size_t whole = mapped ? round_up(bytes + VECTOR_ALIGNMENT, system_page_bytes())
                                : bytes + sizeof(struct receipt) + VECTOR_ALIGNMENT;
    char *start = NULL;
    if (account->host->reserve_memory(whole) == HMSX_OK) {
        start = mapped ? system_map(whole) : zeroed ? calloc(1, whole) : malloc(whole);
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
    ((struct receipt *)memory)[-1] = (struct receipt){start, whole, mapped};
    return memory;
}

void *account_allocate(struct account *account, size_t bytes)
{
    return allocate(account, bytes, false, bytes >= HUGE_ALLOCATION_BYTES);
}

void *account_allocate_zeroed(struct account *account, size_t bytes)
{
    return allocate(account, bytes, true, bytes >= HUGE_ALLOCATION_BYTES);
}

void *account_allocate_sparse(struct account *account, size_t bytes)
{
    return allocate(account, bytes, false, false);
}

void account_free(struct account *account, void *memory)
{
    if (!memory)
        return;
    const struct receipt receipt = ((struct receipt *)memory)[-1];
    atomic_fetch_sub_explicit(&account->held, receipt.bytes, memory_order_relaxed);
    account->host->release_memory(receipt.bytes);
    if (receipt.mapped)
        system_unmap(receipt.start, receipt.bytes);
    else
        free(receipt.start);
}

void *account_grow(struct account *account, struct growing_array *array, size_t bytes)
{
    if (array->memory && bytes <= array->bytes)
        return array->memory;
    account_free(account, array->memory);
    *array = (struct growing_array){account_allocate_sparse(account, bytes), bytes};
    return array->memory;
}

hmsx_status account_failure(const struct account *account)
{
    const uint64_t held = account->held, refused = account->refused;
    return account->host->fail(HMSX_ERROR_MEMORY,
                               "out of memory: the instance needs at least %" PRIu64
                               " bytes, and was refused more than %" PRIu64,
                               held + refused, held);
}
