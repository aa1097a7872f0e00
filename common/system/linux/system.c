#include "common/system/system.h"

#include "cgroup.h"
#include "common/sizes.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ---- Memory ---- */

/* A figure that /proc gives in KiB. */
static uint64_t proc_bytes(const char *file, const char *key, uint64_t otherwise)
{
    uint64_t kibibytes;
    return read_number("/proc", file, key, &kibibytes) ? size_product(kibibytes, 1024) : otherwise;
}

static uint64_t free_under_rlimit(int resource, const char *usage_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return size_difference(limit.rlim_cur, proc_bytes("self/status", usage_key, 0));
}

memory_room system_memory_room(uint64_t reserved)
{
    /* The system's figures leave out pages that are reserved but not yet touched. */
    const uint64_t touched = proc_bytes("self/status", "RssAnon:", system_resident_bytes());
    const uint64_t untouched = size_difference(reserved, touched);
    memory_room room = {
        size_difference(proc_bytes("meminfo", "MemAvailable:", UINT64_MAX), untouched),
        "in this machine's memory"};
    tighten(&room, size_difference(cgroup_free_memory(""), untouched),
            "under the memory limit of this job or container");
    tighten(&room, free_under_rlimit(RLIMIT_AS, "VmSize:"), "under ulimit -v");
    tighten(&room, free_under_rlimit(RLIMIT_DATA, "VmData:"), "under ulimit -d");
    return room;
}

void system_prefer_huge_pages(void *start, size_t bytes)
{
    enum { ADVISE_HUGE_PAGES = 14 }; /* MADV_HUGEPAGE, which old headers lack. */
    madvise(start, bytes, ADVISE_HUGE_PAGES);
}

void system_return_freed_pages(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

uint64_t system_resident_bytes(void)
{
    return proc_bytes("self/status", "VmRSS:", 0);
}

/* ---- Processors and threads ---- */

void system_get_processors(whose_processors whose, processor_set *set)
{
    const pid_t thread = whose == OF_THE_MAIN_THREAD ? getpid() : 0;
    if (sched_getaffinity(thread, sizeof *set, (cpu_set_t *)set) == 0)
        return;
    *set = (processor_set){{1}};
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    for (int number = 1; number < online && number < MOST_PROCESSORS; number++)
        add_processor(set, number);
}

bool system_set_processors(const processor_set *set)
{
    return sched_setaffinity(0, sizeof *set, (const cpu_set_t *)set) == 0;
}

uint64_t system_processor_quota(void)
{
    return cgroup_processors("");
}

int system_core_of(int processor)
{
    char folder[64];
    uint64_t first;
    snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu%d/topology", processor);
    return read_number(folder, "thread_siblings_list", "", &first) ? (int)first : processor;
}

void system_name_thread(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

long system_preemptions(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nivcsw : 0;
}

void system_sleep_on(atomic_uint *word, unsigned value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

void system_wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL, NULL, 0);
}

/* ---- Programs and libraries ---- */

const char *system_program_name(void)
{
    return program_invocation_short_name;
}

static bool ends_inside_a_segment(int file, uint64_t size)
{
    ElfW(Ehdr) header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
        return false; /* dlopen() explains these itself. */
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) != sizeof segment)
            return true;
        if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz > size)
            return true;
    }
    return false;
}

/* dlopen() dies of SIGBUS on a half-copied file, and waits for ever on a pipe. */
const char *system_library_fault(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    const char *fault = NULL;
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        fault = "it is not a regular file";
    else if (ends_inside_a_segment(file, (uint64_t)facts.st_size))
        fault = "the file is cut short; install it again";
    close(file);
    return fault;
}
