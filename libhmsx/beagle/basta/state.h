/* What the parts of BASTA share. */
#ifndef HMSX_BEAGLE_BASTA_STATE_H
#define HMSX_BEAGLE_BASTA_STATE_H

#include "basta.h"
#include "common/system/system.h"
#include "kernels.h"

#include <math.h>

/* What one interval's coalescence adds to the log density. */
typedef struct coalescence {
    double log_probability;
    bool happens;
} coalescence;

/* How a matrix was last asked for. */
typedef struct matrix_origin {
    double length;
    int eigen;
} matrix_origin;

enum { SCRATCH_ROWS = 4 };

struct basta {
    hmsx_instance instance;
    const struct basta_kernels *kernels;
    size_t demes, stride; /* Rows are padded with zeros, to whole vectors. */
    int matrix_count, model_count;

    int row_count;
    double *rows;
    bool *is_set;

    int list_count, interval_count;
    coalescence *lists;
    bool is_beyond_doubles; /* The latest update needed a wider range. */

    double *inverse_sizes; /* A row for each model. */
    bool *has_sizes;
    matrix_origin *origins;

    /* The matrix in hand. Each call fetches it anew. */
    int matrix;
    bool matrix_is_set;
    double *entries; /* [S][S] */
    double *columns; /* [S] rows */
    double *scratch;
};

static inline double *row_at(const basta *self, int32_t row)
{
    return self->rows + (size_t)row * self->stride;
}

static inline const double *inverse_sizes_of(const basta *self, const basta_pass *pass)
{
    return self->inverse_sizes + (size_t)pass->sizes * self->stride;
}

static inline coalescence *list_of(const basta *self, int list)
{
    return self->lists + (size_t)list * (size_t)self->interval_count;
}

static inline bool coalesces(const basta_operation *operation)
{
    return operation->second >= 0;
}

typedef struct operation_range {
    const basta_operation *first, *end;
} operation_range;

static inline operation_range in_interval(const basta_pass *pass, int interval)
{
    return (operation_range){pass->operations + pass->starts[interval],
                             pass->operations + pass->starts[interval + 1]};
}

static inline operation_range in_pass(const basta_pass *pass)
{
    if (pass->start_count == 0)
        return (operation_range){0};
    return (operation_range){pass->operations + pass->starts[0],
                             pass->operations + pass->starts[pass->start_count - 1]};
}

/* As for a branch, a length that is negative by more than rounding is not a number. */
static inline double length_of(const basta_pass *pass, int interval)
{
    const double length = pass->lengths[interval];
    return length >= 0 ? length : length >= -1e-12 ? 0 : NAN;
}

/* They leave the last row of the scratch free. */
static inline lineage_sums scratch_sums(const basta *self)
{
    return (lineage_sums){self->scratch, self->scratch + self->stride,
                          self->scratch + 2 * self->stride};
}

/* Aligned, and not cleared. NULL if memory runs out. */
double *basta_allocate_rows(const basta *self, size_t count);

int basta_report_no_memory(const char *call);

/* Brings a matrix into hand. One that was never set is no failure. */
int basta_fetch_matrix(basta *self, const char *call, int matrix);

#endif
