package org.hmsx;

import java.nio.charset.StandardCharsets;

/**
 * The functions of hmsx.h, which throw in place of returning a status. Text crosses as bytes, since
 * JNI's own strings must be valid in its modified UTF-8, and paths and drivers' messages may not
 * be.
 */
final class Native {
    // hmsx_status and hmsx_combination_kind. The C side checks these values as it is compiled.
    static final int ERROR_ARGUMENT = -1;
    static final int ERROR_HANDLE = -2;
    static final int ERROR_MEMORY = -3;
    static final int ERROR_NO_DEVICE = -4;
    static final int ERROR_UNSET = -5;
    static final int ERROR_NOT_FINITE = -6;
    static final int MATRIX_PRODUCT = 0;
    static final int MATRIX_SUM = 1;
    static final int MATRIX_TRANSPOSE = 2;

    private Native() {
    }

    static String decode(byte[] text) {
        return text == null ? null : new String(text, StandardCharsets.UTF_8);
    }

    /** Called from C. */
    static void fail(int status, byte[] text) {
        String message = decode(text);
        switch (status) {
        case ERROR_ARGUMENT:
            throw new IllegalArgumentException(message);
        case ERROR_HANDLE:
            throw new IllegalStateException(message);
        case ERROR_MEMORY:
            throw new HmsxException(HmsxException.Status.MEMORY, message);
        case ERROR_NO_DEVICE:
            throw new HmsxException(HmsxException.Status.NO_DEVICE, message);
        case ERROR_UNSET:
            throw new HmsxException(HmsxException.Status.UNSET, message);
        case ERROR_NOT_FINITE:
            throw new HmsxException(HmsxException.Status.NOT_FINITE, message);
        default:
            throw new HmsxException(HmsxException.Status.DEVICE, message);
        }
    }

    /** The release since which these methods have only been added to. Never change one. */
    static native byte[] glueVersion();
    static native byte[] version();
    static native int pluginCount();
    static native int deviceCount();

    // These return a struct's strings, and put its other fields in `numbers`, each in order.
    static native byte[][] pluginInfo(int index, long[] numbers);
    static native byte[][] deviceInfo(int index, long[] numbers);
    static native byte[][] details(long instance, long[] numbers);

    // `numbers` holds the fields of hmsx_config from tip_count to precision.
    static native long create(int[] numbers, byte[] device, byte[] kernel);
    static native double measure(int[] numbers, byte[] device, byte[] kernel);
    static native void destroy(long instance);
    static native void setThreadLimit(long instance, int limit);

    static native void setTipStates(long instance, int tip, int[] states);
    static native void setTipSets(long instance, int tip, long[] sets);
    static native void setTipPartials(long instance, int tip, double[] partials);
    static native void setPatternWeights(long instance, double[] weights);
    static native void setPatternPartitions(long instance, int count, int[] partitions);
    static native void setRateMatrix(long instance, int model, double[] rates);
    static native void setEigenSystem(long instance, int model, double[] vectors, double[] inverse,
                                      double[] real, double[] imaginary);
    static native void setFrequencies(long instance, int model, double[] frequencies);
    static native void setCategoryFrequencies(long instance, int model, double[] frequencies);
    static native void setCategoryModels(long instance, int model, int[] models);
    static native void setCategoryWeights(long instance, int model, double[] weights);
    static native void setCategoryRates(long instance, int model, double[] rates);
    static native void setMatrix(long instance, int matrix, double[] values, double rowSum);
    static native void setPartials(long instance, int buffer, double[] partials);

    // Of a Batch, only the first `count` entries are copied. `eigens` may be null.
    static native void updateMatrices(long instance, int[] eigens, int[] fields, double[] lengths,
                                      int count);
    static native void combineMatrices(long instance, int kind, int result, int first, int second);
    static native void updatePartials(long instance, int[] fields, int count);
    static native void updatePartialsIn(long instance, int partition, int[] fields, int count);
    static native void setRootPreorder(long instance, int buffer, int model);
    static native void updatePreorder(long instance, int[] fields, int count);
    static native void updatePreorderIn(long instance, int partition, int[] fields, int count);
    static native void flush(long instance);

    static native double treeLogLikelihood(long instance, int model, int[] parents,
                                           double[] lengths);
    static native double treeGradient(long instance, int model, int[] parents, double[] lengths,
                                      double[] gradient);
    static native double treeModelGradient(long instance, int model, int[] parents,
                                           double[] lengths, double[] byLength,
                                           double[] byRateMatrix, double[] byFrequency,
                                           double[] byRate, double[] byWeight);
    static native void treeCategoryPosteriors(long instance, int model, int[] parents,
                                              double[] lengths, double[] posteriors);
    static native void treeStatePosteriors(long instance, int model, int[] parents,
                                           double[] lengths, int[] chosen, double[] posteriors);
    static native double rootLogLikelihood(long instance, int model, int buffer);
    static native double edgeLogLikelihood(long instance, int model, int parent, int child,
                                           int matrix);
    static native void evaluate(long instance, int[] components, double[] result);
    static native void evaluateByPartition(long instance, int[] partitions, int[] components,
                                           double[] results);
    static native void getSiteValues(long instance, int order, double[] values);
    static native void getMatrix(long instance, int matrix, double[] values);
    static native void getPartials(long instance, int buffer, double[] partials, int[] exponents);
    static native void edgeDerivatives(long instance, int weights, int[] fields, int count,
                                       double[] sums, double[] squares, double[] byPattern);
    static native void crossProducts(long instance, int rates, int weights, int[] fields,
                                     double[] lengths, int count, double[] table);
}
