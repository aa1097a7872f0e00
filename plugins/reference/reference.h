/*
 * The reference plugin: the formulas of hmsx.h, one pattern at a time, in long double.
 *
 * Other plugins are tested against it, so it is written to be read, not to be fast. To write a
 * plugin of your own, start at plugin.c.
 *
 * A "row" is the S partials of one pattern in one rate category.
 */
#ifndef HMSX_REFERENCE_H
#define HMSX_REFERENCE_H

#include <hmsx/plugin.h>

enum { SITE_ORDERS = 3 }; /* The log-likelihood and two derivatives. */

/** Holds states, or values and exponents, or nothing before its first write. */
typedef struct buffer {
    int32_t *states;     /* [N] */
    long double *values; /* [C][N][S] */
    int32_t *exponents;  /* [C][N] */
} buffer;

typedef struct matrix {
    long double *values; /* [C][S][S]; NULL before the first write. */
    long double row_sum;
} matrix;

struct hmsx_state {
    size_t states, patterns, categories;
    size_t buffer_count, matrix_count;
    uint64_t memory_bytes;
    buffer *buffers;
    matrix *matrices;
    int32_t *partitions; /* [N] */
    double *sites;       /* [SITE_ORDERS][N] */

    /* Scratch space. */
    long double *first_row, *second_row; /* [S] */
    long double *square;                 /* [S][S] */
};

static inline long double dot(const long double *a, const long double *b, size_t count)
{
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* storage.c: all memory, under the host's budget. */
extern const hmsx_host *ref_host;
hmsx_status ref_check(const hmsx_shape *shape, hmsx_memory_need *need);
hmsx_status ref_create(const hmsx_shape *shape, hmsx_state **result);
void ref_destroy(hmsx_state *state);
hmsx_status ref_hold_states(hmsx_state *state, int32_t index);
hmsx_status ref_hold_values(hmsx_state *state, int32_t index);
hmsx_status ref_hold_matrix(hmsx_state *state, int32_t index);

/* matrices.c */
hmsx_status ref_set_matrix(hmsx_state *state, int32_t index, const double *values, double row_sum);
hmsx_status ref_get_matrix(hmsx_state *state, int32_t index, double *values);
hmsx_status ref_build_matrix(hmsx_state *state, const hmsx_models *models,
                             const hmsx_matrix_step *step);
hmsx_status ref_combine_matrices(hmsx_state *state, const hmsx_combination_step *step);

/* partials.c */
hmsx_status ref_set_buffer(hmsx_state *state, int32_t index, hmsx_buffer_form form,
                           const void *data);
hmsx_status ref_get_buffer(hmsx_state *state, int32_t index, double *values, int32_t *exponents);
hmsx_status ref_update_partials(hmsx_state *state, const hmsx_models *models,
                                const hmsx_partials_step *step);

/** Copies a row of a buffer, and returns its exponent. An unknown state is all ones. */
int64_t ref_read_row(const hmsx_state *state, int32_t index, size_t category, size_t pattern,
                     long double *row);

/** The same, multiplied by a matrix. An unknown state gives the matrix's row sum. */
int64_t ref_read_across(const hmsx_state *state, int32_t matrix_index, int32_t index,
                        size_t category, size_t pattern, long double *row);

/* likelihood.c */
void ref_likelihood(hmsx_state *state, const hmsx_models *models,
                    const hmsx_likelihood_query *query);

/* gradients.c */
void ref_edge_derivatives(hmsx_state *state, const hmsx_models *models,
                          const hmsx_derivative_query *query);
void ref_cross_products(hmsx_state *state, const hmsx_models *models,
                        const hmsx_cross_product_query *query);

#endif
