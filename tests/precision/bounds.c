#include "bounds.h"

#include "support/allocate.h"

#include <float.h>
#include <math.h>

/* libmvec, CUDA and OpenCL all keep exp, log, sin and cos within 4 ulps, which is 8 roundings. */
enum { FUNCTION_ROUNDINGS = 8 };

/* exp, sin or cos, their product, two factors of a derivative, and the two eigenvectors. */
enum { EIGENVALUE_ROUNDINGS = 2 * FUNCTION_ROUNDINGS + 8 };

/* log, the exponent times an inexact log 2, their sum, and the reference's own result. */
enum { LOGARITHM_ROUNDINGS = FUNCTION_ROUNDINGS + 4 };

double unit_roundoff(hmsx_precision precision)
{
    return precision == HMSX_SINGLE ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
}

double range_floor(hmsx_precision precision)
{
    return precision == HMSX_SINGLE ? 0x1p-95 : 0x1p-760;
}

/* Each of two rows gains this share of its largest entry, so their product gains the square. */
double range_allowance(hmsx_precision precision)
{
    return sqrt(range_floor(precision));
}

double rounding_bound(double roundings, hmsx_precision precision)
{
    /* The reference makes the same roundings, in long double. */
    return expm1(roundings * (unit_roundoff(precision) + (double)LDBL_EPSILON / 2));
}

double site_rounding_bound(const inputs *data, hmsx_precision precision)
{
    /* Storing a matrix entry, a dot product of S terms, and the product with the sibling. */
    double per_branch = (double)data->states + 2;
    /* The frequencies and a derivative's matrix each count as one more branch. */
    double branches = data->problem.tree.root + 2;
    double tips = data->problem.tree.tip_count;
    double weighted_terms = (double)data->categories * data->components + 1;
    return rounding_bound(branches * per_branch + tips + weighted_terms, precision);
}

/* |V| |W|, where the two halves of a complex pair also meet each other. */
static double *eigenvector_magnitudes(const model *process)
{
    size_t states = process->states;
    double *sums = NEW_ARRAY(double, states *states);
    for (size_t k = 0, width = 0; k < states; k += width) {
        width = process->imaginary != NULL && process->imaginary[k] != 0 ? 2 : 1;
        const double *row = &process->inverse[k * states];
        for (size_t i = 0; i < states; i++) {
            const double *column = &process->vectors[i * states + k];
            double left = fabs(column[0]) + (width == 2 ? fabs(column[1]) : 0);
            for (size_t j = 0; j < states; j++)
                sums[i * states + j] +=
                    left * (fabs(row[j]) + (width == 2 ? fabs(row[states + j]) : 0));
        }
    }
    return sums;
}

/* The largest error that one eigenvalue's term can have, in roundings of |V| |W|. */
static double term_roundings(const model *process, double rate, const hmsx_matrix_update *update)
{
    double largest = 0;
    for (int32_t k = 0; k < process->states; k++) {
        double imaginary = process->imaginary != NULL ? process->imaginary[k] : 0;
        double speed = rate * hypot(process->real[k], imaginary);
        double size = pow(speed, update->order) * exp(process->real[k] * rate * update->length);
        /* The argument of exp has two roundings in each of its parts, which it magnifies. */
        double roundings = process->states + EIGENVALUE_ROUNDINGS + 4 * speed * update->length;
        largest = fmax(largest, size * roundings);
    }
    return largest;
}

double *matrix_noise(const inputs *data)
{
    const model *models = data->problem.models;
    double *magnitudes[PROBLEM_MODELS];
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        magnitudes[slot] = eigenvector_magnitudes(&models[slot]);

    double *noise = NEW_ARRAY(double, data->update_count * data->matrix_size);
    double *next = noise;
    for (size_t u = 0; u < data->update_count; u++) {
        const hmsx_matrix_update *update = &data->updates[u];
        for (size_t c = 0; c < data->categories; c++) {
            int32_t slot = inputs_eigen_slot(data, update, c);
            double share = unit_roundoff(HMSX_DOUBLE) *
                           term_roundings(&models[slot], models[update->rates].rates[c], update);
            for (size_t i = 0; i < data->states * data->states; i++)
                *next++ = share * magnitudes[slot][i];
        }
    }
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        free(magnitudes[slot]);
    return noise;
}

double sensitivity(double exact, double raised)
{
    return raised <= exact ? 0 : expm1(raised - exact);
}

double likelihood_bound(double sensitivity, double rounding)
{
    double relative = sensitivity + rounding + sensitivity * rounding;
    return relative < 0.5 ? relative : INFINITY;
}

double logarithm_bound(double logarithm, double relative)
{
    if (isinf(relative))
        return INFINITY;
    if (isinf(logarithm))
        return 0;
    return -log1p(-relative) +
           rounding_bound(LOGARITHM_ROUNDINGS, HMSX_DOUBLE) * (fabs(logarithm) + 1);
}

double ratio_bound(double magnitude, double raised, double relative)
{
    if (isinf(relative) || !isfinite(magnitude) || !isfinite(raised))
        return INFINITY;
    double above = fmax(raised * (1 + relative) - magnitude, relative * magnitude);
    double below = relative * magnitude;
    return (above + below) / (1 - relative) + DBL_MIN;
}
