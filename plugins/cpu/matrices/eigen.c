#include "eigen.h"

#include "common/magnitude.h"

#include <math.h>
#include <string.h>

static size_t cube_entries(const struct geometry *geometry)
{
    const size_t states = geometry->states;
    return states <= MAX_CUBE_STATES ? SITE_PADDING + (states + 1) * column_entries(geometry) : 0;
}

static void fill_cube(const struct engine *engine, const hmsx_eigen_system *eigen,
                      struct prepared_eigen *prepared)
{
    const size_t states = engine->geometry.states, stride = engine->geometry.wide_stride;
    double *eigenvalues = (double *)(prepared + 1), *slices = eigenvalues + SITE_PADDING;
    prepared->cube = (struct cube){slices, eigenvalues, prepared->fastest};
    for (size_t i = 0; i < states; i++) {
        eigenvalues[i] = eigen->real[i];
        for (size_t j = 0; j < states; j++) {
            const struct diagonal_place place = place_on_diagonals(i, j);
            double *entry = slices + (engine->has_diagonals ? place.diagonal * stride + place.lane
                                                            : j * stride + i);
            for (size_t m = 0; m < states; m++, entry += states * stride)
                *entry = eigen->vectors[i * states + m] * eigen->inverse[m * states + j];
            *entry = prepared->start[j * stride + i];
        }
    }
}

/* out = addend + the columns of V W, from arrays laid out as those of a prepared_eigen. */
static void multiply_transposes(const struct engine *engine, const double *inverse,
                                const double *vectors, const double *addend, bool clamp,
                                double *out)
{
    const struct geometry *geometry = &engine->geometry;
    engine->multiply(&(struct matrix_product){.a = inverse,
                                              .b = vectors,
                                              .out = out,
                                              .rows = geometry->states,
                                              .depth = geometry->states,
                                              .width = geometry->wide_stride,
                                              .a_row = padded_states(geometry),
                                              .a_depth = 1,
                                              .b_stride = geometry->wide_stride,
                                              .out_stride = geometry->wide_stride,
                                              .addend = addend,
                                              .clamp = clamp});
}

static void fill_start(const struct engine *engine, const struct prepared_eigen *prepared,
                       bool inverts)
{
    const struct geometry *geometry = &engine->geometry;
    if (inverts)
        fill_identity(geometry, prepared->start);
    else
        multiply_transposes(engine, prepared->inverse, prepared->vectors, NULL, false,
                            prepared->start);
}

static double bound_on_eigenvalues(const hmsx_eigen_system *eigen, size_t states)
{
    double bound = 0;
    for (size_t k = 0; k < states; k++) {
        const double size =
            fabs(eigen->real[k]) + (eigen->imaginary ? fabs(eigen->imaginary[k]) : 0);
        bound = size > bound ? size : bound;
    }
    return bound;
}

static void fill_transposes(const struct geometry *geometry, const hmsx_eigen_system *eigen,
                            const struct prepared_eigen *prepared)
{
    const size_t states = geometry->states, padded = padded_states(geometry);
    bool closes_pair = false;
    for (size_t k = 0; k < states; k++) {
        const bool opens_pair = !closes_pair && eigen->imaginary && eigen->imaginary[k] != 0;
        const size_t partner = k + opens_pair - closes_pair;
        for (size_t s = 0; s < states; s++) {
            prepared->vectors[k * geometry->wide_stride + s] = eigen->vectors[s * states + k];
            prepared->inverse[s * padded + k] = eigen->inverse[k * states + s];
            prepared->exchanged[s * padded + k] = eigen->inverse[partner * states + s];
        }
        prepared->partners[k] = (int32_t)partner;
        closes_pair = opens_pair;
    }
}

