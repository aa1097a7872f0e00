/* Sequences of calls, as clients make them, whose results any back end must agree on. */
#ifndef HMSX_TESTS_SCENARIOS_H
#define HMSX_TESTS_SCENARIOS_H

#include "compare.h"

/** The likelihood at the root, its site values, and partials read back. */
scenario play_root;

/** Likelihoods and derivatives across edges, with tips and inner nodes at either end. */
scenario play_edges;

/** Mixtures of two models, at the root and across an edge. */
scenario play_mixtures;

/** Unsorted and empty partitions, each with its own model, which change after use. */
scenario play_partitions;

/** hmsx_tree_gradient(), and the pre-order partials that it leaves. */
scenario play_tree_gradient;

/** A pre-order pass step by step, then edge derivatives and cross products. */
scenario play_preorder;

/** The same after a pre-order pass by partition. */
scenario play_preorder_by_partition;

/**
 * Gradient sums alone, which a back end may find without pre-order partials: for the whole tree,
 * for parts of it, and after the inputs of the pre-order pass have been overwritten.
 */
scenario play_gradient_sums;

/** These two use the first model, and the buffers and matrices that bear the nodes' numbers. */
void set_length(hmsx_instance instance, int32_t matrix, double length);
void update_node(const tree *phylogeny, hmsx_instance instance, int32_t node);

/** Records the latest evaluation's site values, from order 0 to `highest_order`. */
void record_sites(record *results, const problem *task, hmsx_instance instance, int highest_order);

/** Puts each pattern at random in one of `count` partitions, but none in partition 1. */
void scatter_patterns(rng *random, const problem *task, hmsx_instance instance, int32_t count);

/** Computes the whole tree, with partition k under model k % PROBLEM_MODELS. */
void update_partitions(const problem *task, hmsx_instance instance, int32_t partition_count);

#endif
