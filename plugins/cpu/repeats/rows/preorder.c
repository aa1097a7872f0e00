#include "preorder.h"

#include "edges.h"
#include "resolve.h"

#include <string.h>

struct rows *preorder_rows(const struct visit *visit, int32_t index)
{
    if (!resolve(visit, index))
        return NULL;
    struct rows *const *factors = visit->segment->buffers[index].factors;
    if (!factors[1])
        return rows_retain(factors[0]);

    const struct engine *engine = visit->segment->engine;
    const struct geometry *geometry = &engine->geometry;
    double *columns = visit->workspace->columns[0];
    fill_identity(geometry, columns);
    const struct matrix identity = {.values = visit->workspace->matrix};
    for (size_t c = 0; c < geometry->categories; c++)
        engine->rows->store_columns(geometry, columns, c, identity.values);
    return propagate_factors(visit, factors[0], factors[1], &identity);
}

bool defer_preorder(const struct visit *visit, const struct task *task)
{
    struct segment *segment = visit->segment;
    const struct buffer *parent = &segment->buffers[task->first];

    /* First, since it may compute the parent too, if that is the same buffer. */
    if (!resolve(visit, task->second))
        return false;

    /* No tree is this deep, but a client that reuses buffers could make the chain endless. */
    const bool extends_chain = parent->deferred && parent->deferred->depth < segment->buffer_count;
    struct rows *parent_rows = extends_chain ? NULL : preorder_rows(visit, task->first);
    if (!extends_chain && !parent_rows)
        return false;
    struct rows *sibling = edge_product(visit, task->second, task->second_matrix);
    struct deferred *deferred = sibling ? deferred_create(segment) : NULL;
    if (!deferred) {
        rows_release(segment, parent_rows);
        rows_release(segment, sibling);
        return false;
    }

    const struct matrix *matrix = &visit->matrices[task->first_matrix];
    deferred->parent_rows = parent_rows;
    deferred->sibling = sibling;
    deferred->matrix_version = matrix->version;
    deferred->matrix_lift = matrix->lift;
    segment->engine->rows->transpose(&segment->engine->geometry, matrix->values,
                                     deferred_matrix(deferred));
    if (extends_chain) {
        deferred->parent = parent->deferred;
        deferred->parent->references++;
        deferred->depth = deferred->parent->depth + 1;
    }

    struct buffer *destination = &segment->buffers[task->destination];
    buffer_assign(segment, destination, NULL, NULL);
    destination->deferred = deferred;
    return true;
}

bool run_root_preorder(const struct visit *visit, const struct task *task)
{
    struct segment *segment = visit->segment;
    void *scratch = visit->workspace->own;
    const row_index *one_class = memset(scratch, 0, segment->pattern_count * sizeof *one_class);
    struct rows *rows =
        rows_create(segment, classes_for_data(&segment->classes, one_class, 1, scratch));
    if (!rows ||
        !fill_with_frequencies(segment, rows, frequencies_in(visit->models, task->first))) {
        rows_release(segment, rows);
        return false;
    }
    buffer_assign(segment, &segment->buffers[task->destination], rows, NULL);
    return true;
}
