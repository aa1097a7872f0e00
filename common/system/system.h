/*
 * What a library needs of the operating system, beyond C and POSIX. None of it forks, exits or
 * prints. Each system's folder has the definitions, and its names in system_facts.h.
 */
#ifndef HMSX_SYSTEM_H
#define HMSX_SYSTEM_H

#include "system_facts.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* ---- Memory ---- */

enum { HUGE_PAGE_BYTES = 2 << 20 };

typedef struct memory_room {
    uint64_t bytes;
    const char *source; /* Such as "under ulimit -v". */
} memory_room;

/* The tightest limit, for a process that has promised `reserved` bytes and may not have used all.
 */
memory_room system_memory_room(uint64_t reserved);

static inline void tighten(memory_room *room, uint64_t bytes, const char *source)
{
    if (bytes < room->bytes)
        *room = (memory_room){bytes, source};
}

size_t system_page_bytes(void);

/* Zeroed pages, or NULL. They are huge ones where the system has those to give. */
void *system_map(size_t bytes);
void system_unmap(void *start, size_t bytes);

/* Whether so much could be mapped now. */
bool system_has_room(size_t bytes);

/* Both are hints. The first takes whole huge pages. */
void system_prefer_huge_pages(void *start, size_t bytes);
void system_return_freed_pages(void);

/*
 * Zeroed memory that other processes can open by its name, a path whose last six letters are
 * replaced. unlink() removes the name. NULL, with errno, on failure.
 */
void *system_share_new(char *name_template, size_t bytes);
void *system_share_open(const char *name, size_t bytes);
void system_share_close(void *start, size_t bytes);

/* ---- Processors and threads ---- */

enum { MOST_PROCESSORS = 8192 };

typedef struct processor_set {
    uint64_t words[MOST_PROCESSORS / 64];
} processor_set;

static inline bool has_processor(const processor_set *set, int number)
{
    return number < MOST_PROCESSORS && set->words[number / 64] >> number % 64 & 1;
}

static inline void add_processor(processor_set *set, int number)
{
    set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline int count_processors(const processor_set *set)
{
    int count = 0;
    for (int word = 0; word < MOST_PROCESSORS / 64; word++)
        count += __builtin_popcountll(set->words[word]);
    return count;
}

typedef enum whose_processors { OF_THIS_THREAD, OF_THE_MAIN_THREAD } whose_processors;

/* Never empty. */
void system_get_processors(whose_processors whose, processor_set *set);

/* For this thread. False if the system does not tie threads so. */
bool system_set_processors(const processor_set *set);

/* A container's quota in whole processors, or UINT64_MAX. */
uint64_t system_processor_quota(void);

/* A core is named by its first hardware thread. */
int system_core_of(int processor);

/* A detached thread that leaves signals to the host. */
bool system_start_thread(void *(*body)(void *), void *argument, size_t stack_bytes);
void system_name_thread(const char *name);

/* How often this thread has lost its core; 0 if that is not known. */
long system_preemptions(void);

/* Sleeps if the word holds `value`. It may return early, and orders no memory. */
void system_sleep_on(atomic_uint *word, unsigned value);
void system_wake_all(atomic_uint *word);

/* ---- This process ---- */

typedef struct process_usage {
    uint64_t peak_bytes, page_faults;
} process_usage;

process_usage system_usage(void);
uint64_t system_resident_bytes(void);

/* The largest file that it may write. */
uint64_t system_file_size_limit(void);

/* Without its folder. */
const char *system_program_name(void);

/* ---- Files ---- */

/* Why the system's loader must not be given this file, or NULL. */
const char *system_library_fault(const char *path);

const char *system_temporary_folder(void);

/* Letters compare as in the system's paths. */
static inline bool starts_like(const char *name, const char *start)
{
    while (*start && folded_path_letter(*name) == folded_path_letter(*start))
        name++, start++;
    return !*start;
}

static inline const char *base_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, FOLDER_SEPARATORS));)
        path = separator + 1;
    return path;
}

#endif
