/* The log density's derivatives, by one pass back through its operations. */
#include "checks.h"
#include "exponential.h"
#include "libhmsx/beagle/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct gradient {
    basta *state;
    const basta_pass *pass;
    double *by_rows, *by_inverse_sizes;
    double *matrix_rows; /* Of the matrix in hand. */
    double *by_matrix;
    exponential series; /* It has no memory unless the rates are wanted. */
    bool has_unknown_matrix;
} gradient;

static double *by_row(const gradient *job, int32_t row)
{
    return job->by_rows + (size_t)row * job->state->stride;
}

/* ---- Each row has one value throughout, or the way back would meet the wrong one ---- */

static void use_row(gradient *job, bool *is_used, int32_t row)
{
    if (!is_used[row])
        memset(by_row(job, row), 0, job->state->stride * sizeof(double));
    is_used[row] = true;
}

static bool write_row(gradient *job, bool *is_used, int32_t row)
{
    const bool is_first_use = !is_used[row];
    use_row(job, is_used, row);
    return is_first_use;
}

static bool clear_rows(gradient *job, bool *is_used)
{
    const operation_range all = in_pass(job->pass);
    for (const basta_operation *operation = all.first; operation < all.end; operation++) {
        use_row(job, is_used, operation->first);
        if (coalesces(operation)) {
            use_row(job, is_used, operation->second);
            if (!write_row(job, is_used, operation->first_end) ||
                !write_row(job, is_used, operation->second_end))
                return false;
        }
        if (!write_row(job, is_used, operation->destination))
            return false;
        use_row(job, is_used, operation->first_end);
    }
    return true;
}

/* ---- The intervals without a coalescence ---- */

static void add_pairing(const gradient *job, int32_t row, const double *all, const double *weights)
{
    const double *own = row_at(job->state, row);
    double *by_own = by_row(job, row);
    for (size_t k = 0; k < job->state->demes; k++)
        by_own[k] += weights[k] * (all[k] - own[k]);
}

static void add_waiting(const gradient *job, int interval)
{
    const basta *self = job->state;
    const operation_range own = in_interval(job->pass, interval);
    const lineage_sums sums = scratch_sums(self);
    self->kernels->sum_lineages(self->rows, self->stride, own.first, own.end, &sums);

    const double factor = -length_of(job->pass, interval) / 2;
    double *weights = self->scratch + (SCRATCH_ROWS - 1) * self->stride;
    for (size_t k = 0; k < self->demes; k++) {
        weights[k] = factor * inverse_sizes_of(self, job->pass)[k];
        job->by_inverse_sizes[k] += factor * sums.pairs[k];
    }
    for (const basta_operation *operation = own.first; operation < own.end; operation++) {
        add_pairing(job, operation->first, sums.at_start, weights);
        add_pairing(job, operation->first_end, sums.at_end, weights);
        if (!coalesces(operation))
            continue;
        add_pairing(job, operation->second, sums.at_start, weights);
        add_pairing(job, operation->second_end, sums.at_end, weights);
    }
}

/* ---- The way back ---- */

static void put_matrix_away(gradient *job)
{
    const basta *self = job->state;
    if (self->matrix != HMSX_NONE && job->series.memory)
        job->has_unknown_matrix |= !exponential_add(
            &job->series, self->origins[self->matrix].length, self->entries, job->by_matrix);
    memset(job->by_matrix, 0, self->demes * self->stride * sizeof(double));
}

static int take_matrix(gradient *job, int32_t matrix)
{
    basta *self = job->state;
    put_matrix_away(job);
    const int code = basta_fetch_matrix(self, job->pass->call, matrix);
    for (size_t i = 0; i < self->demes; i++)
        memcpy(job->matrix_rows + i * self->stride, self->entries + i * self->demes,
               self->demes * sizeof(double));
    return code;
}

static int undo_move(gradient *job, int32_t from, int32_t matrix, int32_t to)
{
    const basta *self = job->state;
    if (self->matrix != matrix) {
        const int code = take_matrix(job, matrix);
        if (code != BEAGLE_SUCCESS)
            return code;
    }
    const size_t demes = self->demes, stride = self->stride;
    self->kernels->combine(job->matrix_rows, by_row(job, to), demes, stride, self->scratch);
    self->kernels->spread(by_row(job, from), (const double[]){1}, 1, stride, self->scratch);
    if (job->series.memory)
        self->kernels->spread(job->by_matrix, by_row(job, to), demes, stride, row_at(self, from));
    return BEAGLE_SUCCESS;
}

/* The parent is a product divided by its sum, and the density has that sum's logarithm. */
static void undo_join(const gradient *job, const basta_operation *operation)
{
    const basta *self = job->state;
    const double *inverse_sizes = inverse_sizes_of(self, job->pass);
    const double *first = row_at(self, operation->first_end);
    const double *second = row_at(self, operation->second_end);
    const double *by_parent = by_row(job, operation->destination);
    double probability = 0, by_sum = 1;
    for (size_t k = 0; k < self->demes; k++) {
        probability += first[k] * second[k] * inverse_sizes[k];
        by_sum -= by_parent[k] * row_at(self, operation->destination)[k];
    }
    for (size_t k = 0; k < self->demes; k++) {
        const double by_product = (by_parent[k] + by_sum) / probability;
        by_row(job, operation->first_end)[k] += by_product * second[k] * inverse_sizes[k];
        by_row(job, operation->second_end)[k] += by_product * first[k] * inverse_sizes[k];
        job->by_inverse_sizes[k] += by_product * first[k] * second[k];
    }
}

