#include "rates.h"

#include "common/magnitude.h"
#include "libhmsx/process/numbers.h"
#include "product.h"

#include <float.h>
#include <string.h>

#define ROUNDOFF (DBL_EPSILON / 2)

/* Clients' solvers reach 2e-9. An error past this is no rounding: the system means something else.
 */
#define MOST_ERROR 0x1p-20

/*
 * The noise of q[i][j] is some roundoffs of the fastest eigenvalue, times the norms of V's row i
 * and W's column j.
 */
typedef struct noise_scales {
    double *rows, *columns;
    double fastest;
} noise_scales;

size_t rates_working_bytes(size_t states)
{
    return 5 * states * sizeof(double);
}

static inline double scale_at(const noise_scales *scales, size_t i, size_t j)
{
    return scales->fastest * scales->rows[i] * scales->columns[j];
}

/*
 * The norms depend on how the solver scaled its vectors, which Q does not. They are taken as given,
 * which suits a solver for symmetric matrices, and with unit vectors. The better balanced count.
 */
static noise_scales measure_scales(const generator *self, double fastest, double *space)
{
    const size_t states = self->states;
    double *rows = space, *columns = rows + states;
    double *unit_rows = columns + states, *unit_columns = unit_rows + states;
    double *squared_lengths = unit_columns + states;
    for (size_t k = 0; k < 5 * states; k++)
        space[k] = 0;

    for (size_t i = 0; i < states; i++)
        for (size_t k = 0; k < states; k++)
            squared_lengths[k] += self->vectors[i * states + k] * self->vectors[i * states + k];
    for (size_t k = 0; k < states; k++) {
        const double shrink = 1 / squared_lengths[k];
        for (size_t s = 0; s < states; s++) {
            const double v = self->vectors[s * states + k], w = self->inverse[k * states + s];
            rows[s] += v * v;
            unit_rows[s] += v * v * shrink;
            columns[s] += w * w;
            unit_columns[s] += w * w * squared_lengths[k];
        }
    }
    double *chosen =
        dot_product(rows, columns, states) <= dot_product(unit_rows, unit_columns, states)
            ? rows
            : unit_rows;
    for (size_t k = 0; k < 2 * states; k++)
        chosen[k] = sqrt(chosen[k]);
    return (noise_scales){chosen, chosen + states, fastest};
}

/* Irregular, so that no error of V W is likely to cancel against it. */
static double probe_at(size_t index)
{
    return 1 + (double)(uint32_t)((index + 1) * (index + 7) * 2654435761u) * 0x1p-32;
}

/* Takes one vector through W and V, which costs far less than their product. */
static bool inverts(const generator *self, double *space)
{
    const size_t states = self->states;
    double *probe = space, *image = space + states;
    for (size_t j = 0; j < states; j++)
        probe[j] = probe_at(j);
    for (size_t k = 0; k < states; k++)
        image[k] = dot_product(self->inverse + k * states, probe, states);

    for (size_t i = 0; i < states; i++) {
        const double error =
            fabs(dot_product(self->vectors + i * states, image, states) - probe[i]);
        if (error <= MOST_ERROR)
            continue;

        /* Nearly parallel vectors make large terms, whose rounding is no fault of the system. */
        double size = 0;
        for (size_t k = 0; k < states; k++)
            size += fabs(self->vectors[i * states + k]) *
                    largest_magnitude(self->inverse + k * states, states);
        if (!(error <= 0x1p-7 && error <= 64 * (double)states * ROUNDOFF * size))
            return false;
    }
    return true;
}

void multiply_out(const generator *self, const double *real, const double *imaginary,
                  double *weighed, double *out)
{
    const size_t states = self->states;
    for (size_t k = 0, partner = 0; k < states; k++) {
        const bool closes_pair = k > 0 && partner == k;
        partner = closes_pair ? k - 1 : k + (self->imaginary[k] != 0);
        for (size_t j = 0; j < states; j++)
            weighed[k * states + j] = real[k] * self->inverse[k * states + j] +
                                      imaginary[k] * self->inverse[partner * states + j];
    }
    multiply_squares(self->vectors, weighed, states, out);
}

/* The most negative rate, over its scale: a sample of the solver's real noise. */
static double deepest_negative(const generator *self, const noise_scales *scales)
{
    const size_t states = self->states;
    double deepest = 0;
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            const double rate = self->rates[i * states + j];
            if (rate < -deepest * scale_at(scales, i, j) && i != j)
                deepest = -rate / scale_at(scales, i, j);
        }
    }
    return deepest;
}

