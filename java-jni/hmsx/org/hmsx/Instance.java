package org.hmsx;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/**
 * One alignment, with numbered buffers of partial likelihoods, transition matrices and model slots.
 *
 * <pre>{@code
 * try (Instance instance = Instance.builder(tipCount, 4, patternCount).build()) {
 *     for (int tip = 0; tip < tipCount; tip++)
 *         instance.setTipStates(tip, states[tip]);
 *     instance.setRateMatrix(0, q);
 *     instance.setFrequencies(0, frequencies);
 *     instance.setCategoryWeights(0, new double[] {1});
 *     return instance.treeLogLikelihood(0, parents, lengths);
 * }
 * }</pre>
 *
 * <p>Updates are only checked and recorded, and run when a result is wanted. Each uses its inputs
 * as they were when it was made. Rescaling is automatic and exact.
 *
 * <p>Setters and updates accept numbers that are not finite. Asking for a result that depends on
 * one, or on an input that was never set, throws an {@link HmsxException} that names the input. An
 * output array is filled even then: what is at fault is NaN, and the rest is right. A likelihood
 * that is truly zero is minus infinity, and no error.
 *
 * <p>Any thread may use an instance, but one at a time: a call that overlaps another throws {@link
 * java.util.ConcurrentModificationException}. Separate instances are independent. The {@linkplain
 * org.hmsx package} lists the other exceptions, and defines S, N and C.
 */
public final class Instance implements AutoCloseable {
    /** In place of an optional index, and as the root's parent. */
    public static final int NONE = -1;
    /** A tip state that is not known. */
    public static final int MISSING = -1;

    final Handle handle;

    Instance(long value) {
        handle = new Handle(value);
    }

    /**
     * Starts to describe an instance.
     *
     * @param tipCount 0 or more; buffers 0 to tipCount - 1 are the tips
     * @param stateCount S, from 2 to 4,096
     * @param patternCount N, 1 or more
     */
    public static InstanceBuilder builder(int tipCount, int stateCount, int patternCount) {
        return new InstanceBuilder(tipCount, stateCount, patternCount);
    }

    /**
     * Frees the instance, after any call that another thread has under way. A second call does
     * nothing. A forgotten instance is freed when it is collected, which may be much later.
     */
    @Override
    public void close() {
        handle.close();
    }

    /** Returns the device, kernel and memory in use. */
    public Details details() {
        return handle.get(Details::new);
    }

    /** Changes {@link InstanceBuilder#threadLimit}. Results have the same bits for any limit. */
    public void setThreadLimit(int limit) {
        handle.run(id -> Native.setThreadLimit(id, limit));
    }

    // The alignment

    /** Sets a tip from N states. {@link #MISSING}, and any value of S or more, is unknown. */
    public void setTipStates(int tip, int[] states) {
        requireNonNull(states, "states");
        handle.run(id -> Native.setTipStates(id, tip, states));
    }

    /**
     * Sets a tip from N sets of states, none empty. A set is (S + 63) / 64 words, and has state s
     * if bit s % 64 of its word s / 64 is 1.
     */
    public void setTipSets(int tip, long[] sets) {
        requireNonNull(sets, "sets");
        handle.run(id -> Native.setTipSets(id, tip, sets));
    }

    /** Sets a tip from [N][S] partial likelihoods, which serve every category. */
    public void setTipPartials(int tip, double[] partials) {
        requireNonNull(partials, "partials");
        handle.run(id -> Native.setTipPartials(id, tip, partials));
    }

    /** Sets how many sites each of the N patterns stands for. The default is 1; 0 leaves it out. */
    public void setPatternWeights(double[] weights) {
        requireNonNull(weights, "weights");
        handle.run(id -> Native.setPatternWeights(id, weights));
    }

    /**
     * Puts each of the N patterns, in any order, in a partition from 0 to partitionCount - 1.
     * Buffers keep their values. Until this is called, all patterns are in partition 0.
     */
    public void setPatternPartitions(int partitionCount, int[] partitions) {
        requireNonNull(partitions, "partitions");
        handle.run(id -> Native.setPatternPartitions(id, partitionCount, partitions));
    }

    // Models

    /**
     * Sets a rate matrix Q from its [S][S] entries, in the same table as the eigen systems. It need
     * not be reversible, or have an eigen system. A negative rate off the diagonal counts as not
     * finite, from -1e-4 times the largest magnitude on.
     */
    public void setRateMatrix(int model, double[] rates) {
        requireNonNull(rates, "rates");
        handle.run(id -> Native.setRateMatrix(id, model, rates));
    }