static int undo_operation(gradient *job, const basta_operation *operation)
{
    if (!coalesces(operation))
        return undo_move(job, operation->first, operation->first_matrix, operation->destination);
    undo_join(job, operation);
    const int code =
        undo_move(job, operation->first, operation->first_matrix, operation->first_end);
    return code != BEAGLE_SUCCESS
               ? code
               : undo_move(job, operation->second, operation->second_matrix, operation->second_end);
}

static int go_back(gradient *job)
{
    for (int interval = 0; interval + 1 < job->pass->start_count; interval++)
        add_waiting(job, interval);
    job->state->matrix = HMSX_NONE;
    const operation_range all = in_pass(job->pass);
    for (const basta_operation *operation = all.end; operation > all.first;) {
        const int code = undo_operation(job, --operation);
        if (code != BEAGLE_SUCCESS)
            return code;
    }
    put_matrix_away(job);
    return BEAGLE_SUCCESS;
}

/* ---- The rates ---- */

/* The library's Q has exact zeros, as V diag(values) W would not. A matrix is borrowed for it. */
static int prepare_series(gradient *job, int32_t matrix)
{
    basta *self = job->state;
    const size_t size = self->demes * self->demes;
    const hmsx_matrix_update slope = {
        .matrix = matrix, .eigen = self->origins[matrix].eigen, .order = 1};
    double *kept = self->entries, *rates = job->by_matrix;
    hmsx_status status = hmsx_get_matrix(self->instance, matrix, kept, size);
    if (status == HMSX_OK &&
        (status = hmsx_update_matrices(self->instance, &slope, 1)) == HMSX_OK) {
        const hmsx_status read = hmsx_get_matrix(self->instance, matrix, rates, size);
        status = hmsx_set_matrix(self->instance, matrix, kept, size, 1);
        status = status == HMSX_OK ? read : status;
    }
    job->has_unknown_matrix = status == HMSX_ERROR_NOT_FINITE;
    if (status == HMSX_OK && !exponential_init(&job->series, self, rates))
        return basta_report_no_memory(job->pass->call);
    return status == HMSX_OK || status == HMSX_ERROR_NOT_FINITE
               ? BEAGLE_SUCCESS
               : front_report(front_code(status), job->pass->call, "%s", hmsx_last_error());
}

/* The matrices are those of Q's transpose. */
static void report_rates(gradient *job, double *by_rates)
{
    const size_t demes = job->state->demes, stride = job->state->stride;
    const double *by_transposed = job->series.memory ? exponential_finish(&job->series) : NULL;
    const bool is_known = !job->has_unknown_matrix && !job->state->is_beyond_doubles;
    for (size_t i = 0; i < demes; i++)
        for (size_t j = 0; j < demes; j++)
            by_rates[i * demes + j] = !is_known       ? NAN
                                      : by_transposed ? by_transposed[j * stride + i]
                                                      : 0;
    if (job->has_unknown_matrix && job->series.memory)
        front_report(BEAGLE_SUCCESS, job->pass->call,
                     "the gradient is NaN, since the matrices are not all exp(Q t) for the present "
                     "Q and a t below 1e9 of its fastest rate's time");
}

static int find_gradient(gradient *job, bool *is_used, double *by_rates)
{
    if (!clear_rows(job, is_used))
        return front_report(BEAGLE_ERROR_OUT_OF_RANGE, job->pass->call,
                            "an operation overwrites partials that an earlier one used");
    const operation_range all = in_pass(job->pass);
    int code = by_rates && all.first < all.end ? prepare_series(job, all.first->first_matrix)
                                               : BEAGLE_SUCCESS;
    if (code == BEAGLE_SUCCESS)
        code = go_back(job);
    if (code == BEAGLE_SUCCESS && by_rates)
        report_rates(job, by_rates);
    return code;
}

int basta_gradient(basta *self, const basta_pass *pass, double *by_rates, double *by_inverse_sizes)
{
    int code = basta_check_sums(self, pass);
    if (code != BEAGLE_SUCCESS)
        return code;
    const size_t own_rows = 2 * self->demes + 1;
    double *memory = basta_allocate_rows(self, own_rows + (size_t)self->row_count);
    bool *is_used = calloc((size_t)self->row_count + 1, sizeof *is_used);
    gradient job = {.state = self, .pass = pass};
    if (memory && is_used) {
        memset(memory, 0, own_rows * self->stride * sizeof(double));
        job.by_inverse_sizes = memory;
        job.matrix_rows = memory + self->stride;
        job.by_matrix = job.matrix_rows + self->demes * self->stride;
        job.by_rows = memory + own_rows * self->stride;
        code = find_gradient(&job, is_used, by_rates);
    } else {
        code = basta_report_no_memory(pass->call);
    }
    for (size_t k = 0; memory && code == BEAGLE_SUCCESS && by_inverse_sizes && k < self->demes; k++)
        by_inverse_sizes[k] = self->is_beyond_doubles ? NAN : memory[k];
    exponential_free(&job.series);
    aligned_free(memory);
    free(is_used);
    return code;
}