/* Rates within the noise are zeros only if a clear gap parts them from all others. */
static bool has_clear_zeros(const generator *self, const noise_scales *scales, double noise)
{
    const double gap = 1000;
    const size_t states = self->states;
    bool any_noise = false;
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            const double rate = self->rates[i * states + j], level = noise * scale_at(scales, i, j);
            if (rate > gap * level || i == j)
                continue;
            if (rate > level)
                return false;
            any_noise = true;
        }
    }
    return any_noise;
}

/* Takes the noise out of one row, and adds the row to what was found. */
static void clean_row(generator *self, const noise_scales *scales, double noise, size_t i,
                      recovery *found)
{
    const size_t states = self->states;
    double *row = self->rates + i * states;
    double sum = 0, sum_of_scales = 0, leaving = 0, least = found->least_rate;
    for (size_t j = 0; j < states; j++) {
        const double scale = scale_at(scales, i, j);
        sum += row[j];
        sum_of_scales += scale;
        if (j == i)
            continue;
        if (row[j] <= (found->has_zeros ? noise * scale : 0))
            row[j] = 0;
        leaving += row[j];
        const double counted = row[j] > 0 ? row[j] : found->has_zeros ? least : ROUNDOFF * scale;
        least = counted < least ? counted : least;
    }
    found->least_rate = least;

    self->conserving[i] = fabs(sum) <= 4 * noise * sum_of_scales;
    if (self->conserving[i])
        row[i] = -leaving;
    const double surplus = row[i] + leaving;
    found->loss = -surplus > found->loss ? -surplus : found->loss;
    found->gain = surplus > found->gain ? surplus : found->gain;
    found->speed = larger_magnitude(larger_magnitude(found->speed, row[i]), leaving);
}

recovery recover_rates(generator *self, void *working_space)
{
    const size_t states = self->states;
    recovery found = {.inverts = inverts(self, working_space), .least_rate = DBL_MAX};
    for (size_t k = 0; k < states; k++)
        found.fastest =
            larger_magnitude(found.fastest, fabs(self->real[k]) + fabs(self->imaginary[k]));
    if (!found.inverts)
        return found;

    multiply_out(self, self->real, self->imaginary, self->jumps, self->rates);
    const noise_scales scales = measure_scales(self, found.fastest, working_space);
    const double deepest = deepest_negative(self, &scales);
    if (!(deepest <= MOST_ERROR))
        return found;

    const double noise = larger_magnitude(16 * deepest, (double)(2 * states + 8) * ROUNDOFF);
    found.has_zeros = has_clear_zeros(self, &scales, noise);
    for (size_t i = 0; i < states; i++)
        clean_row(self, &scales, noise, i, &found);
    found.has_rates = all_finite(self->rates, states * states) && isfinite(found.speed);
    return found;
}

/* ---- A Q that is given ---- */

static void adopt_row(generator *self, size_t i, double most_negative, recovery *found)
{
    const size_t states = self->states;
    double *row =
        memcpy(self->rates + i * states, self->vectors + i * states, states * sizeof *row);
    double leaving = 0, size = 0;
    for (size_t j = 0; j < states; j++) {
        if (j == i)
            continue;
        leaving += row[j];
        size += fabs(row[j]);
        found->has_rates &= row[j] >= most_negative;
        found->least_rate = lesser_unless_zero(found->least_rate, fabs(row[j]));
    }

    self->conserving[i] = fabs(row[i] + leaving) <= (double)(2 * states + 8) * ROUNDOFF * size;
    if (self->conserving[i])
        row[i] = -leaving;
    found->loss = fmax(found->loss, -(row[i] + leaving));
    found->gain = fmax(found->gain, row[i] + size);
    found->speed = larger_magnitude(larger_magnitude(found->speed, row[i]), size);
}

recovery adopt_rates(generator *self)
{
    const size_t states = self->states;
    const double most_negative = -1e-4 * largest_magnitude(self->vectors, states * states);
    recovery found = {.has_rates = true, .least_rate = DBL_MAX};
    for (size_t i = 0; i < states; i++)
        adopt_row(self, i, most_negative, &found);
    found.has_rates &= isfinite(found.speed + found.gain + found.loss);
    found.speed = found.speed > 0 ? found.speed : 1; /* Then each jump goes nowhere. */
    return found;
}
