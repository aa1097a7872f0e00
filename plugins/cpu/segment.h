/*
 * A segment is a run of one partition's patterns, with its own share of every buffer. One thread
 * takes it through a whole plan, so segments need no locks and no barriers.
 *
 * A computed buffer is never multiplied out. It keeps its two edge products, matrix x child, and
 * they are multiplied on the way into the next matrix. So an operation makes one pass over one set
 * of rows, and a sibling that has not changed costs nothing.
 */
#ifndef HMSX_CPU_SEGMENT_H
#define HMSX_CPU_SEGMENT_H

#include "classes.h"
#include "dispatch.h"

/* One row for each class. The values follow this header, and never change once written. */
struct rows {
    _Alignas(VECTOR_ALIGNMENT) struct class_map *classes;
    int32_t *exponents; /* [class][category], or NULL if all are 0. */
    int32_t *states; /* For a tip given as states, that of each class (0 if unknown); else NULL. */
    uint32_t references;
    int32_t unknown_row; /* For such a tip, the class of the unknown state, or -1. */
    int32_t reach;       /* No exponent has a larger magnitude. */

    /* For an edge product: the matrix, and its place in the list of the buffer that it came from.
     */
    uint64_t matrix_version;
    struct rows *next, **link;
};

/* A pre-order value that is computed only when it is read. Its transposed matrix follows. */
struct deferred {
    _Alignas(VECTOR_ALIGNMENT) struct rows *value; /* Once it is set, the inputs are dropped. */
    struct deferred *parent;                       /* If the parent was deferred too; */
    struct rows *parent_factors[2];                /* else its factors. */
    struct rows *sibling;                          /* An edge product. */
    uint64_t matrix_version;
    size_t references, depth;
    struct deferred *below;        /* Scratch for compute_deferred. */
    struct sweep_edge *sweep_edge; /* Scratch for link_sweep_edges. */
};

struct buffer {
    struct rows
        *factors[2];       /* None if unset or deferred; one if set by the client, or pre-order. */
    struct rows *products; /* Edge products of this value that other buffers still hold. */
    struct deferred *deferred; /* Or NULL. */
};

struct segment {
    _Alignas(VECTOR_ALIGNMENT) const struct engine *engine;
    size_t partition;
    size_t first_position, first_block; /* In the pattern_order. */
    size_t pattern_count;
    struct buffer *buffers;
    size_t buffer_count;
    struct class_cache classes;
    struct pool pool;
};

/* The first five fields are set, and the others zero. After a failure, segment_free is still due.
 */
bool segment_init(struct segment *segment, struct account *account, const hmsx_shape *shape);
void segment_free(struct segment *segment);

static inline void *rows_values(const struct rows *rows)
{
    return (void *)(rows + 1);
}

/* Takes over the reference to `classes`, also when it fails and returns NULL. */
struct rows *rows_create(struct segment *segment, struct class_map *classes);

/* These leave the new array unset. */
bool rows_add_exponents(struct segment *segment, struct rows *rows);
bool rows_add_states(struct segment *segment, struct rows *rows);

/*
 * Exponents stay within MAX_EXPONENT, so that those of a product fit 32 bits. Only a buffer that is
 * multiplied by itself again and again gets that far. One rescaling moves them by less than a step.
 */
enum { MAX_EXPONENT = 1 << 28, EXPONENT_STEP = 1100 };

/* Finds the reach of finished rows. A category that is out of range becomes NaN. */
void rows_measure_reach(const struct segment *segment, struct rows *rows);

/* The same, for rows computed from factors whose reaches add up to `inherited`. */
static inline void rows_inherit_reach(const struct segment *segment, struct rows *rows,
                                      int32_t inherited)
{
    rows->reach = inherited + EXPONENT_STEP;
    if (rows->reach > MAX_EXPONENT)
        rows_measure_reach(segment, rows);
}

static inline struct rows *rows_retain(struct rows *rows)
{
    rows->references++;
    return rows;
}

/* Accepts NULL. */
void rows_release(struct segment *segment, struct rows *rows);

/* Returns a reference to one without inputs or matrix, or NULL. */
struct deferred *deferred_create(struct segment *segment);
void deferred_drop_inputs(struct segment *segment, struct deferred *deferred);

static inline void *deferred_matrix(const struct deferred *deferred)
{
    return (void *)(deferred + 1);
}

static inline bool buffer_is_set(const struct buffer *buffer)
{
    return buffer->factors[0] || buffer->deferred;
}

/* Returns the edge product with that matrix, without a new reference, or NULL. */
static inline struct rows *buffer_find_product(const struct buffer *buffer, uint64_t matrix_version)
{
    struct rows *rows = buffer->products;
    while (rows && rows->matrix_version != matrix_version)
        rows = rows->next;
    return rows;
}

/* Replaces a buffer's value, taking over the references. Either may be NULL. */
void buffer_assign(struct segment *segment, struct buffer *buffer, struct rows *first,
                   struct rows *second);

/* Appends a factor whose items are the segment's patterns. */
static inline void product_add_rows(struct product *product, const struct rows *rows)
{
    product->factors[product->count++] =
        (struct factor){rows_values(rows), rows->exponents, rows->classes->class_of_pattern};
}

static inline void product_add_buffer(struct product *product, const struct buffer *buffer)
{
    for (int f = 0; f < 2 && buffer->factors[f]; f++)
        product_add_rows(product, buffer->factors[f]);
}

/*
 * Converts S values, `step` apart, into one category of a row. Returns the power of two that was
 * taken out of them, which is 0 unless they are far from 1.
 */
int32_t store_category(const struct engine *engine, const double *values, size_t step, void *to);

static inline bool product_is_scaled(const struct product *product)
{
    for (int f = 0; f < product->count; f++) {
        if (product->factors[f].exponents)
            return true;
    }
    return false;
}

#endif
