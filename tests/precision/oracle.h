/* The reference plugin's answers to a case, computed once for all devices. */
#ifndef HMSX_PRECISION_ORACLE_H
#define HMSX_PRECISION_ORACLE_H

#include "evaluation.h"

/** Where a device's matrices come from. */
typedef enum matrix_source { MATRICES_GIVEN, MATRICES_BUILT } matrix_source;

/** What results are held to, for one precision and source of matrices. */
typedef struct enclosure {
    const observation *exact;
    const observation *magnitude; /**< With the absolute values of the derivative matrices. */
    const observation *raised;    /**< And with every entry raised by its uncertainty. */
    double rounding;              /**< site_rounding_bound() */
} enclosure;

typedef struct oracle {
    /* [updates][C][S][S] */
    double *built;               /**< The reference's matrices. */
    double *noise;               /**< How far a device's may be from them. */
    double *given;               /**< The same, but free of noise where a branch is all but 0. */
    double smallest_probability; /**< In `given`. */

    /** [N]: 0 for the sites that noise decides, whose values would spoil every sum. */
    double *weights;
    bool weights_changed;

    observation *exact, *magnitude, *raised_by_noise;
    /** Raised by range_allowance() too: by source and precision, and NULL where it is negligible.
     */
    observation *raised_by_range[2][2];

    /** [edges], for a case with DIFFERENCES; else NULL. */
    double *differences, *difference_errors;
} oracle;

/** With `strict`, there is no range_allowance(). Call oracle_free() in any event. */
hmsx_status oracle_create(const inputs *data, bool strict, oracle *self);
void oracle_free(oracle *self);

enclosure oracle_enclosure(const oracle *self, const inputs *data, matrix_source source,
                           hmsx_precision precision);

/** Sets all of an instance's matrices to the given ones. */
hmsx_status oracle_give_matrices(const oracle *self, const inputs *data, hmsx_instance instance);

#endif
