#include "shortage.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__has_feature)
#define HAS_SANITIZER(name, gcc_has_it) __has_feature(name)
#else
#define HAS_SANITIZER(name, gcc_has_it) (gcc_has_it + 0)
#endif

#if HAS_SANITIZER(address_sanitizer, __SANITIZE_ADDRESS__)
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif

/* These run before a sanitizer has started. */
#define BARE __attribute__((no_sanitize("address", "undefined")))
#define STAND_IN __attribute__((visibility("default"))) BARE

enum { MOST_MODULES = 32, BUCKETS = 1 << 13, BUCKET_SIZE = 16 };

typedef struct module {
    uintptr_t start, end;
    bool is_front;
} module;

static module modules[MOST_MODULES];
static atomic_int module_count;

static atomic_bool active, has_failed;
static shortage_scope active_scope;
static bool is_lasting;
static atomic_long countdown, held;

static int note_module(struct dl_phdr_info *info, size_t size, void *found)
{
    (void)size;
    int *count = found;
    const char *slash = strrchr(info->dlpi_name, '/');
    if (slash == NULL || (strncmp(slash, "/libhms", 7) != 0 && strncmp(slash, "/hmsx-", 6) != 0))
        return 0;
    for (int i = 0; i < info->dlpi_phnum && *count < MOST_MODULES; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            modules[(*count)++] =
                (module){start, start + segment->p_memsz, strstr(slash, "beagle") != NULL};
    }
    return 0;
}

void shortage_watch(void)
{
    int count = 0;
    module_count = 0;
    dl_iterate_phdr(note_module, &count);
    module_count = count;
}

void shortage_begin(shortage_scope scope, long granted, bool lasting)
{
    active_scope = scope;
    is_lasting = lasting;
    countdown = granted;
    has_failed = false;
    active = true;
}

bool shortage_end(void)
{
    active = false;
    return has_failed;
}

long shortage_held(void)
{
    return held;
}

void shortage_excuse(long blocks)
{
    held += blocks;
}

#if HAS_SANITIZER(thread_sanitizer, __SANITIZE_THREAD__)

bool shortage_is_possible(void)
{
    return false;
}

#else

bool shortage_is_possible(void)
{
    return true;
}

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void *REAL(memalign)(size_t alignment, size_t size);
void REAL(free)(void *block);

static void *_Atomic followed[BUCKETS][BUCKET_SIZE];

static BARE const module *module_at(const void *code)
{
    for (int i = 0; i < module_count; i++)
        if ((uintptr_t)code >= modules[i].start && (uintptr_t)code < modules[i].end)
            return &modules[i];
    return NULL;
}

static BARE bool refuses(const module *caller, bool is_mapping)
{
    if (!active || (caller == NULL && active_scope != SHORT_EVERYWHERE) ||
        (active_scope == SHORT_IN_FRONT && !caller->is_front) ||
        (active_scope == SHORT_OF_MAPPINGS && !is_mapping))
        return false;
    long left = countdown--;
    if (left > 0 || (left < 0 && !is_lasting))
        return false;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

static BARE bool replace_entry(const void *block, void *old, void *new)
{
    void *_Atomic *bucket =
        followed[((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> 40) % BUCKETS];
    for (int i = 0; i < BUCKET_SIZE; i++) {
        void *expected = old;
        if (bucket[i] == old && atomic_compare_exchange_strong(&bucket[i], &expected, new))
            return true;
    }
    return false;
}

/* A block that finds its bucket full shows as a leak, so none can be missed. */
static BARE void *follow(const module *caller, void *block)
{
    if (caller != NULL && block != NULL) {
        replace_entry(block, NULL, block);
        held++;
    }
    return block;
}

static BARE void forget(void *block)
{
    if (block != NULL && replace_entry(block, block, NULL))
        held--;
}

#define CALLER module_at(__builtin_return_address(0))

STAND_IN void *malloc(size_t size)
{
    return refuses(CALLER, false) ? NULL : follow(CALLER, REAL(malloc)(size));
}

STAND_IN void *calloc(size_t nmemb, size_t size)
{
    return refuses(CALLER, false) ? NULL : follow(CALLER, REAL(calloc)(nmemb, size));
}

STAND_IN void *aligned_alloc(size_t alignment, size_t size)
{
    return refuses(CALLER, false) ? NULL : follow(CALLER, REAL(memalign)(alignment, size));
}

STAND_IN void *realloc(void *ptr, size_t size)
{
    if (refuses(CALLER, false))
        return NULL;
    forget(ptr);
    return follow(CALLER, REAL(realloc)(ptr, size));
}

STAND_IN void free(void *ptr)
{
    forget(ptr);
    REAL(free)(ptr);
}

STAND_IN void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (refuses(CALLER, true))
        return MAP_FAILED;
    void *area = (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
    if (CALLER != NULL && area != MAP_FAILED)
        held += (long)len;
    return area;
}

STAND_IN int munmap(void *addr, size_t len)
{
    if (CALLER != NULL)
        held -= (long)len;
    return (int)syscall(SYS_munmap, addr, len);
}

#endif
