/* Setting and reading whole buffers. */
#include "buffers.h"

#include "common/alike.h"
#include "common/magnitude.h"
#include "handles.h"
#include "libhmsx/plan/queue.h"
#include "libhmsx/process/numbers.h"
#include "queries.h"

#include <float.h>

static size_t row_count(const instance *self)
{
    return (size_t)self->shape.category_count * (size_t)self->shape.pattern_count;
}

static void taint_buffer(instance *self, int32_t buffer, taint cause)
{
    for (int32_t partition = 0; partition < self->partition_count; partition++)
        buffer_record(self, buffer, partition)->mark = cause;
}

hmsx_status store_buffer(instance *self, int32_t buffer, hmsx_buffer_form form, const void *data)
{
    TRY(queue_settle_buffer(self, buffer));
    hmsx_status status =
        data ? self->plugin->set_buffer(self->state, buffer, form, data) : HMSX_ERROR_MEMORY;
    taint_buffer(self, buffer, status == HMSX_OK ? 0 : note_failure(self, status));
    if (status == HMSX_OK && buffer < self->shape.tip_count)
        self->holds_states[buffer] = form == HMSX_BUFFER_STATES;
    return status;
}

static int32_t partition_of_row(const instance *self, size_t row)
{
    return self->pattern_partitions[row % (size_t)self->shape.pattern_count];
}

static hmsx_status store_partials(instance *self, int32_t buffer, hmsx_buffer_form form,
                                  const double *partials, size_t count)
{
    const size_t states = self->shape.state_count;
    if (all_finite(partials, rows_to_examine(partials, count / states, states) * states))
        return store_buffer(self, buffer, form, partials);

    double *finite = budget_allocate(count, sizeof *finite);
    for (size_t i = 0; finite && i < count; i++)
        finite[i] = isfinite(partials[i]) ? partials[i] : 0;
    hmsx_status status = store_buffer(self, buffer, form, finite);
    budget_free(finite);
    TRY(status);

    for (size_t row = 0; row < count / states; row++)
        if (!all_finite(&partials[row * states], states))
            buffer_record(self, buffer, partition_of_row(self, row))->mark =
                make_taint(TAINT_BAD_PARTIALS, buffer);
    return HMSX_OK;
}

static hmsx_status set_tip_partials(instance *self, int32_t tip, const double *partials,
                                    size_t count)
{
    size_t expected = (size_t)self->shape.pattern_count * (size_t)self->shape.state_count;
    TRY(check_index("tip", tip, self->shape.tip_count));
    TRY(check_array("partials", partials, count, expected, "patterns x states"));
    return store_partials(self, tip, HMSX_BUFFER_TIP_PARTIALS, partials, count);
}

hmsx_status hmsx_set_tip_partials(hmsx_instance handle, int32_t tip, const double *partials,
                                  size_t count)
{
    RETURN_CALL(handle, set_tip_partials, tip, partials, count);
}

static hmsx_status check_whole_buffer(const instance *self, int32_t buffer, const double *partials,
                                      size_t count)
{
    TRY(check_index("buffer", buffer, self->shape.buffer_count));
    return check_array("partials", partials, count, row_count(self) * self->shape.state_count,
                       "categories x patterns x states");
}

static hmsx_status set_partials(instance *self, int32_t buffer, const double *partials,
                                size_t count)
{
    TRY(check_whole_buffer(self, buffer, partials, count));
    return store_partials(self, buffer, HMSX_BUFFER_PARTIALS, partials, count);
}

hmsx_status hmsx_set_partials(hmsx_instance handle, int32_t buffer, const double *partials,
                              size_t count)
{
    RETURN_CALL(handle, set_partials, buffer, partials, count);
}

/* Leaves room for normalise_row() to move the exponent. */
static bool usable_row(const double *row, size_t states, int32_t exponent)
{
    enum { MOST = INT32_MAX - 2 * DBL_MAX_EXP };
    return all_finite(row, states) &&
           ((exponent >= -MOST && exponent <= MOST) || largest_magnitude(row, states) == 0);
}