    /** Sets a rate matrix Q = vectors x diag(values) x inverse, from two [S][S] and S values. */
    public void setEigenSystem(int model, double[] vectors, double[] inverse, double[] values) {
        setEigenSystem(model, vectors, inverse, values, null);
    }

    /**
     * Sets a rate matrix that may have complex eigenvalues. A non-zero imaginary part b at i, with
     * real part a, pairs i with i + 1, whose own entries are ignored: their block of the middle
     * factor is [[a, b], [-b, a]], and the vectors stay real.
     *
     * @param imaginary S values, or null if all are 0
     */
    public void setEigenSystem(int model, double[] vectors, double[] inverse, double[] real,
                               double[] imaginary) {
        requireNonNull(vectors, "vectors");
        requireNonNull(real, "the eigenvalues");
        requireAsMany("inverse", inverse, "vectors", vectors.length);
        if (imaginary != null)
            requireAsMany("imaginary", imaginary, "real", real.length);
        handle.run(id -> Native.setEigenSystem(id, model, vectors, inverse, real, imaginary));
    }

    /** Sets the S state frequencies at the root. They need not sum to 1. */
    public void setFrequencies(int model, double[] frequencies) {
        requireNonNull(frequencies, "frequencies");
        handle.run(id -> Native.setFrequencies(id, model, frequencies));
    }

    /** The same, from [C][S] frequencies: each category has its own. */
    public void setCategoryFrequencies(int model, double[] frequencies) {
        requireNonNull(frequencies, "frequencies");
        handle.run(id -> Native.setCategoryFrequencies(id, model, frequencies));
    }

    /** Sets the C category weights. They have no default, and need not sum to 1. */
    public void setCategoryWeights(int model, double[] weights) {
        requireNonNull(weights, "weights");
        handle.run(id -> Native.setCategoryWeights(id, model, weights));
    }

    /** Sets the C category rates. The default is 1. A negative rate counts as not finite. */
    public void setCategoryRates(int model, double[] rates) {
        requireNonNull(rates, "rates");
        handle.run(id -> Native.setCategoryRates(id, model, rates));
    }

    // Whole trees

    /**
     * Makes a mixture: in whole-tree calls with slot model, category c takes its Q from slot
     * models[c]. An empty array undoes it.
     */
    public void setCategoryModels(int model, int[] models) {
        requireNonNull(models, "models");
        handle.run(id -> Native.setCategoryModels(id, model, models));
    }

    /**
     * Returns the log-likelihood of a tree. Its tips come first, and the other nodes in any order.
     * An inner node has two children or more, so an unrooted tree has three at its root. Node i is
     * computed into buffer i with matrix i, and any tree takes B = 2 x tips - 1 of each.
     *
     * @param model the slot of the rate matrix, frequencies, weights and rates
     * @param parents each node's parent; {@link #NONE} at the root
     * @param lengths the branch above each node; ignored at the root
     */
    public double treeLogLikelihood(int model, int[] parents, double[] lengths) {
        requireTree(parents, lengths);
        return handle.get(id -> Native.treeLogLikelihood(id, model, parents, lengths));
    }

    /**
     * Returns {@link #treeLogLikelihood}, and its gradient, in time linear in the tree. Node i's
     * pre-order partials go into buffer B + i.
     *
     * @param gradient receives the derivative by each length; 0 at the root
     */
    public double treeGradient(int model, int[] parents, double[] lengths, double[] gradient) {
        requireTree(parents, lengths);
        requireAsMany("gradient", gradient, "parents", parents.length);
        return handle.get(id -> Native.treeGradient(id, model, parents, lengths, gradient));
    }

    /**
     * Returns {@link #treeLogLikelihood}, and its exact derivatives by the branches and the model.
     * Each entry is varied alone, those on Q's diagonal too. If the log-likelihood is minus
     * infinity, the derivatives are NaN.
     */
    public double treeModelGradient(int model, int[] parents, double[] lengths, Gradients into) {
        requireTree(parents, lengths);
        requireNonNull(into, "into");
        return handle.get(id -> {
            return Native.treeModelGradient(id, model, parents, lengths, into.lengths,
                                            into.rateMatrix, into.frequencies, into.categoryRates,
                                            into.categoryWeights);
        });
    }

    /**
     * Computes the probability of each category, given each pattern.
     *
     * @param posteriors receives [N][C] values; NaN for an impossible pattern
     */
    public void treeCategoryPosteriors(int model, int[] parents, double[] lengths,
                                       double[] posteriors) {
        requireTree(parents, lengths);
        requireNonNull(posteriors, "posteriors");
        handle.run(id -> Native.treeCategoryPosteriors(id, model, parents, lengths, posteriors));
    }

