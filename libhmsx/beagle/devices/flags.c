#include "flags.h"

#include <stdio.h>
#include <string.h>

enum { MOST_MEMBERS = 4, FLAG_BITS = 32 };

/* A group's first member is its default; the later ones outrank it when several are preferred. */
typedef long group[MOST_MEMBERS];

static const group served_by_front[] = {
    {BEAGLE_FLAG_COMPUTATION_SYNCH},
    {BEAGLE_FLAG_EIGEN_REAL, BEAGLE_FLAG_EIGEN_COMPLEX},
    {BEAGLE_FLAG_SCALING_MANUAL, BEAGLE_FLAG_SCALING_DYNAMIC, BEAGLE_FLAG_SCALING_ALWAYS,
     BEAGLE_FLAG_SCALING_AUTO},
    {BEAGLE_FLAG_SCALERS_RAW, BEAGLE_FLAG_SCALERS_LOG},
    {BEAGLE_FLAG_INVEVEC_STANDARD, BEAGLE_FLAG_INVEVEC_TRANSPOSED},
    {BEAGLE_FLAG_PREORDER_TRANSPOSE_AUTO},
};
enum { SERVED_GROUPS = sizeof served_by_front / sizeof *served_by_front };

static const group threading = {BEAGLE_FLAG_THREADING_NONE, BEAGLE_FLAG_THREADING_OPENMP,
                                BEAGLE_FLAG_THREADING_CPP};

static long members_of(const group members)
{
    long all = 0;
    for (int i = 0; i < MOST_MEMBERS; i++)
        all |= members[i];
    return all;
}

front_wishes front_make_wishes(int64_t preferred, int64_t required)
{
    /* In BEAGLE 4's header bit 31 is a negative int, and so fills the upper half. */
    uint64_t bits = required == (int32_t)required ? (uint32_t)required : (uint64_t)required;
    /* Its later header has PREORDER_TRANSPOSE_AUTO at bit 32, and every instance has that flag. */
    uint64_t unknown = bits >> (FLAG_BITS + 1) << (FLAG_BITS + 1);
    return (front_wishes){(uint32_t)preferred, (uint32_t)required, unknown};
}

static long if_several(long flags)
{
    return __builtin_popcountl((unsigned long)flags) > 1 ? flags : 0;
}

long front_conflicting_flags(long required)
{
    long conflicts = if_several(required & FLAGS_PRECISION) | if_several(required & FLAGS_VECTOR) |
                     if_several(required & FLAGS_PROCESSOR) |
                     if_several(required & FLAGS_FRAMEWORK) |
                     if_several(required & members_of(threading));
    for (int g = 0; g < SERVED_GROUPS; g++)
        conflicts |= if_several(required & members_of(served_by_front[g]));
    return conflicts;
}

long front_common_flags(void)
{
    long flags = BEAGLE_FLAG_THREADING_NONE | BEAGLE_FLAG_VECTOR_NONE;
    for (int g = 0; g < SERVED_GROUPS; g++)
        flags |= members_of(served_by_front[g]);
    return flags;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

long front_kernel_flags(const char *kernel)
{
    /* AVX includes SSE. To BEAGLE's clients SSE means "vectorized", on ARM too. */
    if (starts_with(kernel, "avx"))
        return BEAGLE_FLAG_VECTOR_SSE | BEAGLE_FLAG_VECTOR_AVX;
    if (starts_with(kernel, "sse") || starts_with(kernel, "neon"))
        return BEAGLE_FLAG_VECTOR_SSE;
    return BEAGLE_FLAG_VECTOR_NONE;
}

static long choose(const group members, front_wishes wishes, long supported)
{
    long wished = wishes.required & members_of(members) ? wishes.required : wishes.preferred;
    for (int i = MOST_MEMBERS - 1; i > 0; i--) {
        if (members[i] & wished & supported)
            return members[i];
    }
    return members[0];
}

static long choose_precision(front_wishes wishes, long supported)
{
    long wished =
        (wishes.required & FLAGS_PRECISION ? wishes.required : wishes.preferred) & FLAGS_PRECISION;
    return wished == BEAGLE_FLAG_PRECISION_SINGLE && wished & supported
               ? wished
               : BEAGLE_FLAG_PRECISION_DOUBLE;
}

long front_granted_flags(front_wishes wishes, long supported)
{
    long flags = (supported & FLAGS_DEVICE) | choose_precision(wishes, supported) |
                 choose(threading, wishes, supported);
    for (int g = 0; g < SERVED_GROUPS; g++)
        flags |= choose(served_by_front[g], wishes, supported);
    return flags;
}

const char *front_flag_names(long flags, char text[FLAG_NAMES_SIZE])
{
    static const char *const by_bit[FLAG_BITS] = {
        "PRECISION_SINGLE",    "PRECISION_DOUBLE",   "COMPUTATION_SYNCH", "COMPUTATION_ASYNCH",
        "EIGEN_REAL",          "EIGEN_COMPLEX",      "SCALING_MANUAL",    "SCALING_AUTO",
        "SCALING_ALWAYS",      "SCALERS_RAW",        "SCALERS_LOG",       "VECTOR_SSE",
        "VECTOR_NONE",         "THREADING_OPENMP",   "THREADING_NONE",    "PROCESSOR_CPU",
        "PROCESSOR_GPU",       "PROCESSOR_FPGA",     "PROCESSOR_CELL",    "PROCESSOR_PHI",
        "INVEVEC_STANDARD",    "INVEVEC_TRANSPOSED", "FRAMEWORK_CUDA",    "FRAMEWORK_OPENCL",
        "VECTOR_AVX",          "SCALING_DYNAMIC",    "PROCESSOR_OTHER",   "FRAMEWORK_CPU",
        "PARALLELOPS_STREAMS", "PARALLELOPS_GRID",   "THREADING_CPP",     "PREORDER_TRANSPOSE_AUTO",
    };
    text[0] = '\0';
    for (int bit = 0; bit < FLAG_BITS; bit++) {
        size_t used = strlen(text);
        if (flags >> bit & 1)
            snprintf(text + used, FLAG_NAMES_SIZE - used, "%s%s", used ? " " : "", by_bit[bit]);
    }
    return text;
}
