/*
 * A whole tree, given as each node's parent, and the passes over it. A node with more than two
 * children gets added nodes below it, on branches of length 0, so that all steps are binary.
 */
#ifndef HMSX_TREES_TREE_H
#define HMSX_TREES_TREE_H

#include "libhmsx/plan/instance.h"

/* What the client gives. */
typedef struct given_tree {
    int32_t model;
    const int32_t *parents;
    const double *lengths;
    size_t node_count;
} given_tree;

/* The arrays have an element for each node, and lie in the instance's working space. */
typedef struct rooted_tree {
    int32_t model, root;
    int32_t given_count, node_count; /* The added nodes follow those given. */
    const int32_t *category_models;  /* Or NULL. */
    int32_t *parents;
    int32_t (*children)[2];
    int32_t *order; /* Depth first from the root. Backwards, it is a depth-first post-order. */
    hmsx_matrix_update *branches; /* By node. The root's has the length 0. */
} rooted_tree;

/* How many buffers each node takes. */
typedef enum tree_passes { POSTORDER_ONLY = 1, BOTH_ORDERS = 2 } tree_passes;

/* The checks that need no memory. */
hmsx_status tree_check(const instance *self, const given_tree *given, tree_passes passes);

/* Follows those. With any error but HMSX_ERROR_ARGUMENT, the caller's results are NaN. */
hmsx_status tree_read(instance *self, const given_tree *given, tree_passes passes,
                      rooted_tree *tree);

/* Also records the matrices, but for the root's, which is spare. */
hmsx_status tree_record_postorder(instance *self, const rooted_tree *tree);
hmsx_status tree_record_preorder(instance *self, const rooted_tree *tree);

/* Gives the root's matrix the identity, for order 0, or each category's rate times Q, for 1. */
hmsx_status tree_record_spare_matrix(instance *self, const rooted_tree *tree, int32_t order);

static inline int32_t preorder_buffer(const rooted_tree *tree, int32_t node)
{
    return tree->node_count + node;
}

/* For any node but the root. */
static inline hmsx_preorder_operation operation_above(const rooted_tree *tree, int32_t node)
{
    const int32_t parent = tree->parents[node];
    const int32_t sibling = tree->children[parent][tree->children[parent][0] == node];
    return (hmsx_preorder_operation){preorder_buffer(tree, node), preorder_buffer(tree, parent),
                                     node, sibling, sibling};
}

static inline int32_t model_of_category(const rooted_tree *tree, size_t category)
{
    return tree->category_models ? tree->category_models[category] : tree->model;
}

#endif
