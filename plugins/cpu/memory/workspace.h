/* The scratch memory of one thread in one instance. */
#ifndef HMSX_CPU_WORKSPACE_H
#define HMSX_CPU_WORKSPACE_H

#include "account.h"
#include "plugins/cpu/kernels/dispatch.h"

struct state_scale {
    int32_t exponent; /* The power of two that was taken out of the states' weights. */
    bool by_category;
};

struct workspace {
    const struct engine *engine;
    void *memory;        /* Holds all that follows. */
    void *own;           /* For whatever else the layout needs. */
    void *packed_rows;   /* For row_kernels.propagate. */
    const void **lines;  /* The same. */
    uint32_t *pieces;    /* The same. */
    void *matrix;        /* One, in the kernels' layout. */
    void *state_weights; /* A row, or one category of one. */
    struct state_scale *state_scale;
    double (*terms)[MAX_BLOCK]; /* [category] */
    int32_t (*term_exponents)[MAX_BLOCK];
    int32_t *row_exponents; /* [pattern of a block][category] */
    struct site_sums *sums; /* Three of them. */
    double *site_values;    /* One block. */
    double *expanded[2];    /* One block of rows each, as row_kernels.expand writes them. */
    double *columns[3];     /* One category of a matrix each, with room for padded rows. */
    double *diagonals[3];   /* A padded row of eigenvalues each. */
};

/* Patterns in a block: the unit of sums and of cuts. It depends on the shape alone. */
static inline size_t block_patterns(const struct engine *engine)
{
    return engine->geometry.states < 16 ? MAX_BLOCK : 16;
}

enum { LEAST_CHUNK_ROWS = 24 };
_Static_assert(3 * MAX_FACTORED_ROWS <= LEAST_CHUNK_ROWS, "propagate_factored packs three sets");

/* Rows that are propagated at once, and rescaled while they are still in the first cache. */
static inline size_t chunk_rows(const struct engine *engine)
{
    return engine->geometry.states < 16 ? 128 : LEAST_CHUNK_ROWS;
}

/* Hands out aligned pieces of one allocation; with no start, it only adds up their sizes. */
struct carver {
    char *start;
    size_t used;
};

static inline void *carve(struct carver *carver, size_t bytes)
{
    void *piece = carver->start ? carver->start + carver->used : NULL;
    carver->used += round_up(bytes, VECTOR_ALIGNMENT);
    return piece;
}

size_t workspace_bytes(const struct engine *engine, size_t own_bytes);
bool workspace_init(struct workspace *workspace, struct account *account,
                    const struct engine *engine, size_t own_bytes);

#endif
