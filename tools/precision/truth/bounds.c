#include "bounds.h"

#include "tools/common/allocate.h"

#include <float.h>
#include <hmsx/plugin.h>
#include <math.h>

/* The CPU plugin, CUDA and OpenCL all keep exp, log, sin and cos within 4 ulps, which is 8
 * roundings. */
enum { FUNCTION_ROUNDINGS = 8 };

/* exp, sin or cos, their product, two factors of a derivative, and the two eigenvectors. */
enum { EIGENVALUE_ROUNDINGS = 2 * FUNCTION_ROUNDINGS + 8 };

/* log, the exponent times an inexact log 2, their sum, and the reference's own result. */
enum { LOGARITHM_ROUNDINGS = FUNCTION_ROUNDINGS + 4 };

double rounding_bound(double roundings, hmsx_precision precision)
{
    /* The reference makes the same roundings, in long double. */
    return expm1(roundings * (unit_roundoff(precision) + (double)LDBL_EPSILON / 2));
}

double site_rounding_bound(const inputs *data, hmsx_precision precision)
{
    /* Storing a matrix entry, a dot product of S terms, and the product with the sibling. */
    double per_branch = (double)data->states + 2;
    /* The frequencies and a derivative's matrix each count as a branch, as does each factor. */
    double branches = data->problem.tree.root + 2 + data->spec.factors;
    double tips = data->problem.tree.tip_count;
    double weighted_terms = (double)data->categories * data->components + 1;
    return rounding_bound(branches * per_branch + tips + weighted_terms, precision);
}

double fastest_eigenvalue(const struct model *process)
{
    double fastest = 0;
    for (int32_t k = 0; k < process->states; k++) {
        double imaginary = process->imaginary != NULL ? process->imaginary[k] : 0;
        fastest = fmax(fastest, hypot(process->real[k], imaginary));
    }
    return fastest;
}

static double length_of(const double *vector, size_t stride, size_t count)
{
    double squares = 0;
    for (size_t k = 0; k < count; k++)
        squares += vector[k * stride] * vector[k * stride];
    return sqrt(squares);
}

double *eigen_sum_noise(const struct model *process)
{
    size_t states = process->states;
    /* Once for taking the sum, and once for having found V and W. */
    double share = rounding_bound(2 * ((double)states + EIGENVALUE_ROUNDINGS), HMSX_DOUBLE);
    double *noise = NEW_ARRAY(double, states *states);
    for (size_t j = 0; j < states; j++) {
        double column = length_of(&process->inverse[j], states, states);
        for (size_t i = 0; i < states; i++)
            noise[i * states + j] =
                share * length_of(&process->vectors[i * states], 1, states) * column;
    }
    return noise;
}

double squaring_bound(size_t states)
{
    /* A dot product, the row's sum, and the division by it. */
    return rounding_bound(2 * ((double)states + 1), HMSX_DOUBLE);
}

double series_bound(size_t states, bool has_zeros)
{
    double series = rounding_bound(HMSX_MOST_TERMS + FUNCTION_ROUNDINGS, HMSX_DOUBLE);
    /* A route through all states is built from pieces, of three hops or more. */
    return has_zeros ? (1 + (double)states / 3) * (series + squaring_bound(states)) : series;
}

double sensitivity(double exact, double raised)
{
    return raised <= exact ? 0 : expm1(raised - exact);
}

double likelihood_bound(double sensitivity, double rounding)
{
    return sensitivity + rounding + sensitivity * rounding;
}

double logarithm_bound(double logarithm, double relative)
{
    if (isinf(logarithm))
        return 0;
    return -log1p(-relative) +
           rounding_bound(LOGARITHM_ROUNDINGS, HMSX_DOUBLE) * (fabs(logarithm) + 1);
}

double ratio_bound(double magnitude, double raised, double relative)
{
    double above = fmax(raised * (1 + relative) - magnitude, relative * magnitude);
    double below = relative * magnitude;
    return (above + below) / (1 - relative) + DBL_MIN;
}
