/* Stands in for the C library's allocators, to make chosen allocations fail and to find leaks. */
#ifndef HMSX_TESTS_SHORTAGE_H
#define HMSX_TESTS_SHORTAGE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum shortage_scope {
    SHORT_IN_HMSX,     /**< Whatever hmsx's libraries and plugins ask for. */
    SHORT_IN_FRONT,    /**< Only what the BEAGLE front asks for. */
    SHORT_OF_MAPPINGS, /**< Only hmsx's calls of mmap(). */
    SHORT_EVERYWHERE   /**< Also what the C library, the loader and libltdl ask for. */
} shortage_scope;

/** False under a sanitizer whose allocator cannot be stood in for. */
bool shortage_is_possible(void);

/** Follows, from now on, the blocks that the loaded parts of hmsx allocate. */
void shortage_watch(void);

/** Lets `granted` allocations in the scope succeed. Then one fails, or all if `lasting`. */
void shortage_begin(shortage_scope scope, long granted, bool lasting);

/** Returns whether any allocation failed. */
bool shortage_end(void);

/** The followed blocks, and mapped bytes, that have not been given back. */
long shortage_held(void);

/** Counts blocks as held that a test knows were rightly never allocated. */
void shortage_excuse(long blocks);

#endif
