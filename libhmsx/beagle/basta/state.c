#include "state.h"

#include "common/sizes.h"
#include "libhmsx/beagle/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

double *basta_allocate_rows(const basta *self, size_t count)
{
    return aligned_alloc(CACHE_LINE,
                         round_up(larger(count, 1) * self->stride * sizeof(double), CACHE_LINE));
}

int basta_report_no_memory(const char *call)
{
    return front_report(BEAGLE_ERROR_OUT_OF_MEMORY, call, "no memory for the lineages");
}

basta *basta_create(hmsx_instance instance, int demes, int matrix_count, int model_count)
{
    hmsx_details details = {.size = sizeof details};
    basta *self = hmsx_get_details(instance, &details) == HMSX_OK ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (basta){.instance = instance,
                    .demes = (size_t)demes,
                    .stride = round_up((size_t)demes, BASTA_LANES),
                    .matrix_count = matrix_count,
                    .model_count = model_count};
    self->kernels = basta_kernels_for(details.kernel, self->stride);
    self->inverse_sizes = basta_allocate_rows(self, (size_t)model_count);
    self->has_sizes = calloc((size_t)model_count, sizeof *self->has_sizes);
    self->origins = calloc((size_t)matrix_count, sizeof *self->origins);
    self->entries = basta_allocate_rows(self, self->demes);
    self->columns = basta_allocate_rows(self, self->demes);
    self->scratch = basta_allocate_rows(self, SCRATCH_ROWS);
    if (!self->inverse_sizes || !self->has_sizes || !self->origins || !self->entries ||
        !self->columns || !self->scratch) {
        basta_free(self);
        return NULL;
    }
    memset(self->columns, 0, self->demes * self->stride * sizeof(double));
    return self;
}

void basta_free(basta *self)
{
    if (!self)
        return;
    aligned_free(self->rows);
    free(self->is_set);
    free(self->lists);
    aligned_free(self->inverse_sizes);
    free(self->has_sizes);
    free(self->origins);
    aligned_free(self->entries);
    aligned_free(self->columns);
    aligned_free(self->scratch);
    free(self);
}

/* ---- Growing ---- */

/* BEAST X 10.5.0 asks for several times the rows that it uses, so no others are touched. */
static bool add_rows(basta *self, int count)
{
    double *rows = basta_allocate_rows(self, (size_t)count);
    bool *is_set = calloc((size_t)count, sizeof *is_set);
    if (!rows || !is_set) {
        aligned_free(rows);
        free(is_set);
        return false;
    }
    for (int row = 0; row < self->row_count; row++) {
        if ((is_set[row] = self->is_set[row]))
            memcpy(rows + (size_t)row * self->stride, row_at(self, row),
                   self->stride * sizeof(double));
    }
    aligned_free(self->rows);
    free(self->is_set);
    self->rows = rows;
    self->is_set = is_set;
    self->row_count = count;
    return true;
}

static bool add_lists(basta *self, int list_count, int interval_count)
{
    coalescence *lists =
        calloc(larger((size_t)list_count * (size_t)interval_count, 1), sizeof *lists);
    if (!lists)
        return false;
    for (int list = 0; list < self->list_count; list++)
        memcpy(lists + (size_t)list * (size_t)interval_count, list_of(self, list),
               (size_t)self->interval_count * sizeof *lists);
    free(self->lists);
    self->lists = lists;
    self->list_count = list_count;
    self->interval_count = interval_count;
    return true;
}

int basta_allocate(basta *self, const char *call, int list_count, int interval_count, int row_count)
{
    if (!check_at_least(call, "the count of coalescent buffers", list_count, 0) ||
        !check_at_least(call, "the interval count", interval_count, 0) ||
        !check_at_least(call, "the count of partials", row_count, 0))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    const bool has_lists = list_count <= self->list_count && interval_count <= self->interval_count;
    const bool has_room =
        (row_count <= self->row_count || add_rows(self, row_count)) &&
        (has_lists || add_lists(self, (int)larger(list_count, self->list_count),
                                (int)larger(interval_count, self->interval_count)));
    return has_room ? BEAGLE_SUCCESS : basta_report_no_memory(call);
}

/* ---- Inputs and outputs ---- */

void basta_note_sizes(basta *self, int slot, const double *sizes)
{
    double *inverses = self->inverse_sizes + (size_t)slot * self->stride;
    memset(inverses, 0, self->stride * sizeof *inverses);
    for (size_t k = 0; k < self->demes; k++)
        inverses[k] = sizes[k] > 0 && isfinite(1 / sizes[k]) ? 1 / sizes[k] : NAN;
    self->has_sizes[slot] = true;
}

void basta_note_matrices(basta *self, int eigen, const int *matrices, const double *lengths,
                         int count)
{
    for (int k = 0; k < count; k++)
        self->origins[matrices[k]] = (matrix_origin){lengths[k], eigen};
}

int basta_set_row(basta *self, const char *call, int row, const double *values)
{
    if (!check_range(call, "the buffer", row, 0, self->row_count - 1))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    if (!values)
        return front_report(BEAGLE_ERROR_OUT_OF_RANGE, call, "the partials are NULL");
    memset(row_at(self, row), 0, self->stride * sizeof(double));
    memcpy(row_at(self, row), values, self->demes * sizeof(double));
    self->is_set[row] = true;
    return BEAGLE_SUCCESS;
}

int basta_get_row(const basta *self, const char *call, int row, double *values)
{
    if (!check_range(call, "the buffer", row, 0, self->row_count - 1))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    if (!values)
        return front_report(BEAGLE_ERROR_OUT_OF_RANGE, call, "the partials are NULL");
    if (!self->is_set[row])
        return front_report(BEAGLE_ERROR_GENERAL, call, "buffer %d has no value", row);
    memcpy(values, row_at(self, row), self->demes * sizeof(double));
    return BEAGLE_SUCCESS;
}

int basta_get_list(const basta *self, const char *call, int list, double *values, int count)
{
    if (!check_range(call, "the coalescent buffer", list, 0, self->list_count - 1))
        return BEAGLE_ERROR_OUT_OF_RANGE;
    for (int k = 0; k < count && k < self->interval_count; k++) {
        const coalescence *entry = &list_of(self, list)[k];
        values[k] = entry->happens ? exp(entry->log_probability) : 0;
    }
    return BEAGLE_SUCCESS;
}

int basta_fetch_matrix(basta *self, const char *call, int matrix)
{
    const size_t demes = self->demes;
    const hmsx_status status =
        hmsx_get_matrix(self->instance, matrix, self->entries, demes * demes);
    self->matrix = HMSX_NONE;
    if (status != HMSX_OK && status != HMSX_ERROR_UNSET && status != HMSX_ERROR_NOT_FINITE)
        return front_report(front_code(status), call, "%s", hmsx_last_error());
    self->matrix = matrix;
    self->matrix_is_set = status != HMSX_ERROR_UNSET;
    for (size_t i = 0; i < demes; i++)
        for (size_t j = 0; j < demes; j++)
            self->columns[j * self->stride + i] = self->entries[i * demes + j];
    return BEAGLE_SUCCESS;
}