static void fill_plain_factors(const struct geometry *geometry, const hmsx_eigen_system *eigen,
                               const struct prepared_eigen *prepared)
{
    const size_t states = geometry->states, bytes = states * sizeof(double);
    for (size_t i = 0; i < states; i++) {
        memcpy(prepared->plain_vectors + i * padded_states(geometry), eigen->vectors + i * states,
               bytes);
        memcpy(prepared->plain_inverse + i * geometry->wide_stride, eigen->inverse + i * states,
               bytes);
    }
}

static struct prepared_eigen *create(const struct geometry *geometry, bool for_factors,
                                     struct account *account)
{
    const size_t square = geometry->states * padded_states(geometry);
    const size_t wide_square = round_up(geometry->states * geometry->wide_stride, SITE_PADDING);
    const size_t cube = round_up(cube_entries(geometry), SITE_PADDING);
    const size_t entries = cube + (for_factors ? 3 : 2) * (square + wide_square);
    struct prepared_eigen *prepared = account_allocate_zeroed(
        account, sizeof *prepared + entries * sizeof(double) + geometry->states * sizeof(int32_t));
    if (!prepared)
        return NULL;
    prepared->references = 1;
    double *arrays = (double *)(prepared + 1);
    prepared->inverse = arrays + cube;
    prepared->exchanged = prepared->inverse + square;
    prepared->vectors = prepared->exchanged + square;
    prepared->start = prepared->vectors + wide_square;
    prepared->partners = (int32_t *)(arrays + entries);
    if (for_factors) {
        prepared->plain_vectors = prepared->start + wide_square;
        prepared->plain_inverse = prepared->plain_vectors + square;
    }
    return prepared;
}

void eigen_release(struct account *account, struct prepared_eigen *prepared)
{
    if (!prepared || --prepared->references > 0)
        return;
    account_free(account, prepared->powers.values);
    account_free(account, prepared);
}

bool eigen_prepare(struct prepared_eigen **slot, const hmsx_eigen_system *eigen,
                   const hmsx_generator *generator, const struct engine *engine, bool for_factors,
                   struct account *account)
{
    const struct geometry *geometry = &engine->geometry;
    if (!*slot || (*slot)->references > 1) {
        eigen_release(account, *slot);
        if (!(*slot = create(geometry, for_factors, account)))
            return false;
    }
    struct prepared_eigen *prepared = *slot;
    if (eigen->vectors) {
        fill_transposes(geometry, eigen, prepared);
        fill_start(engine, prepared, generator->inverts);
        if (for_factors)
            fill_plain_factors(geometry, eigen, prepared);
        prepared->fastest = bound_on_eigenvalues(eigen, geometry->states);
        prepared->decays = rate_of_decay(eigen->real, geometry->states) > 0;
    } else {
        prepared->fastest = generator->speed;
        prepared->decays = memchr(generator->conserving, 0, geometry->states) != NULL;
    }
    prepared->is_complex = eigen->imaginary != NULL;
    prepared->is_connected = prepared->stays_factored = false;
    prepared->has_jumps = generator->jumps != NULL;
    prepared->has_cube = eigen->vectors && engine->rows->build_from_cube &&
                         geometry->states <= MAX_CUBE_STATES &&
                         geometry->categories <= CUBE_BATCH && !prepared->is_complex &&
                         !prepared->has_jumps && !prepared->decays;
    if (prepared->has_cube)
        fill_cube(engine, eigen, prepared);
    prepared->powers.count = 0;
    prepared->version = eigen->version;
    return true;
}

void eigen_multiply_out(const struct prepared_eigen *prepared, struct middle_factor middle,
                        bool clamp, const struct engine *engine, double *scratch, double *columns)
{
    engine->sites->scale_columns(
        prepared->inverse, middle.real, prepared->is_complex ? prepared->exchanged : NULL,
        middle.imaginary, engine->geometry.states, padded_states(&engine->geometry), scratch);
    multiply_transposes(engine, scratch, prepared->vectors,
                        middle.from_start ? prepared->start : NULL, clamp, columns);
}
