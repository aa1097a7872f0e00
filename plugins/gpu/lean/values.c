#include "values.h"

static void free_list_add(free_list *list, uint32_t index)
{
    list->indices[list->count++] = index;
}

/* The first is taken first. */
static void free_list_add_all(free_list *list, uint32_t first, uint32_t end)
{
    while (end > first)
        free_list_add(list, --end);
}

void values_init(value_books *self, const hmsx_shape *shape, const layout *sizes)
{
    for (int32_t tip = 0; tip < shape->tip_count; tip++)
        self->items[tip] =
            (lean_value){.references = 1, .place = sizes->first_tip + tip, .tips = 1};
    for (int32_t buffer = 0; buffer < shape->buffer_count; buffer++)
        self->value_of_buffer[buffer] = NO_INDEX;
    for (int32_t matrix = 0; matrix < shape->matrix_count; matrix++) {
        self->place_of_matrix[matrix] = matrix;
        self->matrix_references[matrix] = 1;
    }
    free_list_add_all(&self->free_items, shape->tip_count,
                      (uint32_t)shape->tip_count + shape->buffer_count);
    free_list_add_all(&self->free_matrices, shape->matrix_count, sizes->matrix_places);
    values_add_places(self, sizes->first_spare + sizes->frame.tracks, sizes->frame.annex_start);
}

void values_add_places(value_books *self, uint32_t first, uint32_t end)
{
    free_list_add_all(&self->free_places, first, end);
}

/* ---- Letting go ---- */

static void release_matrix(value_books *self, uint32_t place)
{
    if (--self->matrix_references[place] == 0)
        free_list_add(&self->free_matrices, place);
}

static void release_stored(value_books *self, uint32_t index)
{
    if (--self->items[index].references > 0)
        return;
    free_list_add(&self->free_places, self->items[index].place);
    free_list_add(&self->free_items, index);
}

static void release_all_but_heavy(value_books *self, const lean_value *noted)
{
    release_stored(self, noted->light);
    release_matrix(self, noted->heavy_matrix);
    release_matrix(self, noted->light_matrix);
}

static void release(value_books *self, uint32_t index)
{
    for (lean_value *item; (item = &self->items[index])->place == NO_INDEX; index = item->heavy) {
        if (--item->references > 0)
            return;
        release_all_but_heavy(self, item);
        free_list_add(&self->free_items, index);
    }
    release_stored(self, index);
}

void values_clear(value_books *self, int32_t buffer)
{
    if (self->value_of_buffer[buffer] != NO_INDEX)
        release(self, self->value_of_buffer[buffer]);
    self->value_of_buffer[buffer] = NO_INDEX;
}

/* ---- New values ---- */

static void give(value_books *self, int32_t buffer, lean_value made)
{
    const uint32_t index = self->value_of_buffer[buffer] = free_list_take(&self->free_items);
    made.references = 1;
    self->items[index] = made;
}

void values_give_states(value_books *self, int32_t tip)
{
    self->value_of_buffer[tip] = tip;
    self->items[tip].references++;
}

void values_note(value_books *self, int32_t buffer, lean_value noted)
{
    lean_value *heavy = &self->items[noted.heavy], *light = &self->items[noted.light];
    heavy->references++;
    light->references++;
    self->matrix_references[noted.heavy_matrix]++;
    self->matrix_references[noted.light_matrix]++;
    noted.place = NO_INDEX;
    noted.tips = smaller((uint64_t)heavy->tips + light->tips, UINT32_MAX);
    noted.depth = heavy->depth + 1;
    give(self, buffer, noted);
}

void values_give_place(value_books *self, int32_t buffer)
{
    give(self, buffer, (lean_value){.place = free_list_take(&self->free_places), .tips = 1});
}

void values_keep(value_books *self, uint32_t index, uint32_t place)
{
    lean_value *item = &self->items[index];
    item->place = place;
    item->depth = 0;
    release_all_but_heavy(self, item);
    release(self, item->heavy);
}

bool values_detach_matrix(value_books *self, int32_t matrix)
{
    uint32_t *place = &self->place_of_matrix[matrix];
    if (self->matrix_references[*place] == 1)
        return true;
    if (self->free_matrices.count == 0)
        return false;
    self->matrix_references[*place]--;
    *place = free_list_take(&self->free_matrices);
    self->matrix_references[*place] = 1;
    return true;
}
