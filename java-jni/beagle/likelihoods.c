/* Methods that calculate likelihoods and gradients. */
#include "method.h"

METHOD(calculateRootLogLikelihoods, jint instance, jintArray buffers, jintArray weightIndices,
       jintArray frequencyIndices, jintArray cumulativeScales, jint count,
       jdoubleArray logLikelihood)
{
    BEGIN_CALL();
    const int *roots = INTS(buffers, count);
    const int *weights = INTS(weightIndices, count);
    const int *frequencies = INTS(frequencyIndices, count);
    const int *scales = INTS(cumulativeScales, count);
    double *sum = RESULTS(logLikelihood, 1);
    return END_CALL(beagleCalculateRootLogLikelihoods(instance, roots, weights, frequencies, scales,
                                                      count, sum));
}

METHOD(calculateRootLogLikelihoodsByPartition, jint instance, jintArray buffers,
       jintArray weightIndices, jintArray frequencyIndices, jintArray cumulativeScales,
       jintArray partitions, jint partitionCount, jint count, jdoubleArray logLikelihoodByPartition,
       jdoubleArray logLikelihood)
{
    BEGIN_CALL();
    int64_t entries = (int64_t)partitionCount * count;
    const int *roots = INTS(buffers, entries);
    const int *weights = INTS(weightIndices, entries);
    const int *frequencies = INTS(frequencyIndices, entries);
    const int *scales = INTS(cumulativeScales, entries);
    const int *listed = INTS(partitions, partitionCount);
    double *each = RESULTS(logLikelihoodByPartition, partitionCount);
    double *sum = RESULTS(logLikelihood, 1);
    return END_CALL(beagleCalculateRootLogLikelihoodsByPartition(
        instance, roots, weights, frequencies, scales, listed, partitionCount, count, each, sum));
}

METHOD(calculateEdgeLogLikelihoods, jint instance, jintArray parents, jintArray children,
       jintArray matrices, jintArray firstDerivatives, jintArray secondDerivatives,
       jintArray weightIndices, jintArray frequencyIndices, jintArray cumulativeScales, jint count,
       jdoubleArray logLikelihood, jdoubleArray first, jdoubleArray second)
{
    BEGIN_CALL();
    const int *above = INTS(parents, count);
    const int *below = INTS(children, count);
    const int *probabilities = INTS(matrices, count);
    const int *first_matrices = INTS(firstDerivatives, count);
    const int *second_matrices = INTS(secondDerivatives, count);
    const int *weights = INTS(weightIndices, count);
    const int *frequencies = INTS(frequencyIndices, count);
    const int *scales = INTS(cumulativeScales, count);
    double *sum = RESULTS(logLikelihood, 1);
    double *first_sum = firstDerivatives ? RESULTS(first, 1) : NULL;
    double *second_sum = secondDerivatives ? RESULTS(second, 1) : NULL;
    return END_CALL(beagleCalculateEdgeLogLikelihoods(
        instance, above, below, probabilities, first_matrices, second_matrices, weights,
        frequencies, scales, count, sum, first_sum, second_sum));
}

METHOD(calculateEdgeDifferentials, jint instance, jintArray postBuffers, jintArray preBuffers,
       jintArray matrices, jintArray weightIndices, jint count, jdoubleArray byPattern,
       jdoubleArray sums, jdoubleArray sumsOfSquares)
{
    BEGIN_CALL_WITH_SHAPE(instance);
    const int *post = INTS(postBuffers, count);
    const int *pre = INTS(preBuffers, count);
    const int *differentials = INTS(matrices, count);
    const int *weights = INTS(weightIndices, count > 0);
    double *each = RESULTS(byPattern, (int64_t)count * shape.patterns);
    double *totals = RESULTS(sums, count);
    double *squares = RESULTS(sumsOfSquares, count);
    return END_CALL(beagleCalculateEdgeDerivatives(instance, post, pre, differentials, weights,
                                                   count, each, totals, squares));
}

METHOD(calculateCrossProductDifferentials, jint instance, jintArray postBuffers,
       jintArray preBuffers, jintArray rateIndices, jintArray weightIndices, jdoubleArray lengths,
       jint count, jdoubleArray sums, jdoubleArray sumsOfSquares)
{
    (void)sumsOfSquares;
    BEGIN_CALL_WITH_SHAPE(instance);
    const int *post = INTS(postBuffers, count);
    const int *pre = INTS(preBuffers, count);
    const int *rates = INTS(rateIndices, count > 0);
    const int *weights = INTS(weightIndices, count > 0);
    const double *times = DOUBLES(lengths, count);
    double *table = UPDATED_RESULTS(sums, (int64_t)shape.states * shape.states);
    return END_CALL(beagleCalculateCrossProductDerivative(instance, post, pre, rates, weights,
                                                          times, count, table, NULL));
}

/* Retired. Under the C calling convention, the arguments that are not read need not be declared. */
METHOD(calculateEdgeDerivative, jint instance)
{
    return beagleCalculateEdgeDerivative(instance, NULL, NULL, 0, NULL, NULL, 0, 0, 0, NULL, 0,
                                         NULL, NULL);
}
