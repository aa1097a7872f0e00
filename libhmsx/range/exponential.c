#include "exponential.h"

#include "libhmsx/model/rates.h"

#include <complex.h>

size_t exponential_working_bytes(size_t states)
{
    return 2 * states * states * WIDE_MATRIX_ENTRY_BYTES + 3 * states * sizeof(wide);
}

/* speed x rate x length */
static wide mean_of(const exponential *job)
{
    const wide distance = wide_product(wide_of(job->rate), wide_of(job->length));
    return wide_product(wide_of(job->source->view.speed), distance);
}

/* ---- From the eigen system, in doubles, with a common factor taken out ---- */

/* (exp(value x) - 1) / x */
static double complex growth_over(double complex value, double x)
{
    if (x < 0x1p-60)
        return value;
    const double a = creal(value) * x, b = cimag(value) * x, half_sine = sin(b / 2);
    return (expm1(a) * cos(b) - 2 * half_sine * half_sine + exp(a) * sin(b) * I) / x;
}

/* Writes the factor between V and W, and returns what was taken out of it. */
static wide fill_middle(const exponential *job, bool is_short, double *real, double *imaginary)
{
    const generator *source = job->source;
    const double speed = source->view.speed, distance = job->rate * job->length;
    double top = source->settled_real[0];
    for (size_t k = 1; k < source->states; k++)
        top = fmax(top, source->settled_real[k]);

    for (size_t k = 0; k < source->states; k++) {
        const double complex value = source->settled_real[k] + source->imaginary[k] * I;
        const double complex share = speed > 0 ? value / speed : 0;
        double complex middle = is_short ? growth_over(share, wide_to_double(mean_of(job)))
                                         : cexp((value - top) * distance);
        for (int32_t order = 0; order < job->order; order++)
            middle *= share;
        real[k] = creal(middle);
        imaginary[k] = cimag(middle);
    }

    /* Such growth comes of a broken decomposition, and must not be clamped to probabilities of 0.
     */
    if (top * distance > DBL_MAX_EXP * M_LN2)
        return wide_of(NAN);
    wide factor = is_short ? mean_of(job) : wide_exp(top * distance);
    for (int32_t order = 0; order < job->order; order++)
        factor = wide_product(factor, wide_product(wide_of(speed), wide_of(job->rate)));
    return factor;
}

static void build_from_eigens(const exponential *job, double *space, wide_matrix out)
{
    const generator *source = job->source;
    const size_t states = source->states, square = states * states;
    double *product = space, *scratch = product + square;
    double *real = scratch + square, *imaginary = real + states;

    const bool is_short =
        job->order == 0 && source->view.inverts && wide_to_double(mean_of(job)) <= 1;
    const wide factor = fill_middle(job, is_short, real, imaginary);
    multiply_out(source, real, imaginary, scratch, product);
    for (size_t at = 0; at < square; at++) {
        const wide start = wide_of(is_short && at % (states + 1) == 0);
        const wide entry = wide_sum(start, wide_product(factor, wide_of(product[at])));
        out.entries[at] = job->order == 0 && entry.value < 0 ? wide_of(0) : entry;
    }
}

/* ---- By a series with no negative term ---- */

typedef struct series_space {
    wide_matrix factor, copy;
    wide *term, *next;
    double *scratch;
} series_space;

/* Once a term is negligible in every entry, all later ones are. */
static void sum_row(const series_space *space, wide mean, size_t row, wide *sum)
{
    const size_t states = space->factor.size;
    for (size_t j = 0; j < states; j++)
        space->term[j] = sum[j] = wide_of(j == row);
    bool counts = true;
    for (size_t k = 1; counts; k++) {
        const wide weight = wide_quotient(mean, wide_of((double)k));
        wide_apply(space->factor, true, space->term, space->scratch, space->next);
        counts = false;
        for (size_t j = 0; j < states; j++) {
            space->term[j] = wide_product(space->next[j], weight);
            sum[j] = wide_sum(sum[j], space->term[j]);
            counts |= wide_to_double(wide_quotient(space->term[j], sum[j])) > 0x1p-56;
        }
    }
    const wide none_yet = wide_exp(-wide_to_double(mean));
    for (size_t j = 0; j < states; j++)
        sum[j] = wide_product(sum[j], none_yet);
}

static void restore_row_sums(const uint8_t *conserving, wide_matrix matrix)
{
    for (size_t i = 0; i < matrix.size; i++) {
        wide *row = matrix.entries + i * matrix.size, sum = {0};
        for (size_t j = 0; j < matrix.size; j++)
            sum = wide_sum(sum, row[j]);
        for (size_t j = 0; conserving[i] && j < matrix.size; j++)
            row[j] = wide_quotient(row[j], sum);
    }
}

static void copy_matrix(wide_matrix from, wide_matrix to)
{
    memcpy(to.entries, from.entries, from.size * from.size * sizeof(wide));
    wide_matrix_finish(to);
}

static void build_by_series(const exponential *job, const series_space *space, wide_matrix out)
{
    const hmsx_generator *source = &job->source->view;
    wide mean = mean_of(job);
    const int squarings = mean.value == 0 ? 0 : (int)fmax(0, logb(mean.value) + mean.exponent + 1);
    mean.exponent -= squarings;
    wide_matrix_set(space->factor, source->jumps);
    for (size_t i = 0; i < out.size; i++)
        sum_row(space, mean, i, out.entries + i * out.size);

    for (int done = 0; done < squarings; done++) {
        copy_matrix(out, space->copy);
        wide_multiply(space->copy, space->copy, space->scratch, out);
        restore_row_sums(source->conserving, out);
    }

    for (size_t at = 0; job->order > 0 && at < out.size * out.size; at++)
        space->factor.entries[at] = wide_product(wide_of(job->rate), wide_of(source->rates[at]));
    for (int32_t order = 0; order < job->order; order++) {
        copy_matrix(out, space->copy);
        wide_multiply(space->factor, space->copy, space->scratch, out);
    }
}

void wide_exponential(const exponential *job, void *working_space, wide_matrix out)
{
    if (!job->source->view.jumps) {
        build_from_eigens(job, working_space, out);
        return;
    }
    const size_t states = out.size;
    wide *rows = wide_matrix_at(working_space, states, 2).entries;
    const series_space space = {wide_matrix_at(working_space, states, 0),
                                wide_matrix_at(working_space, states, 1), rows, rows + states,
                                (double *)(rows + 2 * states)};
    build_by_series(job, &space, out);
}
