/*
 * The reference plugin: the formulas of hmsx.h, one pattern at a time, in long double.
 *
 * Other plugins are tested against it, so it is written to be read, not to be fast. It shares none
 * of their short cuts: each number has its own exponent, and matrices come from Q itself. To write
 * a plugin of your own, start at plugin.c.
 *
 * A "row" is the S partials of one pattern in one rate category.
 */
#ifndef HMSX_REFERENCE_H
#define HMSX_REFERENCE_H

#include "scaled.h"

#include <hmsx/plugin.h>

enum { SITE_ORDERS = 3 }; /* The log-likelihood and two derivatives. */

/** Holds states, or values, or nothing before its first write. */
typedef struct buffer {
    int32_t *states; /* [N] */
    scaled *values;  /* [C][N][S] */
} buffer;

typedef struct matrix {
    scaled *values; /* [C][S][S]; NULL before the first write. */
    scaled row_sum;
} matrix;

enum { BATCH = 8, KEPT_BATCHES = 6 };

/** The powers of B = Q + shift I, for one slot. Batch n has those from n * BATCH + 1 on. */
typedef struct powers {
    uint64_t version;
    const hmsx_generator *generator; /* Good during the plan. */
    long double shift, speed;        /* No state is left faster than the speed. */
    size_t filled;
    scaled *batches[KEPT_BATCHES + 1]; /* Each [S][S][BATCH]; NULL before its first use. */
} powers;

struct hmsx_state {
    size_t states, patterns, categories;
    size_t buffer_count, matrix_count, model_count;
    uint64_t memory_bytes;
    buffer *buffers;
    matrix *matrices;
    powers *powers;      /* For each eigen system. */
    int32_t *partitions; /* [N] */
    double *sites;       /* [SITE_ORDERS][N] */

    /* Scratch space. */
    scaled *first_row, *second_row; /* [S] */
    scaled *square, *product;       /* [S][S] */
    scaled *shares;                 /* [N] */
    uint32_t *routes;               /* [S][S + 1] */
};

/** One category of a matrix. */
static inline scaled *entries_of(const hmsx_state *state, int32_t index, size_t category)
{
    return &state->matrices[index].values[category * state->states * state->states];
}

/* storage.c: all memory, under the host's budget. */
extern const hmsx_host *ref_host;
hmsx_status ref_check(const hmsx_shape *shape, hmsx_memory_need *need);
hmsx_status ref_create(const hmsx_shape *shape, hmsx_state **result);
void ref_destroy(hmsx_state *state);
hmsx_status ref_hold_states(hmsx_state *state, int32_t index);
hmsx_status ref_hold_values(hmsx_state *state, int32_t index);
hmsx_status ref_hold_matrix(hmsx_state *state, int32_t index);
hmsx_status ref_hold_batch(hmsx_state *state, scaled **batch);

/* matrices.c */
hmsx_status ref_set_matrix(hmsx_state *state, int32_t index, const double *values, double row_sum);
hmsx_status ref_get_matrix(hmsx_state *state, int32_t index, double *values);
hmsx_status ref_build_matrix(hmsx_state *state, const hmsx_models *models,
                             const hmsx_matrix_step *step);
hmsx_status ref_combine_matrices(hmsx_state *state, const hmsx_combination_step *step);

/** result = first x second, each [S][S]. The result is neither of them. */
void ref_multiply(hmsx_state *state, const scaled *first, const scaled *second, scaled *result);

/* exponential.c and spectral.c: one category of a step's matrix. */
hmsx_status ref_exponentiate(hmsx_state *state, powers *source, double rate,
                             const hmsx_matrix_step *step, scaled *result);
void ref_multiply_out(hmsx_state *state, const hmsx_eigen_system *eigen, bool inverts, double rate,
                      const hmsx_matrix_step *step, scaled *result);

/* powers.c, for slots whose generator has rates. */
powers *ref_powers_of(hmsx_state *state, const hmsx_models *models, int32_t slot);

/** Batches must be asked for in order, from 0. Returns NULL if there is no memory. */
const scaled *ref_batch(hmsx_state *state, powers *self, size_t index);

/** Writes Q + shift I. */
void ref_write_rates(const hmsx_generator *generator, size_t states, long double shift,
                     scaled *square);

/* partials.c */
hmsx_status ref_set_buffer(hmsx_state *state, int32_t index, hmsx_buffer_form form,
                           const void *data);
hmsx_status ref_get_buffer(hmsx_state *state, int32_t index, double *values, int32_t *exponents);
hmsx_status ref_update_partials(hmsx_state *state, const hmsx_models *models,
                                const hmsx_partials_step *step);

/** Copies a row of a buffer. An unknown state is all ones. */
void ref_read_row(const hmsx_state *state, int32_t index, size_t category, size_t pattern,
                  scaled *row);

/** The same, multiplied by a matrix. An unknown state gives the matrix's row sum. */
void ref_read_across(const hmsx_state *state, int32_t matrix_index, int32_t index, size_t category,
                     size_t pattern, scaled *row);

/* likelihood.c */
void ref_likelihood(hmsx_state *state, const hmsx_models *models,
                    const hmsx_likelihood_query *query);

/* gradients.c */
void ref_edge_derivatives(hmsx_state *state, const hmsx_models *models,
                          const hmsx_derivative_query *query);
void ref_cross_products(hmsx_state *state, const hmsx_models *models,
                        const hmsx_cross_product_query *query);
void ref_adjoints(hmsx_state *state, const hmsx_models *models, const hmsx_adjoint_query *query);

#endif
