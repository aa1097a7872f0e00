#include "sweep_tree.h"

#include "plugins/cpu/planner/effort.h"

static bool claim_preorder(struct sweep_edge *edge)
{
    if (!edge->pre || edge->pre->value || edge->pre->sweep_edge)
        return false;
    edge->pre->sweep_edge = edge;
    edge->product = buffer_find_product(edge->post, edge->pre->matrix_version);
    return edge->product != NULL;
}

/* The parent's post-order buffer must be the product of this edge and its sibling. */
static bool join_parent(struct sweep_edge *edge)
{
    const struct deferred *above = edge->pre->parent;
    edge->is_top = !above || above->value;
    if (edge->is_top)
        return true;
    struct sweep_edge *parent = above->sweep_edge;
    for (int side = 0; parent && side < 2; side++) {
        if (!parent->children[side] && parent->post->factors[side] == edge->product &&
            parent->post->factors[!side] == edge->pre->sibling) {
            parent->children[side] = edge;
            return true;
        }
    }
    return false;
}

struct node_buffers {
    int32_t postorder, preorder;
};

static struct node_buffers buffers_of_edge(const hmsx_plan *plan, size_t index)
{
    if (plan->derivatives) {
        const hmsx_derivative_edge *edge = &plan->derivatives->edges[index];
        return (struct node_buffers){edge->postorder, edge->preorder};
    }
    if (plan->adjoints) {
        const hmsx_adjoint_edge *edge = &plan->adjoints->edges[index];
        return (struct node_buffers){edge->postorder, edge->above.destination};
    }
    const hmsx_cross_product_edge *edge = &plan->cross_products->edges[index];
    return (struct node_buffers){edge->postorder, edge->preorder};
}

bool link_sweep_edges(const struct segment *segment, const hmsx_plan *plan,
                      struct sweep_edge *edges)
{
    const size_t count = gradient_edges(plan);
    for (size_t e = 0; e < count; e++) {
        const struct node_buffers node = buffers_of_edge(plan, e);
        edges[e] = (struct sweep_edge){.post = &segment->buffers[node.postorder],
                                       .pre = segment->buffers[node.preorder].deferred};
    }

    bool linked = true;
    for (size_t e = 0; linked && e < count; e++)
        linked = claim_preorder(&edges[e]);
    for (size_t e = 0; linked && e < count; e++)
        linked = join_parent(&edges[e]);
    for (size_t e = 0; e < count; e++) {
        if (edges[e].pre)
            edges[e].pre->sweep_edge = NULL;
    }
    return linked;
}