/* Brings the largest magnitude into [0.5, 1). */
static void normalise_row(double *row, size_t states, int32_t *exponent)
{
    double largest = largest_magnitude(row, states);
    int shift = (int)(bits_of(largest) >> (DBL_MANT_DIG - 1)) + DBL_MIN_EXP - 1;
    if (largest < DBL_MIN)
        frexp(largest, &shift);
    scale_by_power_of_two(row, states, -shift);
    *exponent = largest == 0 ? 0 : *exponent + shift;
}

/* Taints each partition that has a row which overflowed, and blanks all that are tainted. */
static void blank_bad_rows(const instance *self, int32_t buffer, taint *causes, double *partials,
                           int32_t *exponents)
{
    size_t states = self->shape.state_count, rows = row_count(self);
    for (size_t row = 0; row < rows; row++) {
        taint *cause = &causes[partition_of_row(self, row)];
        if (!*cause && !usable_row(&partials[row * states], states, exponents[row]))
            *cause = make_taint(TAINT_PARTIALS_RESULT, buffer);
    }
    for (size_t row = 0; row < rows; row++) {
        if (causes[partition_of_row(self, row)]) {
            fill(&partials[row * states], states, NAN);
            exponents[row] = 0;
        }
    }
}

static bool are_moderate(const int32_t *exponents, size_t count)
{
    uint32_t offsets = 0;
    for (size_t i = 0; i < count; i++)
        offsets |= (uint32_t)exponents[i] + (1u << 30);
    return offsets < 1u << 31;
}

/* Puts the plugin's rows in the caller's form. `causes` holds each partition's taint. */
static void finish_rows(const instance *self, int32_t buffer, taint *causes, double *partials,
                        int32_t *exponents, bool true_values)
{
    size_t states = self->shape.state_count, rows = row_count(self);
    bool tainted = bits_in_any(causes, self->partition_count * sizeof *causes);
    bool scaled = tainted || bits_in_any(exponents, rows * sizeof *exponents);
    if (tainted || !all_finite(partials, rows * states) ||
        (scaled && !are_moderate(exponents, rows)))
        blank_bad_rows(self, buffer, causes, partials, exponents);

    for (size_t row = 0; !true_values && row < rows; row++)
        normalise_row(&partials[row * states], states, &exponents[row]);
    for (size_t row = 0; true_values && scaled && row < rows; row++)
        scale_by_power_of_two(&partials[row * states], states, exponents[row]);
}

hmsx_status get_partials(instance *self, int32_t buffer, double *partials, size_t count,
                         int32_t *exponents, size_t exponent_count)
{
    size_t rows = row_count(self), partition_count = self->partition_count;
    bool true_values = !exponents;
    TRY(check_whole_buffer(self, buffer, partials, count));
    if (exponents)
        TRY(check_array("exponents", exponents, exponent_count, rows, "categories x patterns"));
    TRY(queue_settle_buffer(self, buffer));

    taint *causes = scratch_get(&self->call_space, partition_count * sizeof *causes +
                                                       (true_values ? rows * sizeof(int32_t) : 0));
    if (!causes) {
        fill(partials, count, NAN);
        return HMSX_ERROR_MEMORY;
    }
    if (true_values)
        exponents = (int32_t *)(causes + partition_count);

    bool any_value = false;
    for (int32_t partition = 0; partition < self->partition_count; partition++) {
        bool empty = self->partitions[partition].pattern_count == 0;
        causes[partition] = empty ? 0 : cause_of(buffer_record(self, buffer, partition));
        any_value |= !empty && !causes[partition];
    }
    hmsx_status status =
        any_value ? self->plugin->get_buffer(self->state, buffer, partials, exponents) : HMSX_OK;
    if (status != HMSX_OK) {
        fill(partials, count, NAN);
        return status;
    }
    finish_rows(self, buffer, causes, partials, exponents, true_values);

    taint worst = 0;
    for (size_t partition = 0; partition < partition_count; partition++)
        worst = worse(worst, causes[partition]);
    return report_taint(self, worst);
}

hmsx_status hmsx_get_partials(hmsx_instance handle, int32_t buffer, double *partials, size_t count,
                              int32_t *exponents, size_t exponent_count)
{
    RETURN_CALL(handle, get_partials, buffer, partials, count, exponents, exponent_count);
}
