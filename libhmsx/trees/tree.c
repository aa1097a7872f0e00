#include "tree.h"

#include "libhmsx/calls/queries.h"
#include "libhmsx/plan/steps.h"

#include <inttypes.h>

/* ---- Reading ---- */

static hmsx_status check_sizes(const instance *self, size_t node_count, tree_passes passes)
{
    const hmsx_shape *shape = &self->shape;
    if (shape->tip_count == 0)
        return REFUSE("a tree needs tips, but config.tip_count is 0");
    const uint64_t nodes = 2 * (uint64_t)shape->tip_count - 1;
    const uint64_t fewest = (uint64_t)shape->tip_count + (shape->tip_count > 1);
    if (node_count < fewest || node_count > nodes)
        return REFUSE("node_count is %zu; it must be from %" PRIu64 " to %" PRIu64
                      " (2 x tips - 1)",
                      node_count, fewest, nodes);
    if (nodes * passes > (uint64_t)shape->buffer_count)
        return REFUSE("this call needs %" PRIu64 " buffers, but config.buffer_count is %" PRId32,
                      nodes * passes, shape->buffer_count);
    if (nodes > (uint64_t)shape->matrix_count)
        return REFUSE("this call needs %" PRIu64 " matrices, but config.matrix_count is %" PRId32,
                      nodes, shape->matrix_count);
    return HMSX_OK;
}

hmsx_status tree_check(const instance *self, const given_tree *given, tree_passes passes)
{
    TRY(check_index("model", given->model, self->shape.model_count));
    TRY(check_sizes(self, given->node_count, passes));
    TRY(check_pointer("parents", given->parents));
    TRY(check_pointer("lengths", given->lengths));

    int32_t root = HMSX_NONE;
    for (int32_t node = 0; (size_t)node < given->node_count; node++) {
        const int32_t parent = given->parents[node];
        if (parent == HMSX_NONE && root != HMSX_NONE)
            return REFUSE("parents[%" PRId32 "] and parents[%" PRId32
                          "] are both -1; a tree has one root",
                          root, node);
        if (parent == HMSX_NONE) {
            root = node;
            continue;
        }
        TRY(check_entry("parents", node, "", parent, (int32_t)given->node_count));
        if (parent < self->shape.tip_count)
            return REFUSE("parents[%" PRId32 "] is %" PRId32 ", a tip; tips have no children", node,
                          parent);
    }
    return root != HMSX_NONE ? HMSX_OK : REFUSE("no element of parents is -1; a tree has one root");
}

/* What an earlier tree left must not pass for this one's values. */
static COLD void lose_tree(instance *self, int32_t node_count, tree_passes passes)
{
    /* If this fails too, it taints what it would have written. */
    (void)queue_drain(self);
    taint cause = note_failure(self, HMSX_ERROR_MEMORY);
    for (int32_t node = 0; node < node_count; node++)
        self->matrices[node].use.mark = cause;
    for (int32_t partition = 0; partition < self->partition_count; partition++) {
        self->partitions[partition].site_cause = cause;
        for (int32_t buffer = self->shape.tip_count; buffer < node_count * (int32_t)passes;
             buffer++)
            buffer_record(self, buffer, partition)->mark = cause;
    }
}

/* While a tree is read, each node's children wait in a queue. */
typedef struct child_queues {
    int32_t *first, *last; /* By parent. */
    int32_t *next;         /* By child. */
} child_queues;

static bool allocate_tree(instance *self, rooted_tree *tree, child_queues *queues)
{
    const uint64_t nodes = tree->node_count;
    const uint64_t per_node = sizeof *tree->branches + sizeof *tree->children + 5 * sizeof(int32_t);
    tree->branches = scratch_get(&self->tree_space, nodes * per_node);
    if (!tree->branches)
        return false;
    tree->children = (int32_t(*)[2])(tree->branches + nodes);
    tree->parents = (int32_t *)(tree->children + nodes);
    tree->order = tree->parents + nodes;
    *queues = (child_queues){tree->order + nodes, tree->order + 2 * nodes, tree->order + 3 * nodes};
    return true;
}

static void join_queue(const child_queues *queues, int32_t parent, int32_t child)
{
    if (queues->first[parent] == HMSX_NONE)
        queues->first[parent] = child;
    else
        queues->next[queues->last[parent]] = child;
    queues->last[parent] = child;
    queues->next[child] = HMSX_NONE;
}

/* Gives `parent` the first two that wait for `owner`. */
static void adopt_pair(rooted_tree *tree, const child_queues *queues, int32_t owner, int32_t parent)
{
    for (int side = 0; side < 2; side++) {
        const int32_t child = queues->first[owner];
        queues->first[owner] = queues->next[child];
        tree->children[parent][side] = child;
        tree->parents[child] = parent;
    }
}

