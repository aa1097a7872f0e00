/* Eigen systems: on their way to the device, or used on the host for a device without doubles. */
#ifndef HMSX_GPU_EIGENS_H
#define HMSX_GPU_EIGENS_H

#include "state.h"

/* In the form of eigen_system in kernels/eigens.cl. */
hmsx_status eigen_upload(hmsx_state *state, const hmsx_eigen_system *eigen, int32_t slot);

/* Returns the step's [C][S][S] values, which last until the next call. */
const double *eigen_exponential(hmsx_state *state, const hmsx_models *models,
                                const hmsx_matrix_step *step);

#endif
