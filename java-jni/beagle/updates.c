/* Methods that update matrices, partials and scale buffers. Their counts size their arrays. */
#include "method.h"

METHOD(updateTransitionMatrices, jint instance, jint eigenIndex, jintArray matrices,
       jintArray firstDerivatives, jintArray secondDerivatives, jdoubleArray lengths, jint count)
{
    BEGIN_CALL();
    const int *probabilities = INTS(matrices, count);
    const int *first = INTS(firstDerivatives, count);
    const int *second = INTS(secondDerivatives, count);
    const double *times = DOUBLES(lengths, count);
    return END_CALL(beagleUpdateTransitionMatrices(instance, eigenIndex, probabilities, first,
                                                   second, times, count));
}

METHOD(updateTransitionMatricesWithMultipleModels, jint instance, jintArray eigenIndices,
       jintArray rateIndices, jintArray matrices, jintArray firstDerivatives,
       jintArray secondDerivatives, jdoubleArray lengths, jint count)
{
    BEGIN_CALL();
    const int *eigens = INTS(eigenIndices, count);
    const int *rates = INTS(rateIndices, count);
    const int *probabilities = INTS(matrices, count);
    const int *first = INTS(firstDerivatives, count);
    const int *second = INTS(secondDerivatives, count);
    const double *times = DOUBLES(lengths, count);
    return END_CALL(beagleUpdateTransitionMatricesWithMultipleModels(
        instance, eigens, rates, probabilities, first, second, times, count));
}

METHOD(convolveTransitionMatrices, jint instance, jintArray first, jintArray second,
       jintArray results, jint count)
{
    BEGIN_CALL();
    const int *left = INTS(first, count);
    const int *right = INTS(second, count);
    const int *products = INTS(results, count);
    return END_CALL(beagleConvolveTransitionMatrices(instance, left, right, products, count));
}

METHOD(addTransitionMatrices, jint instance, jintArray first, jintArray second, jintArray results,
       jint count)
{
    BEGIN_CALL();
    const int *left = INTS(first, count);
    const int *right = INTS(second, count);
    const int *sums = INTS(results, count);
    return END_CALL(beagleAddTransitionMatrices(instance, left, right, sums, count));
}

METHOD(transposeTransitionMatrices, jint instance, jintArray inputs, jintArray results, jint count)
{
    BEGIN_CALL();
    const int *from = INTS(inputs, count);
    const int *to = INTS(results, count);
    return END_CALL(beagleTransposeTransitionMatrices(instance, from, to, count));
}

METHOD(updatePartials, jint instance, jintArray operations, jint count, jint cumulativeScale)
{
    BEGIN_CALL();
    const void *copy = INTS(operations, (int64_t)count * BEAGLE_OP_COUNT);
    return END_CALL(beagleUpdatePartials(instance, copy, count, cumulativeScale));
}

METHOD(updatePrePartials, jint instance, jintArray operations, jint count, jint cumulativeScale)
{
    BEGIN_CALL();
    const void *copy = INTS(operations, (int64_t)count * BEAGLE_OP_COUNT);
    return END_CALL(beagleUpdatePrePartials(instance, copy, count, cumulativeScale));
}

METHOD(updatePartialsByPartition, jint instance, jintArray operations, jint count)
{
    BEGIN_CALL();
    const void *copy = INTS(operations, (int64_t)count * BEAGLE_PARTITION_OP_COUNT);
    return END_CALL(beagleUpdatePartialsByPartition(instance, copy, count));
}

METHOD(updatePrePartialsByPartition, jint instance, jintArray operations, jint count)
{
    BEGIN_CALL();
    const void *copy = INTS(operations, (int64_t)count * BEAGLE_PARTITION_OP_COUNT);
    return END_CALL(beagleUpdatePrePartialsByPartition(instance, copy, count));
}

METHOD(setRootPrePartials, jint instance, jintArray buffers, jintArray frequencyIndices, jint count)
{
    BEGIN_CALL();
    const int *roots = INTS(buffers, count);
    const int *frequencies = INTS(frequencyIndices, count);
    return END_CALL(beagleSetRootPrePartials(instance, roots, frequencies, count));
}

METHOD(waitForPartials, jint instance, jintArray buffers, jint count)
{
    BEGIN_CALL();
    const int *copy = INTS(buffers, count);
    return END_CALL(beagleWaitForPartials(instance, copy, count));
}

METHOD(accumulateScaleFactors, jint instance, jintArray scales, jint count, jint cumulativeScale)
{
    BEGIN_CALL();
    const int *copy = INTS(scales, count);
    return END_CALL(beagleAccumulateScaleFactors(instance, copy, count, cumulativeScale));
}

METHOD(removeScaleFactors, jint instance, jintArray scales, jint count, jint cumulativeScale)
{
    BEGIN_CALL();
    const int *copy = INTS(scales, count);
    return END_CALL(beagleRemoveScaleFactors(instance, copy, count, cumulativeScale));
}

METHOD(accumulateScaleFactorsByPartition, jint instance, jintArray scales, jint count,
       jint cumulativeScale, jint partition)
{
    BEGIN_CALL();
    const int *copy = INTS(scales, count);
    return END_CALL(
        beagleAccumulateScaleFactorsByPartition(instance, copy, count, cumulativeScale, partition));
}

METHOD(removeScaleFactorsByPartition, jint instance, jintArray scales, jint count,
       jint cumulativeScale, jint partition)
{
    BEGIN_CALL();
    const int *copy = INTS(scales, count);
    return END_CALL(
        beagleRemoveScaleFactorsByPartition(instance, copy, count, cumulativeScale, partition));
}

METHOD(resetScaleFactors, jint instance, jint cumulativeScale)
{
    return beagleResetScaleFactors(instance, cumulativeScale);
}

METHOD(resetScaleFactorsByPartition, jint instance, jint cumulativeScale, jint partition)
{
    return beagleResetScaleFactorsByPartition(instance, cumulativeScale, partition);
}

METHOD(copyScaleFactors, jint instance, jint destination, jint source)
{
    return beagleCopyScaleFactors(instance, destination, source);
}
