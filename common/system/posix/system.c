/* The parts of system.h that Linux and macOS share. */
#include "common/system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Memory ---- */

size_t system_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *map_private(size_t bytes)
{
    char *area = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return area == MAP_FAILED ? NULL : area;
}

void *system_map(size_t bytes)
{
    char *area = map_private(bytes + HUGE_PAGE_BYTES);
    if (!area)
        return NULL;
    const size_t before = -(uintptr_t)area % HUGE_PAGE_BYTES;
    if (before > 0)
        munmap(area, before);
    munmap(area + before + bytes, HUGE_PAGE_BYTES - before);
    if (bytes >= HUGE_PAGE_BYTES)
        system_prefer_huge_pages(area + before, bytes / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES);
    return area + before;
}

void system_unmap(void *start, size_t bytes)
{
    munmap(start, bytes);
}

bool system_has_room(size_t bytes)
{
    char *room = map_private(bytes);
    return room && munmap(room, bytes) == 0;
}

/* ---- Shared memory ---- */

static void *map_shared(int file, size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* A full disk must show now, since a write through the mapping would get a signal. */
static bool write_zeros(int file, size_t bytes)
{
    static const char zeros[4096];
    errno = EFBIG;
    for (ssize_t count; bytes > 0; bytes -= (size_t)count) {
        if (bytes > system_file_size_limit() ||
            (count = write(file, zeros, bytes < sizeof zeros ? bytes : sizeof zeros)) <= 0)
            return false;
    }
    return true;
}

void *system_share_new(char *name_template, size_t bytes)
{
    const int file = mkstemp(name_template);
    if (file < 0)
        return NULL;
    void *start = write_zeros(file, bytes) ? map_shared(file, bytes) : NULL;
    const int error = errno;
    close(file);
    if (!start)
        unlink(name_template);
    errno = error;
    return start;
}

void *system_share_open(const char *name, size_t bytes)
{
    const int file = open(name, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat facts;
    const bool fits = fstat(file, &facts) == 0 && (uint64_t)facts.st_size == bytes;
    void *start = fits ? map_shared(file, bytes) : NULL;
    close(file);
    return start;
}

void system_share_close(void *start, size_t bytes)
{
    munmap(start, bytes);
}

/* ---- The process ---- */

bool system_start_thread(void *(*body)(void *), void *argument, size_t stack_bytes)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);

    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

process_usage system_usage(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (process_usage){(uint64_t)usage.ru_maxrss * MAXRSS_BYTES, (uint64_t)usage.ru_minflt};
}

uint64_t system_file_size_limit(void)
{
    struct rlimit limit;
    const bool is_limited = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? limit.rlim_cur : UINT64_MAX;
}

const char *system_temporary_folder(void)
{
    const char *folder = secure_getenv(TEMPORARY_VARIABLE);
    return folder && is_absolute(folder) ? folder : "/tmp";
}
