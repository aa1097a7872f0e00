package beagle;

/** Stands in for the jars' class, with the natives of all of them: no one jar has all 48. */
public class BeagleJNIWrapper {
    public static BeagleJNIWrapper INSTANCE;

    public static void loadBeagleLibrary() {
        System.loadLibrary("hmsbeagle-jni");
        INSTANCE = new BeagleJNIWrapper();
    }

    public native String getVersion();
    public native String getCitation();
    public native ResourceDetails[] getResourceList();
    public native BenchmarkedResourceDetails[] getBenchmarkedResourceList(
        int tipCount, int compactBufferCount, int stateCount, int patternCount, int categoryCount,
        int[] resources, int resourceCount, long preferred, long required, int eigenCount,
        int partitionCount, int wantDerivatives, long benchmarkFlags);
    public native int createInstance(int tipCount, int partialsBufferCount, int compactBufferCount,
                                     int stateCount, int patternCount, int eigenCount,
                                     int matrixCount, int categoryCount, int scaleBufferCount,
                                     int[] resources, int resourceCount, long preferred,
                                     long required, InstanceDetails details);
    public native int finalize(int instance);
    public native int setCPUThreadCount(int instance, int threadCount);

    public native int setTipStates(int instance, int tip, int[] states);
    public native int setTipPartials(int instance, int tip, double[] partials);
    public native int setPartials(int instance, int buffer, double[] partials);
    public native int setPatternWeights(int instance, double[] weights);
    public native int setPatternPartitions(int instance, int partitionCount, int[] partitions);
    public native int setEigenDecomposition(int instance, int eigenIndex, double[] vectors,
                                            double[] inverse, double[] values);
    public native int setStateFrequencies(int instance, int index, double[] frequencies);
    public native int setCategoryWeights(int instance, int index, double[] weights);
    public native int setCategoryRates(int instance, double[] rates);
    public native int setCategoryRatesWithIndex(int instance, int index, double[] rates);
    public native int setTransitionMatrix(int instance, int matrix, double[] values,
                                          double padding);
    public native int setDifferentialMatrix(int instance, int matrix, double[] values);

    public native int updateTransitionMatrices(int instance, int eigenIndex, int[] matrices,
                                               int[] firstDerivatives, int[] secondDerivatives,
                                               double[] lengths, int count);
    public native int updateTransitionMatricesWithMultipleModels(int instance, int[] eigenIndices,
                                                                 int[] rateIndices, int[] matrices,
                                                                 int[] firstDerivatives,
                                                                 int[] secondDerivatives,
                                                                 double[] lengths, int count);
    public native int convolveTransitionMatrices(int instance, int[] first, int[] second,
                                                 int[] results, int count);
    public native int addTransitionMatrices(int instance, int[] first, int[] second, int[] results,
                                            int count);
    public native int transposeTransitionMatrices(int instance, int[] inputs, int[] results,
                                                  int count);
    public native int updatePartials(int instance, int[] operations, int count,
                                     int cumulativeScale);
    public native int updatePrePartials(int instance, int[] operations, int count,
                                        int cumulativeScale);
    public native int updatePartialsByPartition(int instance, int[] operations, int count);
    public native int updatePrePartialsByPartition(int instance, int[] operations, int count);
    public native int setRootPrePartials(int instance, int[] buffers, int[] frequencyIndices,
                                         int count);
    public native int waitForPartials(int instance, int[] buffers, int count);
    public native int accumulateScaleFactors(int instance, int[] scales, int count,
                                             int cumulativeScale);
    public native int removeScaleFactors(int instance, int[] scales, int count,
                                         int cumulativeScale);
    public native int accumulateScaleFactorsByPartition(int instance, int[] scales, int count,
                                                        int cumulativeScale, int partition);
    public native int removeScaleFactorsByPartition(int instance, int[] scales, int count,
                                                    int cumulativeScale, int partition);
    public native int resetScaleFactors(int instance, int cumulativeScale);
    public native int resetScaleFactorsByPartition(int instance, int cumulativeScale,
                                                   int partition);
    public native int copyScaleFactors(int instance, int destination, int source);

    public native int getPartials(int instance, int buffer, int scale, double[] partials);
    public native int getTransitionMatrix(int instance, int matrix, double[] values);
    public native int getLogScaleFactors(int instance, int scale, double[] logFactors);
    public native int getSiteLogLikelihoods(int instance, double[] logLikelihoods);
    public native int getTipStates(int instance, int tip, int[] states);

    public native int calculateRootLogLikelihoods(int instance, int[] buffers, int[] weightIndices,
                                                  int[] frequencyIndices, int[] cumulativeScales,
                                                  int count, double[] logLikelihood);
    public native int calculateRootLogLikelihoodsByPartition(
        int instance, int[] buffers, int[] weightIndices, int[] frequencyIndices,
        int[] cumulativeScales, int[] partitions, int partitionCount, int count,
        double[] logLikelihoodByPartition, double[] logLikelihood);
    public native int calculateEdgeLogLikelihoods(int instance, int[] parents, int[] children,
                                                  int[] matrices, int[] firstDerivatives,
                                                  int[] secondDerivatives, int[] weightIndices,
                                                  int[] frequencyIndices, int[] cumulativeScales,
                                                  int count, double[] logLikelihood, double[] first,
                                                  double[] second);
    public native int calculateEdgeDifferentials(int instance, int[] postBuffers, int[] preBuffers,
                                                 int[] matrices, int[] weightIndices, int count,
                                                 double[] byPattern, double[] sums,
                                                 double[] sumsOfSquares);
    public native int calculateCrossProductDifferentials(int instance, int[] postBuffers,
                                                         int[] preBuffers, int[] rateIndices,
                                                         int[] weightIndices, double[] lengths,
                                                         int count, double[] sums,
                                                         double[] sumsOfSquares);
    public native int calculateEdgeDerivative(int instance, int[] postBuffers, int[] preBuffers,
                                              int rootBuffer, int[] firstDerivatives,
                                              int[] secondDerivatives, int weightIndex,
                                              int rateIndex, int frequencyIndex,
                                              int[] cumulativeScales, int count, double[] first,
                                              double[] second);
}
