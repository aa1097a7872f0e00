/* An instance's transition matrices, in the layout of its kernels. */
#ifndef HMSX_CPU_MATRICES_H
#define HMSX_CPU_MATRICES_H

#include "workspace.h"

struct matrix {
    uint64_t version; /* Changes with each write, so that edge products can be reused. */
    double row_sum;
    void *values;
};

/* An eigen system as the kernels want it. */
struct prepared_eigen {
    uint64_t version;
    double *memory;  /* Holds the five arrays. */
    double *cube;    /* For row_kernels.build_from_cube. */
    double *vectors; /* V, transposed: [S][wide_stride]. */
    double *inverse; /* W, transposed: [S][padded S]. */
    double *partner; /* The same, with the two members of each complex pair exchanged. */
    double *start;   /* V W, the matrix at distance 0, as columns: [S][wide_stride]. */
    double fastest;  /* No eigenvalue has a larger magnitude. */
};

struct matrix_store {
    const struct engine *engine;
    struct account *account;
    struct matrix *matrices;
    char *values;
    struct prepared_eigen *eigens;
    size_t eigen_count;
    uint64_t version;
};

uint64_t matrix_store_bytes(const struct engine *engine, const hmsx_shape *shape);

/* After a failure, matrix_store_free is still due. */
bool matrix_store_init(struct matrix_store *store, struct account *account,
                       const struct engine *engine, const hmsx_shape *shape);
void matrix_store_free(struct matrix_store *store);

/* Gives a matrix a new version, and returns where its values are to be written. */
void *matrix_renew(struct matrix_store *store, int32_t index, double row_sum);

void matrix_set(struct matrix_store *store, int32_t index, const double *values, double row_sum,
                const struct workspace *workspace);
void matrix_get(const struct matrix_store *store, int32_t index, double *values,
                const struct workspace *workspace);
void matrix_combine(struct matrix_store *store, const hmsx_combination_step *step,
                    const struct workspace *workspace);

#endif
