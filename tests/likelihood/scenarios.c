/* The scenarios that need only post-order partials. */
#include "scenarios.h"

/*
 * The scale of a site value of each order. Derivatives are differences between terms as large as
 * 1 / length and its square, so their errors are too.
 */
static const double site_scales[] = {1, 10, 100};

void record_sites(record *results, const problem *task, hmsx_instance instance, int highest_order)
{
    static const char *const names[] = {"site log-likelihoods", "site first derivatives",
                                        "site second derivatives"};
    size_t patterns = task->spec.patterns;
    double *values = NEW_ARRAY(double, patterns);
    for (int order = 0; order <= highest_order; order++) {
        assert_ok(hmsx_get_site_values(instance, order, values, patterns));
        record_values(results, names[order], values, patterns, site_scales[order]);
    }
    free(values);
}

void set_length(hmsx_instance instance, int32_t matrix, double length)
{
    const hmsx_matrix_update update = {.matrix = matrix, .length = length};
    assert_ok(hmsx_update_matrices(instance, &update, 1));
}

void update_node(const tree *phylogeny, hmsx_instance instance, int32_t node)
{
    const int32_t left = phylogeny->left[node], right = phylogeny->right[node];
    const hmsx_operation operation = {node, left, left, right, right};
    assert_ok(hmsx_update_partials(instance, &operation, 1));
}

static void record_result(record *results, const problem *task, hmsx_result result)
{
    double sites = task->total_weight;
    record_value(results, "log-likelihood", result.log_likelihood, sites * site_scales[0]);
    record_value(results, "first derivative", result.first_derivative, sites * site_scales[1]);
    record_value(results, "second derivative", result.second_derivative, sites * site_scales[2]);
}

static void evaluate(record *results, const problem *task, hmsx_instance instance,
                     const hmsx_component *components, size_t count, int order)
{
    hmsx_result result;
    assert_ok(hmsx_evaluate(instance, components, count, &result));
    record_result(results, task, result);
    record_sites(results, task, instance, order);
}

static hmsx_component root_component(int32_t buffer, int32_t slot)
{
    return (hmsx_component){buffer, HMSX_NONE, HMSX_NONE, HMSX_NONE, HMSX_NONE, slot, slot};
}

/** Also records the edge's matrices, up to the given order. */
static hmsx_component edge_component(const problem *task, hmsx_instance instance, int32_t slot,
                                     int32_t parent, int32_t child, int order)
{
    int32_t matrices[] = {HMSX_NONE, HMSX_NONE, HMSX_NONE};
    for (int32_t k = 0; k <= order; k++) {
        matrices[k] = problem_spare_matrix(task) + 3 * slot + k;
        hmsx_matrix_update update = {matrices[k], slot, slot, k, 0.25};
        assert_ok(hmsx_update_matrices(instance, &update, 1));
    }
    return (hmsx_component){parent, child, matrices[0], matrices[1], matrices[2], slot, slot};
}

void play_root(const problem *task, hmsx_instance instance, record *results)
{
    const tree *phylogeny = &task->tree;
    double log_likelihood;
    assert_ok(hmsx_tree_log_likelihood(instance, 0, phylogeny->parents, phylogeny->lengths,
                                       phylogeny->node_count, &log_likelihood));
    record_value(results, "log-likelihood", log_likelihood, task->total_weight);
    record_sites(results, task, instance, 0);
    record_partials(results, "root partials", task, instance, phylogeny->root);
    record_partials(results, "cherry partials", task, instance, phylogeny->tip_count);
    record_partials(results, "tip partials", task, instance, 0);
}

void play_edges(const problem *task, hmsx_instance instance, record *results)
{
    int32_t root = task->tree.root;
    int32_t cherry = task->tree.tip_count;
    const struct {
        int32_t parent, child, order;
    } edges[] = {
        {task->tree.left[root], task->tree.right[root], 2},
        {root, cherry, 2},
        {root, 0, 1},
        {1, cherry, 2},
        {0, 1, 2},
        {cherry, root, 0},
    };

    assert_ok(problem_update(task, instance, 0));
    for (size_t e = 0; e < COUNT_OF(edges); e++) {
        hmsx_component edge =
            edge_component(task, instance, 0, edges[e].parent, edges[e].child, edges[e].order);
        evaluate(results, task, instance, &edge, 1, edges[e].order);
    }

    hmsx_component tip_alone = root_component(0, 0);
    evaluate(results, task, instance, &tip_alone, 1, 0);
}

void play_mixtures(const problem *task, hmsx_instance instance, record *results)
{
    int32_t root = task->tree.root;
    hmsx_component roots[PROBLEM_MODELS];
    hmsx_component edges[PROBLEM_MODELS];
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++) {
        assert_ok(problem_update(task, instance, slot));
        roots[slot] = root_component(problem_buffer(task, slot, root), slot);
        edges[slot] =
            edge_component(task, instance, slot, problem_buffer(task, slot, task->tree.left[root]),
                           problem_buffer(task, slot, task->tree.right[root]), 2);
    }
    evaluate(results, task, instance, roots, PROBLEM_MODELS, 0);
    evaluate(results, task, instance, edges, PROBLEM_MODELS, 2);

    hmsx_component unlike[] = {roots[1], edge_component(task, instance, 0, root, 0, 0), roots[0]};
    unlike[2].frequencies = 1;
    evaluate(results, task, instance, unlike, COUNT_OF(unlike), 0);
}

