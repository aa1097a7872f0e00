#include "edges.h"

#include "chain.h"
#include "resolve.h"

static struct rows *find_edge_product(const struct buffer *source, const struct matrix *matrix)
{
    struct rows *rows = buffer_find_product(source, matrix->version);
    return rows ? rows_retain(rows) : NULL;
}

static struct rows *propagate_noted_chain(const struct visit *visit, const struct trunk_node *top,
                                          const struct matrix *matrix)
{
    struct chain chain;
    chain.is_transposed = false;
    chain.length = 0;
    for (const struct trunk_node *node = top; node; node = node->below)
        chain.length++;

    const void *above = matrix->values;
    const struct trunk_node *node = top;
    for (size_t i = chain.length - 1; node->below; i--, node = node->below) {
        chain.links[i] = (struct link){node->factors[0], above};
        above = trunk_node_matrix(node);
    }
    chain.links[0] = (struct link){node->factors[0], above};
    chain.start = node->factors[1];
    return propagate_chain(visit, &chain);
}

/* `old` is NULL, or what take_old_product gave. */
static struct rows *compute_edge_product(const struct visit *visit, struct buffer *source,
                                         const struct matrix *matrix, struct rows *old)
{
    struct rows *rows = NULL;
    if (old)
        rows = propagate_over(visit, old, source->factors[0], source->factors[1], matrix);
    else if (source->trunk && source->trunk->ends_chain && matrix->lift == 0)
        rows = propagate_noted_chain(visit, source->trunk, matrix);
    else if (resolve_buffer(visit, source))
        rows = propagate_factors(visit, source->factors[0], source->factors[1], matrix);
    if (!rows)
        return NULL;
    rows->matrix_version = matrix->version;
    rows->link = &source->products;
    rows->next = source->products;
    if (rows->next)
        rows->next->link = &rows->next;
    source->products = rows;
    return rows;
}

struct rows *edge_product(const struct visit *visit, int32_t buffer, int32_t matrix)
{
    struct buffer *source = &visit->segment->buffers[buffer];
    struct rows *rows = find_edge_product(source, &visit->matrices[matrix]);
    return rows ? rows : compute_edge_product(visit, source, &visit->matrices[matrix], NULL);
}

/* A chain mostly computes the same clades again, so the old value has rows of the right classes. */
static inline struct rows *take_old_product(struct segment *segment, struct buffer *destination,
                                            const struct buffer *source)
{
    for (int f = 0; f < 2 && source->factors[0] && !source->trunk; f++) {
        struct rows *old = destination->factors[f];
        if (rows_can_take(old, source->factors[0], source->factors[1])) {
            destination->factors[f] = NULL;
            rows_reset(segment, old);
            return old;
        }
    }
    return NULL;
}

bool run_postorder(const struct visit *visit, const struct task *task)
{
    struct segment *segment = visit->segment;
    struct buffer *destination = &segment->buffers[task->destination];
    struct buffer *children[2] = {&segment->buffers[task->first], &segment->buffers[task->second]};
    const struct matrix *matrices[2] = {&visit->matrices[task->first_matrix],
                                        &visit->matrices[task->second_matrix]};

    /* The old value may hold a product that is still wanted; the rest of it makes room. */
    struct rows *found[2] = {find_edge_product(children[0], matrices[0]),
                             find_edge_product(children[1], matrices[1])};
    struct rows *old[2] = {found[0] ? NULL : take_old_product(segment, destination, children[0]),
                           found[1] ? NULL : take_old_product(segment, destination, children[1])};
    buffer_assign(segment, destination, found[0], found[1]);
    for (int side = 0; side < 2; side++) {
        if (found[side])
            continue;
        destination->factors[side] =
            compute_edge_product(visit, children[side], matrices[side], old[side]);
        if (!destination->factors[side]) {
            rows_release(segment, side == 0 ? old[1] : NULL);
            buffer_assign(segment, destination, NULL, NULL);
            return false;
        }
    }
    return true;
}

/* Returns a reference to the node that stands for a heavy child, or NULL. */
static struct trunk_node *node_of_child(const struct visit *visit, int32_t index)
{
    struct segment *segment = visit->segment;
    const struct buffer *child = &segment->buffers[index];
    if (child->trunk)
        return trunk_node_retain(child->trunk);

    struct trunk_node *foot = trunk_node_create(segment);
    for (int f = 0; foot && f < 2; f++)
        foot->factors[f] = rows_retain(child->factors[f]);
    return foot;
}

bool note_postorder(const struct visit *visit, const struct task *task)
{
    struct segment *segment = visit->segment;
    struct buffer *buffers = segment->buffers;
    const int32_t heavy = task->first;
    const struct matrix *matrix = &visit->matrices[task->first_matrix];

    struct trunk_node *node = trunk_node_create(segment);
    if (!node || !trunk_node_set_matrix(segment, node, matrix->version, matrix->values) ||
        !(node->factors[0] = edge_product(visit, task->second, task->second_matrix)) ||
        !(node->below = node_of_child(visit, heavy))) {
        trunk_node_release(segment, node);
        return false;
    }

    node->light_tips = task->second_tips;
    node->ends_chain = task->action == EXTEND_CHAIN;

    /* A root that is written in place keeps its descent; one that is a root no more drops it. */
    struct buffer *destination = &buffers[task->destination];
    struct descent *descent = destination->descent;
    destination->descent = NULL;
    buffer_assign(segment, destination, NULL, NULL);
    destination->trunk = node;
    destination->descent = descent;
    descent_release(segment, buffers[heavy].descent);
    buffers[heavy].descent = NULL;
    return true;
}
