/*
 * The books of a lean instance: which value each buffer has, and where values and matrices lie. A
 * value or a matrix lasts while a buffer, an index or a noted value refers to it.
 */
#ifndef HMSX_GPU_VALUES_H
#define HMSX_GPU_VALUES_H

#include "plugins/gpu/layout.h"

#define NO_INDEX UINT32_MAX

typedef struct lean_value {
    uint32_t references;
    uint32_t place; /* NO_INDEX while it is only noted. */
    uint32_t tips;
    uint32_t depth; /* At most so many steps compute it from stored values. */

    /* While it is noted. The light child is stored, and the matrices are places. */
    uint32_t heavy, heavy_matrix;
    uint32_t light, light_matrix;
} lean_value;

typedef struct free_list {
    uint32_t *indices;
    uint32_t count;
} free_list;

typedef struct value_books {
    lean_value *items; /* First one for each tip's states, which lasts; then one for each buffer. */
    uint32_t *value_of_buffer; /* Or NO_INDEX. */
    uint32_t *place_of_matrix, *matrix_references;
    free_list free_items, free_places, free_matrices;
} value_books;

/* Takes one whose arrays are there. */
void values_init(value_books *self, const hmsx_shape *shape, const layout *sizes);
void values_add_places(value_books *self, uint32_t first, uint32_t end);

/* NO_INDEX if the buffer has no value, or only a noted one. */
static inline uint32_t values_place_of(const value_books *self, int32_t buffer)
{
    const uint32_t index = self->value_of_buffer[buffer];
    return index == NO_INDEX ? NO_INDEX : self->items[index].place;
}

void values_clear(value_books *self, int32_t buffer);

/* These three are for a buffer that is clear. The last two need a free item, and the last a place.
 */
void values_give_states(value_books *self, int32_t tip);
void values_note(value_books *self, int32_t buffer, lean_value noted);
void values_give_place(value_books *self, int32_t buffer);

static inline uint32_t free_list_take(free_list *list)
{
    return list->indices[--list->count];
}

/* A noted value has been written to a place, and lets its inputs go. */
void values_keep(value_books *self, uint32_t index, uint32_t place);

/* Moves a matrix that noted values need, so that it can be overwritten. False if there is no room.
 */
bool values_detach_matrix(value_books *self, int32_t matrix);

#endif