/* An added node goes to the back of the queue, which keeps a large polytomy balanced. */
static hmsx_status link_children(rooted_tree *tree, const int32_t *parents, int32_t tip_count,
                                 const child_queues *queues)
{
    for (int32_t node = tip_count; node < tree->given_count; node++)
        queues->first[node] = queues->last[node] = HMSX_NONE;
    for (int32_t node = 0; node < tree->given_count; node++) {
        if (parents[node] == HMSX_NONE)
            tree->root = node;
        else
            join_queue(queues, parents[node], node);
    }
    for (int32_t node = tip_count; node < tree->given_count; node++) {
        if (queues->first[node] == queues->last[node])
            return REFUSE("node %" PRId32 " has %s; an inner node needs two or more", node,
                          queues->first[node] == HMSX_NONE ? "no children" : "one child");
    }

    tree->parents[tree->root] = HMSX_NONE;
    for (int32_t node = tip_count, added = tree->given_count; node < tree->given_count; node++) {
        for (; queues->next[queues->first[node]] != queues->last[node]; added++) {
            adopt_pair(tree, queues, node, added);
            join_queue(queues, node, added);
        }
        adopt_pair(tree, queues, node, node);
    }
    return HMSX_OK;
}

static hmsx_status order_nodes(rooted_tree *tree, int32_t tip_count, int32_t *stack)
{
    int32_t reached = 0, given = 0, depth = 0;
    stack[depth++] = tree->root;
    while (depth > 0) {
        const int32_t node = stack[--depth];
        tree->order[reached++] = node;
        given += node < tree->given_count;
        if (node >= tip_count) {
            stack[depth++] = tree->children[node][0];
            stack[depth++] = tree->children[node][1];
        }
    }
    if (reached < tree->node_count)
        return REFUSE("parents has a cycle: only %" PRId32 " of the %" PRId32
                      " nodes descend from the root, node %" PRId32,
                      given, tree->given_count, tree->root);
    return HMSX_OK;
}

hmsx_status tree_read(instance *self, const given_tree *given, tree_passes passes,
                      rooted_tree *tree)
{
    const int32_t tip_count = self->shape.tip_count, model = given->model;
    *tree = (rooted_tree){.model = model,
                          .given_count = (int32_t)given->node_count,
                          .node_count = 2 * tip_count - 1,
                          .category_models = self->models.category_models[model]};
    child_queues queues;
    if (!allocate_tree(self, tree, &queues)) {
        lose_tree(self, tree->node_count, passes);
        return HMSX_ERROR_MEMORY;
    }
    TRY(link_children(tree, given->parents, tip_count, &queues));
    for (int32_t node = 0; node < tree->node_count; node++) {
        const bool has_length = node < tree->given_count && node != tree->root;
        tree->branches[node] =
            (hmsx_matrix_update){node, model, model, 0, has_length ? given->lengths[node] : 0};
    }
    return order_nodes(tree, tip_count, queues.next);
}

/* ---- Passes ---- */

static hmsx_status record_matrices(instance *self, const rooted_tree *tree,
                                   const hmsx_matrix_update *updates, size_t count)
{
    if (tree->category_models)
        return update_by_category(self, tree->category_models, self->shape.category_count, updates,
                                  count);
    for (size_t k = 0; k < count; k++)
        TRY(record_matrix(self, &updates[k]));
    return HMSX_OK;
}

hmsx_status tree_record_spare_matrix(instance *self, const rooted_tree *tree, int32_t order)
{
    hmsx_matrix_update update = tree->branches[tree->root];
    update.order = order;
    return record_matrices(self, tree, &update, 1);
}

hmsx_status tree_record_postorder(instance *self, const rooted_tree *tree)
{
    const int32_t after_root = tree->root + 1;
    TRY(record_matrices(self, tree, tree->branches, tree->root));
    TRY(record_matrices(self, tree, tree->branches + after_root, tree->node_count - after_root));
    for (int32_t position = tree->node_count; position-- > 0;) {
        const int32_t node = tree->order[position];
        if (node < self->shape.tip_count)
            continue;
        const int32_t left = tree->children[node][0], right = tree->children[node][1];
        const hmsx_partials_step step = {HMSX_STEP_POSTORDER, 0, node, left, left, right, right};
        TRY(record_whole_partials(self, step));
    }
    return HMSX_OK;
}

hmsx_status tree_record_preorder(instance *self, const rooted_tree *tree)
{
    TRY(record_root_preorder(self, preorder_buffer(tree, tree->root), tree->model));
    for (int32_t position = 1; position < tree->node_count; position++) {
        const hmsx_preorder_operation above = operation_above(tree, tree->order[position]);
        const hmsx_partials_step step = {.kind = HMSX_STEP_PREORDER,
                                         .destination = above.destination,
                                         .first = above.parent,
                                         .first_matrix = above.matrix,
                                         .second = above.sibling,
                                         .second_matrix = above.sibling_matrix};
        TRY(record_whole_partials(self, step));
    }
    return HMSX_OK;
}