/* ---- Partitions ---- */

enum { MOST_PARTITIONS = 6 };

void scatter_patterns(rng *random, const problem *task, hmsx_instance instance, int32_t count)
{
    int32_t *partitions = NEW_ARRAY(int32_t, task->spec.patterns);
    for (int32_t p = 0; p < task->spec.patterns; p++) {
        int32_t partition = rng_below(random, count);
        partitions[p] = partition == 1 ? 0 : partition;
    }
    assert_ok(hmsx_set_pattern_partitions(instance, count, partitions, task->spec.patterns));
    free(partitions);
}

/** Recomputes one node in one partition, with the matrices of the given model. */
static void update_node_in_partition(const problem *task, hmsx_instance instance, int32_t node,
                                     int32_t partition, int32_t slot)
{
    int32_t left = task->tree.left[node];
    int32_t right = task->tree.right[node];
    hmsx_operation operation = {node, left, problem_matrix(task, slot, left), right,
                                problem_matrix(task, slot, right)};
    assert_ok(hmsx_update_partials_by_partition(instance, &operation, &partition, 1));
}

void update_partitions(const problem *task, hmsx_instance instance, int32_t partition_count)
{
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        assert_ok(problem_update_matrices(task, instance, slot));
    for (int32_t node = task->tree.tip_count; node <= task->tree.root; node++)
        for (int32_t k = 0; k < partition_count; k++)
            update_node_in_partition(task, instance, node, k, k % PROBLEM_MODELS);
}

/** Asks for the partitions from last to first: at the root, then as mixtures across an edge. */
static void evaluate_partitions(record *results, const problem *task, hmsx_instance instance,
                                int32_t count)
{
    int32_t root = task->tree.root;
    int32_t partitions[MOST_PARTITIONS] = {0};
    hmsx_component components[2 * MOST_PARTITIONS] = {{0}};
    hmsx_result values[MOST_PARTITIONS];

    for (int32_t k = 0; k < count; k++) {
        partitions[k] = count - 1 - k;
        components[k] = root_component(root, partitions[k] % PROBLEM_MODELS);
    }
    assert_ok(hmsx_evaluate_by_partition(instance, partitions, count, components, count, values));
    for (int32_t k = 0; k < count; k++)
        record_result(results, task, values[k]);
    record_sites(results, task, instance, 0);

    const hmsx_component edges[] = {edge_component(task, instance, 0, root, 0, 2),
                                    edge_component(task, instance, 1, root, 1, 2)};
    size_t component_count = COUNT_OF(edges) * count;
    for (size_t k = 0; k < component_count; k++)
        components[k] = edges[k % COUNT_OF(edges)];
    assert_ok(hmsx_evaluate_by_partition(instance, partitions, count, components, component_count,
                                         values));
    for (int32_t k = 0; k < count; k++)
        record_result(results, task, values[k]);
    record_sites(results, task, instance, 2);
}

/** A tip that holds partials may be a destination, and keeps its data in the other partitions. */
static void overwrite_part_of_a_tip(record *results, const problem *task, hmsx_instance instance)
{
    if (task->tips[0].form == TIPS_AS_STATES)
        return;
    const int32_t partition = 2;
    hmsx_operation operation = {0, task->tree.root, 0, 1, 1};
    assert_ok(hmsx_update_partials_by_partition(instance, &operation, &partition, 1));
    record_partials(results, "overwritten tip", task, instance, 0);
}

void play_partitions(const problem *task, hmsx_instance instance, record *results)
{
    rng random = {task->seed};
    int32_t root = task->tree.root;
    scatter_patterns(&random, task, instance, 4);
    update_partitions(task, instance, 4);
    evaluate_partitions(results, task, instance, 4);

    /* Patterns with the same data now share a partition, but not their values. */
    scatter_patterns(&random, task, instance, MOST_PARTITIONS);
    evaluate_partitions(results, task, instance, MOST_PARTITIONS);

    /* One partition of one path is recomputed, from children of the old partitioning. */
    for (int32_t node = task->tree.parents[0]; node != HMSX_NONE; node = task->tree.parents[node])
        update_node_in_partition(task, instance, node, 2, 1);
    evaluate_partitions(results, task, instance, MOST_PARTITIONS);
    record_partials(results, "root partials", task, instance, root);
    overwrite_part_of_a_tip(results, task, instance);

    /* The partitions merge while an update is still waiting. */
    update_node_in_partition(task, instance, root, 0, 1);
    scatter_patterns(&random, task, instance, 1);
    hmsx_component whole = root_component(root, 0);
    evaluate(results, task, instance, &whole, 1, 0);
    update_node_in_partition(task, instance, root, 0, 0);
    evaluate(results, task, instance, &whole, 1, 0);
}
