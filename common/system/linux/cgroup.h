/* The limits that Linux control groups, version 1 or 2, put on this process. */
#ifndef HMSX_CGROUP_H
#define HMSX_CGROUP_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Each is the tightest from the process's own group up to the top of the hierarchy, or UINT64_MAX
 * if there is none. `root` goes before every path; it is "" except in tests.
 */

/* Bytes that can still be used, counting the page cache as free. */
uint64_t cgroup_free_memory(const char *root);

/* The CPU quota in whole processors, rounded up. */
uint64_t cgroup_processors(const char *root);

/* Reads the number after `key` at the start of a line; with a key of "", the file's first. */
bool read_number(const char *folder, const char *file, const char *key, uint64_t *number);

#endif
