#include "preorder.h"

#include "resolve.h"

#include <string.h>

void product_add_deferred_inputs(struct product *product, const struct deferred *deferred)
{
    if (deferred->parent)
        product_add_rows(product, deferred->parent->value);
    for (int f = 0; f < 2 && deferred->parent_factors[f]; f++)
        product_add_rows(product, deferred->parent_factors[f]);
    product_add_rows(product, deferred->sibling);
}

static int32_t reach_of_inputs(const struct deferred *deferred)
{
    int32_t reach =
        deferred->sibling->reach + (deferred->parent ? deferred->parent->value->reach : 0);
    for (int f = 0; f < 2 && deferred->parent_factors[f]; f++)
        reach += deferred->parent_factors[f]->reach;
    return reach;
}

static bool compute_one(const struct walk *walk, struct deferred *deferred)
{
    struct segment *segment = walk->segment;
    struct product product = {.count = 0};
    product_add_deferred_inputs(&product, deferred);
    struct class_cache *cache = &segment->classes;
    struct rows *rows = rows_create(segment, classes_retain(cache, &cache->distinct));
    const struct matrix transposed = {.values = deferred_matrix(deferred)};
    if (!rows || !propagate(walk, &product, NULL, &transposed, rows)) {
        rows_release(segment, rows);
        return false;
    }
    rows_inherit_reach(segment, rows, reach_of_inputs(deferred));
    deferred->value = rows;
    return true;
}

bool compute_deferred(const struct walk *walk, struct buffer *buffer)
{
    /* A ladder is too deep for recursion, so the way back down is noted on the way up. */
    struct deferred *deferred = buffer->deferred;
    deferred->below = NULL;
    while (!deferred->value && deferred->parent && !deferred->parent->value) {
        deferred->parent->below = deferred;
        deferred = deferred->parent;
    }
    for (; deferred; deferred = deferred->below) {
        if (!deferred->value && !compute_one(walk, deferred))
            return false;
        deferred_drop_inputs(walk->segment, deferred);
    }
    buffer_assign(walk->segment, buffer, rows_retain(buffer->deferred->value), NULL);
    return true;
}

bool defer_preorder(const struct walk *walk, const hmsx_partials_step *step)
{
    struct segment *segment = walk->segment;
    const struct buffer *parent = &segment->buffers[step->first];

    /* No tree is this deep, but a client that reuses buffers could make the chain endless. */
    const bool extends_chain = parent->deferred && parent->deferred->depth < segment->buffer_count;
    if (!extends_chain && !resolve(walk, step->first))
        return false;
    if (!resolve(walk, step->second))
        return false;
    struct rows *sibling = edge_product(walk, step->second, step->second_matrix);
    struct deferred *deferred = sibling ? deferred_create(segment) : NULL;
    if (!deferred) {
        rows_release(segment, sibling);
        return false;
    }

    const struct matrix *matrix = &walk->matrices[step->first_matrix];
    deferred->sibling = sibling;
    deferred->matrix_version = matrix->version;
    segment->engine->rows->transpose(&segment->engine->geometry, matrix->values,
                                     deferred_matrix(deferred));
    if (parent->deferred) {
        deferred->parent = parent->deferred;
        deferred->parent->references++;
        deferred->depth = deferred->parent->depth + 1;
    }
    for (int f = 0; f < 2 && parent->factors[f]; f++)
        deferred->parent_factors[f] = rows_retain(parent->factors[f]);

    struct buffer *destination = &segment->buffers[step->destination];
    buffer_assign(segment, destination, NULL, NULL);
    destination->deferred = deferred;
    return true;
}

bool run_root_preorder(const struct walk *walk, const hmsx_partials_step *step)
{
    struct segment *segment = walk->segment;
    struct rows *rows = rows_create(segment, classes_for_data(&segment->classes, 1));
    if (!rows || !fill_row(segment, rows, 0, walk->models->frequencies[step->first].values, 1)) {
        rows_release(segment, rows);
        return false;
    }
    memset(rows->classes->class_of_pattern, 0, segment->pattern_count * sizeof(row_index));
    buffer_assign(segment, &segment->buffers[step->destination], rows, NULL);
    return true;
}
