/* Eigen systems of symmetric matrices. LAPACK would need a Fortran runtime on every system. */
#ifndef HMSX_PHYLO_MODEL_SYMMETRIC_H
#define HMSX_PHYLO_MODEL_SYMMETRIC_H

#include "phylo/error.h"

/* Gives the eigenvalues, and orthonormal eigenvectors as the rows of `basis`. It spoils `matrix`.
 */
MUST_CHECK bool decompose_symmetric(size_t size, double *matrix, double *values, double *basis,
                                    struct phylo_error *error);

#endif
