/* The BEAGLE that --against names. */
#ifndef HMSX_BENCH_BEAGLE_LIBRARY_H
#define HMSX_BENCH_BEAGLE_LIBRARY_H

#include "libhmsx/beagle/libhmsbeagle/beagle.h"

#define BEAGLE_FUNCTIONS(X)                                                                        \
    X(GetVersion)                                                                                  \
    X(GetResourceList)                                                                             \
    X(CreateInstance)                                                                              \
    X(FinalizeInstance)                                                                            \
    X(SetCPUThreadCount)                                                                           \
    X(SetTipStates)                                                                                \
    X(SetTipPartials)                                                                              \
    X(SetPartials)                                                                                 \
    X(SetPatternWeights)                                                                           \
    X(SetEigenDecomposition)                                                                       \
    X(SetStateFrequencies)                                                                         \
    X(SetCategoryWeights)                                                                          \
    X(SetCategoryRates)                                                                            \
    X(UpdateTransitionMatrices)                                                                    \
    X(UpdatePartials)                                                                              \
    X(ResetScaleFactors)                                                                           \
    X(AccumulateScaleFactors)                                                                      \
    X(CalculateRootLogLikelihoods)                                                                 \
    X(GetSiteLogLikelihoods)

/* These are NULL before version 4. */
#define BEAGLE_GRADIENT_FUNCTIONS(X)                                                               \
    X(SetDifferentialMatrix)                                                                       \
    X(UpdatePrePartials)                                                                           \
    X(CalculateEdgeDerivatives)

#define DECLARE_FUNCTION(name) __typeof__(beagle##name) *(name);

struct beagle_library {
    BEAGLE_FUNCTIONS(DECLARE_FUNCTION)
    BEAGLE_GRADIENT_FUNCTIONS(DECLARE_FUNCTION)
};

extern struct beagle_library beagle;

/* Fills `beagle`, or fails. */
void beagle_library_load(const char *path);

/* BEAGLE's number for the counterpart of a device such as "cuda:1", or -1. */
int beagle_library_resource(const char *device);

#endif
