#include "eigens.h"

#include "message.h"
#include "transfers.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* The other half of the pair that eigenvalue k is in, or k. */
static size_t partner_of(const hmsx_eigen_system *eigen, size_t k, size_t previous_partner)
{
    if (k > 0 && previous_partner == k)
        return k - 1;
    return eigen->imaginary != NULL && eigen->imaginary[k] != 0 ? k + 1 : k;
}

/* The greatest rate * length at which no exponential is far from 1: see kernels/eigens.cl. */
static double longest_short(const hmsx_eigen_system *eigen, size_t states)
{
    double fastest = 0;
    for (size_t k = 0; k < states; k++)
        fastest = fmax(fastest,
                       fabs(eigen->real[k]) + (eigen->imaginary ? fabs(eigen->imaginary[k]) : 0));
    return fastest > 0 ? 1 / fastest : INFINITY;
}

/* ---- For the device ---- */

hmsx_status eigen_upload(hmsx_state *state, const hmsx_eigen_system *eigen, int32_t slot)
{
    const struct frame *frame = &state->layout.frame;
    const size_t states = frame->states, length = frame->column_length;
    double *vectors = (double *)state->scratch, *inverse = vectors + states * length;
    double *real = inverse + states * states, *imaginary = real + states;
    double *partners = imaginary + states;

    memcpy(inverse, eigen->inverse, states * states * sizeof *inverse);
    for (size_t k = 0, partner = 0; k < states; k++) {
        for (size_t i = 0; i < length; i++)
            vectors[k * length + i] = i < states ? eigen->vectors[i * states + k] : 0;
        partner = partner_of(eigen, k, partner);
        partners[k] = partner;
        real[k] = eigen->real[k];
        imaginary[k] = eigen->imaginary != NULL ? eigen->imaginary[k] : 0;
    }
    partners[states] = longest_short(eigen, states);
    state->models[slot].eigen_version = eigen->version;

    const size_t start_bytes = states * length * sizeof(double);
    TRY(transfer_in(state, MEMORY_STORE, frame->eigens_at + slot * frame->eigen_bytes + start_bytes,
                    vectors, frame->eigen_bytes - start_bytes));
    const uint64_t groups = pieces(states * length, state->layout.plain_threads);
    state->parameters.frame.latest_eigen = slot;
    return bare_launch(state, plain_launch(state, KERNEL_PREPARE_EIGEN,
                                           smaller(groups, state->layout.busy_groups)));
}

/* ---- On the host ---- */

static const double *start_of(host_matrices *host, const hmsx_eigen_system *eigen, size_t states)
{
    if (host->start_eigen == eigen && host->start_version == eigen->version)
        return host->start;
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            long double sum = 0;
            for (size_t k = 0; k < states; k++)
                sum += (long double)eigen->vectors[i * states + k] * eigen->inverse[k * states + j];
            host->start[i * states + j] = (double)sum;
        }
    }
    host->start_eigen = eigen;
    host->start_version = eigen->version;
    return host->start;
}

static double complex exp_less_one(double complex z)
{
    const double half_sine = sin(cimag(z) / 2);
    return CMPLX(expm1(creal(z)) * cos(cimag(z)) - 2 * half_sine * half_sine,
                 exp(creal(z)) * sin(cimag(z)));
}

/* f(eigenvalues) W, where f is the derivative of the step's order of exp(eigenvalue rate t). */
static void weigh_inverse(size_t states, const hmsx_eigen_system *eigen, double rate,
                          const hmsx_matrix_step *step, bool is_short, double *weighed)
{
    for (size_t k = 0, partner = 0; k < states; k++) {
        partner = partner_of(eigen, k, partner);
        const double complex scaled =
            CMPLX(eigen->real[k] * rate, partner != k ? eigen->imaginary[k] * rate : 0);
        double complex factor =
            is_short ? exp_less_one(scaled * step->length) : cexp(scaled * step->length);
        for (int32_t order = 0; order < step->order; order++)
            factor *= scaled;

        for (size_t j = 0; j < states; j++)
            weighed[k * states + j] = creal(factor) * eigen->inverse[k * states + j] +
                                      cimag(factor) * eigen->inverse[partner * states + j];
    }
}

static void build_square(host_matrices *host, size_t states, const hmsx_eigen_system *eigen,
                         double rate, const hmsx_matrix_step *step, double *square)
{
    const bool is_short = step->order == 0 && rate * step->length <= longest_short(eigen, states);
    if (is_short)
        memcpy(square, start_of(host, eigen, states), states * states * sizeof *square);
    else
        memset(square, 0, states * states * sizeof *square);

    weigh_inverse(states, eigen, rate, step, is_short, host->weighed);
    for (size_t i = 0; i < states; i++)
        for (size_t k = 0; k < states; k++)
            for (size_t j = 0; j < states; j++)
                square[i * states + j] +=
                    eigen->vectors[i * states + k] * host->weighed[k * states + j];

    /* Not fmax(), which would turn NaN into a probability of 0. */
    for (size_t k = 0; step->order == 0 && k < states * states; k++)
        if (square[k] < 0)
            square[k] = 0;
}

const double *eigen_exponential(hmsx_state *state, const hmsx_models *models,
                                const hmsx_matrix_step *step)
{
    const size_t states = state->shape.state_count;
    for (int32_t c = 0; c < state->shape.category_count; c++) {
        const int32_t slot = step->category_eigens != NULL ? step->category_eigens[c] : step->eigen;
        build_square(&state->host, states, &models->eigens[slot],
                     models->category_rates[step->rates].values[c], step,
                     &state->host.values[c * states * states]);
    }
    return state->host.values;
}
