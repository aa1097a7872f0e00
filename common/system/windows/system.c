#include "common/system/system.h"

#include "common/sizes.h"
#include "windows_api.h"

#include <errno.h>
#include <limits.h>

/* ---- Memory ---- */

/* Windows refuses what it cannot back. But work that only fits the page file would never end. */
memory_room system_memory_room(uint64_t reserved)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    memory_room room = {UINT64_MAX, "in this machine's memory"};
    if (GlobalMemoryStatusEx(&status))
        room.bytes =
            smaller(status.ullAvailPageFile, size_difference(status.ullTotalPhys, reserved));
    return room;
}

size_t system_page_bytes(void)
{
    SYSTEM_INFO facts;
    GetSystemInfo(&facts);
    return facts.dwPageSize;
}

void *system_map(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void system_unmap(void *start, size_t bytes)
{
    (void)bytes;
    VirtualFree(start, 0, MEM_RELEASE);
}

bool system_has_room(size_t bytes)
{
    void *room = system_map(bytes);
    return room && VirtualFree(room, 0, MEM_RELEASE);
}

/* They need a privilege that users lack. */
void system_prefer_huge_pages(void *start, size_t bytes)
{
    (void)start, (void)bytes;
}

void system_return_freed_pages(void)
{
    _heapmin();
}

/* ---- Shared memory. It is no file. Its name lasts while the creator's handle does. ---- */

void *system_share_new(char *name_template, size_t bytes)
{
    for (;;) {
        fill_template(name_template);
        HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                            (DWORD)bytes, base_name(name_template));
        errno = ENOMEM;
        if (!mapping)
            return NULL;
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            return MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes);
        CloseHandle(mapping);
    }
}

void *system_share_open(const char *name, size_t bytes)
{
    HANDLE mapping = OpenFileMappingA(FILE_MAP_WRITE, FALSE, base_name(name));
    if (!mapping)
        return NULL;
    void *start = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes);
    CloseHandle(mapping);
    return start;
}

void system_share_close(void *start, size_t bytes)
{
    (void)bytes;
    UnmapViewOfFile(start);
}

/* ---- Processors and threads ---- */

/* Those of the process's own group, which has at most 64. */
void system_get_processors(whose_processors whose, processor_set *set)
{
    (void)whose;
    DWORD_PTR allowed, present;
    const bool is_known =
        GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed;
    *set = (processor_set){{is_known ? allowed : 1}};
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

bool system_start_thread(void *(*body)(void *), void *argument, size_t stack_bytes)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void system_name_thread(const char *name)
{
    (void)name;
}

long system_preemptions(void)
{
    return 0;
}

void system_sleep_on(atomic_uint *word, unsigned value)
{
    WaitOnAddress((void *)word, &value, sizeof value, INFINITE);
}

void system_wake_all(atomic_uint *word)
{
    WakeByAddressAll((void *)word);
}

/* ---- This process ---- */

static PROCESS_MEMORY_COUNTERS own_memory(void)
{
    PROCESS_MEMORY_COUNTERS counts = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counts, sizeof counts);
    return counts;
}

process_usage system_usage(void)
{
    const PROCESS_MEMORY_COUNTERS counts = own_memory();
    return (process_usage){counts.PeakWorkingSetSize, counts.PageFaultCount};
}

uint64_t system_resident_bytes(void)
{
    return own_memory().WorkingSetSize;
}

uint64_t system_file_size_limit(void)
{
    return UINT64_MAX;
}

static char program[PATH_MAX], temporary_folder[PATH_MAX + 1];

__attribute__((constructor)) static void learn_paths(void)
{
    GetModuleFileNameA(NULL, program, sizeof program - 1);
    const DWORD length = GetTempPathA(sizeof temporary_folder, temporary_folder);
    if (length > 0 && length < sizeof temporary_folder)
        temporary_folder[length - 1] = '\0';
    turn_separators(temporary_folder, '\\', '/');
}

const char *system_program_name(void)
{
    return base_name(program);
}

const char *system_temporary_folder(void)
{
    return temporary_folder;
}

/* The system's loader checks a file's size itself. */
const char *system_library_fault(const char *path)
{
    (void)path;
    return NULL;
}
