/* The likelihood of a whole tree, and its gradient by the branch lengths. */
#include "libhmsx/calls/handles.h"
#include "libhmsx/calls/queries.h"
#include "libhmsx/process/numbers.h"
#include "tree.h"

static hmsx_status tree_log_likelihood(instance *self, const given_tree *given,
                                       double *log_likelihood)
{
    TRY(check_pointer("log_likelihood", log_likelihood));
    TRY(tree_check(self, given, POSTORDER_ONLY));
    rooted_tree tree;
    const hmsx_status status = tree_read(self, given, POSTORDER_ONLY, &tree);
    if (status != HMSX_ERROR_ARGUMENT)
        *log_likelihood = NAN;
    TRY(status);
    TRY(tree_record_postorder(self, &tree));
    return root_log_likelihood(self, tree.model, tree.root, log_likelihood);
}

hmsx_status hmsx_tree_log_likelihood(hmsx_instance handle, int32_t model, const int32_t *parents,
                                     const double *lengths, size_t node_count,
                                     double *log_likelihood)
{
    const given_tree given = {model, parents, lengths, node_count};
    RETURN_CALL(handle, tree_log_likelihood, &given, log_likelihood);
}

static hmsx_status derive_by_lengths(instance *self, const rooted_tree *tree, double *gradient)
{
    const size_t count = (size_t)tree->node_count - 1;
    double *sums = scratch_get(&self->table_space,
                               (count + 1) * (sizeof *sums + sizeof(hmsx_derivative_edge)));
    if (!sums)
        return HMSX_ERROR_MEMORY;
    hmsx_derivative_edge *edges = (hmsx_derivative_edge *)(sums + count);
    for (size_t edge = 0; edge < count; edge++) {
        const int32_t node = tree->order[edge + 1];
        edges[edge] = (hmsx_derivative_edge){node, preorder_buffer(tree, node), tree->root};
    }

    const hmsx_status status =
        edge_derivatives(self, tree->model, edges, count, sums, NULL, NULL, 0);
    for (size_t edge = 0; edge < count; edge++)
        if (edges[edge].postorder < tree->given_count)
            gradient[edges[edge].postorder] = sums[edge];
    return status;
}

/* A plan has one kind of query, so the likelihood and the derivatives take one each. */
static hmsx_status tree_gradient(instance *self, const given_tree *given, double *log_likelihood,
                                 double *gradient)
{
    TRY(check_pointer("log_likelihood", log_likelihood));
    TRY(check_pointer("gradient", gradient));
    TRY(tree_check(self, given, BOTH_ORDERS));
    rooted_tree tree;
    hmsx_status status = tree_read(self, given, BOTH_ORDERS, &tree);
    if (status != HMSX_ERROR_ARGUMENT) {
        *log_likelihood = NAN;
        fill(gradient, given->node_count, NAN);
    }
    TRY(status);

    TRY(tree_record_postorder(self, &tree));
    TRY(tree_record_spare_matrix(self, &tree, 1));
    TRY(tree_record_preorder(self, &tree));
    status = root_log_likelihood(self, tree.model, tree.root, log_likelihood);
    gradient[tree.root] = 0;
    if (status != HMSX_OK || *log_likelihood == -INFINITY)
        return status;
    return derive_by_lengths(self, &tree, gradient);
}

hmsx_status hmsx_tree_gradient(hmsx_instance handle, int32_t model, const int32_t *parents,
                               const double *lengths, size_t node_count, double *log_likelihood,
                               double *gradient)
{
    const given_tree given = {model, parents, lengths, node_count};
    RETURN_CALL(handle, tree_gradient, &given, log_likelihood, gradient);
}
