#include "common/system/system.h"

#include "common/sizes.h"

#include <dlfcn.h>
#include <mach/mach.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/sysctl.h>

/* ---- Memory ---- */

/* macOS compresses and swaps what is idle, so the memory that is free says little. */
memory_room system_memory_room(uint64_t reserved)
{
    uint64_t installed = UINT64_MAX;
    size_t size = sizeof installed;
    sysctlbyname("hw.memsize", &installed, &size, NULL, 0);
    return (memory_room){size_difference(installed, larger(reserved, system_resident_bytes())),
                         "in this machine's memory"};
}

void system_prefer_huge_pages(void *start, size_t bytes)
{
    (void)start, (void)bytes;
}

void system_return_freed_pages(void)
{
}

uint64_t system_resident_bytes(void)
{
    mach_task_basic_info_data_t facts;
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    const kern_return_t status =
        task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&facts, &count);
    return status == KERN_SUCCESS ? facts.resident_size : 0;
}

/* ---- Processors and threads ---- */

/* Only the fastest kind counts. An evaluation would wait for a segment on an efficiency core. */
void system_get_processors(whose_processors whose, processor_set *set)
{
    (void)whose;
    int count;
    size_t size = sizeof count;
    if (sysctlbyname("hw.perflevel0.logicalcpu", &count, &size, NULL, 0) != 0)
        count = (int)sysconf(_SC_NPROCESSORS_ONLN);
    *set = (processor_set){{1}};
    for (int number = 1; number < count && number < MOST_PROCESSORS; number++)
        add_processor(set, number);
}

bool system_set_processors(const processor_set *set)
{
    (void)set;
    return false;
}

uint64_t system_processor_quota(void)
{
    return UINT64_MAX;
}

int system_core_of(int processor)
{
    return processor;
}

void system_name_thread(const char *name)
{
    pthread_setname_np(name);
}

long system_preemptions(void)
{
    return 0;
}

/* Waiting on an address is public only from macOS 14.4 on. So words share a few conditions. */
enum { BEDS = 61 };

typedef struct bed {
    pthread_mutex_t lock;
    pthread_cond_t alarm;
} bed;

static bed beds[BEDS] = {[0 ... BEDS - 1] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}};

static bed *lock_bed_of(const atomic_uint *word)
{
    bed *own = &beds[(uintptr_t)word / sizeof *word % BEDS];
    pthread_mutex_lock(&own->lock);
    return own;
}

void system_sleep_on(atomic_uint *word, unsigned value)
{
    bed *own = lock_bed_of(word);
    if (atomic_load(word) == value)
        pthread_cond_wait(&own->alarm, &own->lock);
    pthread_mutex_unlock(&own->lock);
}

void system_wake_all(atomic_uint *word)
{
    bed *own = lock_bed_of(word);
    pthread_cond_broadcast(&own->alarm);
    pthread_mutex_unlock(&own->lock);
}

/* ---- Programs and libraries ---- */

/* The linker here cannot mark a library as one that stays. Threads and keys point into it. */
__attribute__((constructor)) static void stay_loaded(void)
{
    Dl_info own;
    if (dladdr(beds, &own) && own.dli_fname)
        dlopen(own.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

const char *system_program_name(void)
{
    return getprogname();
}

/* dyld itself refuses a file that is cut short. */
const char *system_library_fault(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) ? "it is not a regular file" : NULL;
}
