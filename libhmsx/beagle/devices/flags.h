/* BEAGLE's flags: what a client's wishes come to on a device. */
#ifndef HMSX_BEAGLE_FLAGS_H
#define HMSX_BEAGLE_FLAGS_H

#include <stdbool.h>

#include "libhmsx/beagle/report.h"

enum {
    FLAGS_PRECISION = BEAGLE_FLAG_PRECISION_SINGLE | BEAGLE_FLAG_PRECISION_DOUBLE,
    FLAGS_VECTOR = BEAGLE_FLAG_VECTOR_NONE | BEAGLE_FLAG_VECTOR_SSE | BEAGLE_FLAG_VECTOR_AVX,
    FLAGS_THREADED = BEAGLE_FLAG_THREADING_CPP | BEAGLE_FLAG_THREADING_OPENMP,
    FLAGS_THREADING = FLAGS_THREADED | BEAGLE_FLAG_THREADING_NONE,
    FLAGS_SELF_SCALING = BEAGLE_FLAG_SCALING_AUTO | BEAGLE_FLAG_SCALING_ALWAYS,
    FLAGS_PROCESSOR = BEAGLE_FLAG_PROCESSOR_CPU | BEAGLE_FLAG_PROCESSOR_GPU |
                      BEAGLE_FLAG_PROCESSOR_FPGA | BEAGLE_FLAG_PROCESSOR_CELL |
                      BEAGLE_FLAG_PROCESSOR_PHI | BEAGLE_FLAG_PROCESSOR_OTHER,
    FLAGS_FRAMEWORK =
        BEAGLE_FLAG_FRAMEWORK_CPU | BEAGLE_FLAG_FRAMEWORK_CUDA | BEAGLE_FLAG_FRAMEWORK_OPENCL,
    FLAGS_DEVICE = FLAGS_PROCESSOR | FLAGS_FRAMEWORK,
    FLAGS_ACCELERATOR =
        BEAGLE_FLAG_PROCESSOR_GPU | BEAGLE_FLAG_FRAMEWORK_CUDA | BEAGLE_FLAG_FRAMEWORK_OPENCL,
    FLAG_NAMES_SIZE = 640
};

typedef struct front_wishes {
    long preferred, required; /**< The flags of beagle.h, which are the low 32 bits. */
    uint64_t unknown;         /**< Any other bits that were required. */
} front_wishes;

front_wishes front_make_wishes(int64_t preferred, int64_t required);

/** Required flags that exclude each other; 0 if there are none. */
long front_conflicting_flags(long required);

/** The flags that every resource supports, because the front itself serves them. */
long front_common_flags(void);

/** The VECTOR flags that are true of a kernel, given alone or as the first of a list. */
long front_kernel_flags(const char *kernel);

/** One member of each group, from those supported, except for VECTOR, which the kernel decides. */
long front_granted_flags(front_wishes wishes, long supported);

/** Writes the names of the flags, between spaces, and returns `text`. */
const char *front_flag_names(long flags, char text[FLAG_NAMES_SIZE]);

#endif