    /**
     * Computes the probability of each state at some nodes, given each pattern.
     *
     * @param chosen the nodes, which may be tips
     * @param posteriors receives [chosen.length][N][S] values; NaN for an impossible pattern
     */
    public void treeStatePosteriors(int model, int[] parents, double[] lengths, int[] chosen,
                                    double[] posteriors) {
        requireTree(parents, lengths);
        requireNonNull(chosen, "chosen");
        requireNonNull(posteriors, "posteriors");
        handle.run(
            id -> Native.treeStatePosteriors(id, model, parents, lengths, chosen, posteriors));
    }

    // Matrices

    /** Computes transition matrices, or their derivatives. */
    public void updateMatrices(MatrixUpdates updates) {
        updateMatrices(null, updates);
    }

    /** The same, but category c takes its Q from slot eigens[c], whatever the updates say. */
    public void updateMatricesByCategory(int[] eigens, MatrixUpdates updates) {
        updateMatrices(requireNonNull(eigens, "eigens"), updates);
    }

    private void updateMatrices(int[] eigens, MatrixUpdates updates) {
        int count = requireNonNull(updates, "updates").size();
        handle.run(id -> Native.updateMatrices(id, eigens, updates.fields, updates.lengths, count));
    }

    /** Sets a third matrix to first x second: one stretch of a branch, then the next. */
    public void multiplyMatrices(int result, int first, int second) {
        handle.run(id -> Native.combineMatrices(id, Native.MATRIX_PRODUCT, result, first, second));
    }

    /** Sets a third matrix to first + second. */
    public void addMatrices(int result, int first, int second) {
        handle.run(id -> Native.combineMatrices(id, Native.MATRIX_SUM, result, first, second));
    }

    /** Sets a second matrix to the transpose of one, in each category. */
    public void transposeMatrix(int result, int matrix) {
        handle.run(id -> Native.combineMatrices(id, Native.MATRIX_TRANSPOSE, result, matrix, NONE));
    }

    /**
     * Sets a matrix from [C][S][S] values, from the parent's state (row) to the child's (column).
     *
     * @param rowSum what a tip of unknown state reads in place of a column: 1 for probabilities, 0
     *     for derivatives and rate matrices
     */
    public void setMatrix(int matrix, double[] values, double rowSum) {
        requireNonNull(values, "values");
        handle.run(id -> Native.setMatrix(id, matrix, values, rowSum));
    }

    /** Reads a matrix into [C][S][S] values. */
    public void getMatrix(int matrix, double[] values) {
        requireNonNull(values, "values");
        handle.run(id -> Native.getMatrix(id, matrix, values));
    }

    // Partials

    /** Computes partials, in the order of the list. */
    public void updatePartials(Operations operations) {
        int count = requireNonNull(operations, "operations").size();
        handle.run(id -> Native.updatePartials(id, operations.fields, count));
    }

    /** The same, for the patterns of one partition. The others keep their values. */
    public void updatePartials(int partition, Operations operations) {
        int count = requireNonNull(operations, "operations").size();
        handle.run(id -> Native.updatePartialsIn(id, partition, operations.fields, count));
    }

    /** Sets any buffer, a tip too, from [C][N][S] values. */
    public void setPartials(int buffer, double[] partials) {
        requireNonNull(partials, "partials");
        handle.run(id -> Native.setPartials(id, buffer, partials));
    }

    /** Reads any buffer into [C][N][S] true values, which on a large tree may underflow to 0. */
    public void getPartials(int buffer, double[] partials) {
        getPartials(buffer, partials, null);
    }

    /**
     * Reads any buffer without underflow. The true value is partials[c][p][s] times 2 to the power
     * exponents[c][p]. The largest of the S magnitudes is in [0.5, 1), unless all are 0.
     *
     * @param exponents receives [C][N] values; if it is null, partials receives true values
     */
    public void getPartials(int buffer, double[] partials, int[] exponents) {
        requireNonNull(partials, "partials");
        handle.run(id -> Native.getPartials(id, buffer, partials, exponents));
    }

    /** Runs what has been recorded. No result needs this; it is for timing. */
    public void flush() {
        handle.run(Native::flush);
    }

    // Likelihoods

    /** Returns the log-likelihood at a root, with the frequencies and weights in slot model. */
    public double rootLogLikelihood(int model, int buffer) {
        return handle.get(id -> Native.rootLogLikelihood(id, model, buffer));
    }

