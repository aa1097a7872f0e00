/*
 * A segment is a run of one partition's patterns, with its own share of every buffer. One thread
 * takes it through a whole plan, so segments need no locks and no barriers.
 */
#ifndef HMSX_CPU_SEGMENT_H
#define HMSX_CPU_SEGMENT_H

#include "classes.h"
#include "plugins/cpu/sites/transfer.h"

/* One row for each class. The values follow this header, and never change once written. */
struct rows {
    _Alignas(VECTOR_ALIGNMENT) struct class_map *classes;
    int32_t *exponents; /* [class][category], or NULL if all are 0. */
    int32_t *states; /* For a tip given as states, that of each class (0 if unknown); else NULL. */
    uint32_t references;
    int32_t unknown_row; /* For such a tip, the class of the unknown state, or -1. */
    int32_t reach;       /* No exponent has a larger magnitude. */

    /* For an edge product: its matrix, and its place in the list of the buffer that it is from. */
    uint64_t matrix_version;
    struct rows *next, **link;
};

enum { MATRIX_COPY_SLOTS = 127 };

struct segment {
    _Alignas(VECTOR_ALIGNMENT) const struct engine *engine;
    size_t partition;
    size_t first_position, first_block; /* In the pattern_order. */
    size_t pattern_count;
    struct buffer *buffers;
    size_t buffer_count;
    size_t trunk_node_count, descent_count;
    struct matrix_copy *matrix_copies[MATRIX_COPY_SLOTS]; /* Recent ones, by version. */
    struct descent *origins;    /* Of the descents that buffers hold; see buffer.h. */
    row_index *in_client_order; /* Its patterns; NULL until a buffer is read. */
    /* Larger than any rows, so a fragmented pool would have to grow for it. */
    struct growing_array sweep_space;
    struct class_cache classes;
    struct pool pool;
};

/* Takes from the pool. Cached class maps give way before the work does. */
void *segment_take(struct segment *segment, size_t bytes);

static inline void *rows_values(const struct rows *rows)
{
    return (void *)(rows + 1);
}

/* Takes over the reference to `classes`, also when it fails and returns NULL. */
struct rows *rows_create(struct segment *segment, struct class_map *classes);

/* These leave the new array unset. */
bool rows_add_exponents(struct segment *segment, struct rows *rows);
bool rows_add_states(struct segment *segment, struct rows *rows);

/* Finds the reach of finished rows. */
void rows_measure_reach(const struct segment *segment, struct rows *rows);

/* The same, for rows computed from factors whose reaches add up to `inherited`. */
static inline void rows_inherit_reach(const struct segment *segment, struct rows *rows,
                                      int32_t inherited)
{
    rows->reach = inherited + EXPONENT_STEP;
    if (rows->reach > MAX_EXPONENT)
        rows_measure_reach(segment, rows);
}

/* These two accept NULL. */
static inline struct rows *rows_retain(struct rows *rows)
{
    if (rows)
        rows->references++;
    return rows;
}

void rows_release(struct segment *segment, struct rows *rows);

/* Makes rows that only the caller holds as rows_create returns them. */
void rows_reset(struct segment *segment, struct rows *rows);

static inline struct span span_at(const struct segment *segment, size_t first)
{
    return span_of(segment->engine, first, segment->first_position + first,
                   segment->pattern_count - first);
}

static inline struct span span_after(const struct segment *segment, struct span span)
{
    return span_at(segment, span.first + span.count);
}

/* Of one of the segment's patterns, at a tip of states. It is S if unknown. */
static inline int32_t state_at(const struct segment *segment, const struct rows *tip,
                               size_t pattern)
{
    const row_index row = tip->classes->class_of_pattern[pattern];
    return row == tip->unknown_row ? (int32_t)segment->engine->geometry.states : tip->states[row];
}

/* Its items are the segment's patterns. */
static inline struct factor factor_of(const struct rows *rows)
{
    return (struct factor){rows_values(rows), rows->exponents, rows->classes->class_of_pattern};
}

static inline void product_add_rows(struct product *product, const struct rows *rows)
{
    product->factors[product->count++] = factor_of(rows);
}

#endif
