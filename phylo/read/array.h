/* Arrays that grow. */
#ifndef HMSX_READ_ARRAY_H
#define HMSX_READ_ARRAY_H

#include "common/sizes.h"
#include "phylo/memory.h"

#include <string.h>

/* `array` is the address of a pointer to elements of `size` bytes. False means no memory. */
static inline bool array_reserve(void *array, size_t *capacity, size_t wanted, size_t size)
{
    if (wanted <= *capacity)
        return true;
    size_t grown = larger(*capacity + *capacity / 2, wanted);

    void *elements;
    memcpy(&elements, array, sizeof elements);
    elements = realloc(elements, size_product(grown, size));
    if (elements == NULL)
        return false;
    memcpy(array, &elements, sizeof elements);
    *capacity = grown;
    return true;
}

#define RESERVE(array, capacity, wanted)                                                           \
    array_reserve(&(array), &(capacity), (wanted), sizeof *(array))

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Makes room for so many more bytes, and a NUL after them. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more)
{
    bool reserved = RESERVE(buffer->bytes, buffer->capacity, buffer->length + more + 1);
    return reserved && buffer->bytes != NULL; /* Which the static analyser cannot infer. */
}

/* Leaves the bytes a string. */
static inline bool buffer_append(struct buffer *buffer, const void *bytes, size_t count)
{
    if (!buffer_reserve(buffer, count))
        return false;
    memcpy(buffer->bytes + buffer->length, bytes, count);
    buffer->length += count;
    buffer->bytes[buffer->length] = '\0';
    return true;
}

#endif