    /** The same across the edge, with the given matrix, that joins two halves of a tree. */
    public double edgeLogLikelihood(int model, int parent, int child, int matrix) {
        return handle.get(id -> Native.edgeLogLikelihood(id, model, parent, child, matrix));
    }

    /**
     * Adds the likelihoods of one or more components at each site, before the logarithm. All must
     * ask for the same derivatives.
     */
    public Result evaluate(Component... components) {
        int[] packed = Component.pack(components);
        double[] result = new double[Result.WIDTH];
        handle.run(id -> Native.evaluate(id, packed, result));
        return new Result(result, 0);
    }

    /**
     * Evaluates several distinct partitions at once.
     *
     * @param components the same number for each partition, one partition's after another's
     * @param results receives a result for each partition
     */
    public void evaluateByPartition(int[] partitions, Component[] components, Result[] results) {
        int count = requireNonNull(partitions, "partitions").length;
        requireSameLength("results", requireNonNull(results, "results").length, "partitions",
                          count);
        int[] packed = Component.pack(components);
        double[] values = new double[Math.multiplyExact(count, Result.WIDTH)];
        Arrays.fill(values, Double.NaN);
        HmsxException failure = null;
        try {
            handle.run(id -> Native.evaluateByPartition(id, partitions, packed, values));
        } catch (HmsxException e) {
            failure = e; // The partitions that are not at fault still have their results.
        }
        Arrays.setAll(results, k -> new Result(values, k));
        if (failure != null)
            throw failure;
    }

    /** Reads N unweighted site log-likelihoods, or derivatives, from the latest evaluation. */
    public void getSiteValues(Order order, double[] values) {
        requireNonNull(order, "order");
        requireNonNull(values, "values");
        handle.run(id -> Native.getSiteValues(id, order.ordinal(), values));
    }

    // Gradients

    /** Fills a buffer with the frequencies in slot model: the root's pre-order partials. */
    public void setRootPreorder(int buffer, int model) {
        handle.run(id -> Native.setRootPreorder(id, buffer, model));
    }

    /** Computes pre-order partials: at each node, the likelihood of all that is not below it. */
    public void updatePreorder(PreorderOperations operations) {
        int count = requireNonNull(operations, "operations").size();
        handle.run(id -> Native.updatePreorder(id, operations.fields, count));
    }

    /** The same, for the patterns of one partition. The others keep their values. */
    public void updatePreorder(int partition, PreorderOperations operations) {
        int count = requireNonNull(operations, "operations").size();
        handle.run(id -> Native.updatePreorderIn(id, partition, operations.fields, count));
    }

    /**
     * For each edge and pattern, computes g = sum_c w[c] (pre . D post) / sum_c w[c] (pre . post).
     *
     * @param weights the slot of the category weights w
     * @param sums receives each edge's sum of g under the pattern weights; may be null
     * @param squares receives the same sums of g * g; may be null
     * @param byPattern receives g itself, as [edges][N]; may be null
     */
    public void edgeDerivatives(int weights, DerivativeEdges edges, double[] sums, double[] squares,
                                double[] byPattern) {
        int count = requireNonNull(edges, "edges").size();
        if (sums != null)
            requireAsMany("sums", sums, "edges", count);
        if (squares != null)
            requireAsMany("squares", squares, "edges", count);
        handle.run(id -> {
            Native.edgeDerivatives(id, weights, edges.fields, count, sums, squares, byPattern);
        });
    }

    /**
     * Computes the table from which gradients by the entries of Q are approximated: the sum, over
     * edges and weighted patterns, of sum_c w[c] r[c] length pre[i] post[j] / sum_c w[c] (pre .
     * post).
     *
     * @param rates the slot of the category rates r
     * @param weights the slot of the category weights w
     * @param table receives [S][S] values
     */
    public void crossProducts(int rates, int weights, CrossProductEdges edges, double[] table) {
        int count = requireNonNull(edges, "edges").size();
        requireNonNull(table, "table");
        handle.run(id -> {
            Native.crossProducts(id, rates, weights, edges.fields, edges.lengths, count, table);
        });
    }

    private static void requireTree(int[] parents, double[] lengths) {
        requireAsMany("lengths", lengths, "parents", requireNonNull(parents, "parents").length);
    }

    // The library checks every length that it is given, but takes one for arrays that go together.
    private static void requireAsMany(String name, double[] array, String other, int count) {
        requireSameLength(name, requireNonNull(array, name).length, other, count);
    }

    private static void requireSameLength(String name, int length, String other, int count) {
        if (length != count)
            throw new IllegalArgumentException(name + " has " + length + " elements and " + other +
                                               " has " + count + "; they must have as many");
    }
}
