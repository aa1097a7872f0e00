/* The error bounds. docs/precision.md derives them. */
#ifndef HMSX_PRECISION_BOUNDS_H
#define HMSX_PRECISION_BOUNDS_H

#include "inputs.h"

/** 2^-53 or 2^-24. */
double unit_roundoff(hmsx_precision precision);

/**
 * The states of a row share an exponent, so an entry this far below the largest may be lost. In a
 * product of two rows, so may one that is this far below the product of their largest.
 */
double range_floor(hmsx_precision precision);

/** Raising every matrix entry by this outweighs all that range_floor() can lose. */
double range_allowance(hmsx_precision precision);

/** The most that this many roundings change a sum or product of positive numbers, relatively. */
double rounding_bound(double roundings, hmsx_precision precision);

/** The same for all the roundings that go into one site of a case. */
double site_rounding_bound(const inputs *data, hmsx_precision precision);

/** For free(): [updates][C][S][S] absolute errors of building each matrix in double. */
double *matrix_noise(const inputs *data);

/**
 * How much a site's likelihood grows, relatively, when every matrix entry is raised by its
 * uncertainty. The arguments are logarithms. No change within that uncertainty moves it further.
 */
double sensitivity(double exact, double raised);

/** The relative error of a likelihood from both causes; infinite if it can lose half its value. */
double likelihood_bound(double sensitivity, double rounding);

/** The absolute error of a log-likelihood, from the relative error of the likelihood. */
double logarithm_bound(double logarithm, double relative);

/**
 * The absolute error of a derivative divided by a likelihood of the given relative error.
 * `magnitude` is that ratio with every term made positive, and `raised` is the same with the
 * matrices raised.
 */
double ratio_bound(double magnitude, double raised, double relative);

#endif
