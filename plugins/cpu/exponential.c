/*
 * On a short branch, the terms of V exp(L d) W nearly cancel, and small entries lose their digits.
 * There the matrix is built as V W + V (exp(L d) - 1) W, with V W summed once, and with more
 * digits.
 */
#include "exponential.h"

#include <math.h>

enum { CUBE_ENTRIES = 5 * 16 };

static size_t padded_states(const struct geometry *geometry)
{
    return round_up(geometry->states, SITE_PADDING);
}

static void fill_cube(const struct geometry *geometry, const hmsx_eigen_system *eigen,
                      const struct prepared_eigen *prepared)
{
    double *cube = prepared->cube;
    for (size_t m = 0; m < 4; m++)
        for (size_t k = 0; k < 4; k++)
            for (size_t i = 0; i < 4; i++)
                *cube++ = eigen->vectors[4 * i + m] * eigen->inverse[4 * m + (i ^ k)];
    for (size_t k = 0; k < 4; k++)
        for (size_t i = 0; i < 4; i++)
            *cube++ = prepared->start[(i ^ k) * geometry->wide_stride + i];
}

/* out = addend + the columns of V W, from arrays laid out as prepared_eigen's inverse and vectors.
 */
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

/* Rounds to 20 bits below the largest value, so that any sum of products of such parts is exact. */
static void split(const double *restrict values, size_t count, double *restrict high,
                  double *restrict low)
{
    double top = 0;
    for (size_t i = 0; i < count; i++)
        top = fabs(values[i]) > top ? fabs(values[i]) : top;
    const double shift = top > 0 && top < 0x1p900 ? ldexp(0x1.8p33, ilogb(top)) : 0;
    for (size_t i = 0; i < count; i++) {
        high[i] = (values[i] + shift) - shift;
        low[i] = values[i] - high[i];
    }
}

static void fill_start(const struct engine *engine, const struct prepared_eigen *prepared,
                       const struct workspace *workspace)
{
    const struct geometry *geometry = &engine->geometry;
    double *high_inverse = workspace->columns[0], *high_vectors = workspace->columns[1];
    double *low = workspace->columns[2];
    split(prepared->inverse, geometry->states * padded_states(geometry), high_inverse, low);
    multiply_transposes(engine, low, prepared->vectors, NULL, false, prepared->start);
    split(prepared->vectors, geometry->states * geometry->wide_stride, high_vectors, low);
    multiply_transposes(engine, high_inverse, low, prepared->start, false, prepared->start);
    multiply_transposes(engine, high_inverse, high_vectors, prepared->start, false,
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

static bool is_short(const struct prepared_eigen *prepared, double distance)
{
    return prepared->fastest * distance <= SHORT_DISTANCE;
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
            prepared->partner[s * padded + k] = eigen->inverse[partner * states + s];
        }
        closes_pair = opens_pair;
    }
}

static bool prepare_eigen(struct matrix_store *store, const hmsx_models *models, int32_t slot,
                          const struct workspace *workspace)
{
    struct prepared_eigen *prepared = &store->eigens[slot];
    const hmsx_eigen_system *eigen = &models->eigens[slot];
    if (prepared->version == eigen->version)
        return true;

    const struct geometry *geometry = &store->engine->geometry;
    if (!prepared->memory) {
        const size_t square = geometry->states * padded_states(geometry);
        const size_t wide_square = geometry->states * geometry->wide_stride;
        const size_t entries = CUBE_ENTRIES + 2 * square + 2 * wide_square;
        prepared->memory = account_allocate_zeroed(store->account, entries * sizeof(double));
        if (!prepared->memory)
            return false;
        prepared->cube = prepared->memory;
        prepared->inverse = prepared->cube + CUBE_ENTRIES;
        prepared->partner = prepared->inverse + square;
        prepared->vectors = prepared->partner + square;
        prepared->start = prepared->vectors + wide_square;
    }
    fill_transposes(geometry, eigen, prepared);
    fill_start(store->engine, prepared, workspace);
    prepared->fastest = bound_on_eigenvalues(eigen, geometry->states);
    if (geometry->states == 4)
        fill_cube(geometry, eigen, prepared);
    prepared->version = eigen->version;
    return true;
}

bool exponentials_prepare(struct matrix_store *store, const hmsx_plan *plan,
                          const struct workspace *workspace)
{
    for (size_t i = 0; i < plan->matrix_count; i++) {
        const hmsx_matrix_step *step = &plan->matrices[i];
        const int32_t *slots = step->category_eigens ? step->category_eigens : &step->eigen;
        const size_t slot_count = step->category_eigens ? store->engine->geometry.categories : 1;
        for (size_t s = 0; s < slot_count; s++) {
            if (!prepare_eigen(store, plan->models, slots[s], workspace))
                return false;
        }
        matrix_renew(store, step->matrix, step->order == 0 ? 1 : 0);
    }
    return true;
}

/*
 * Fills diagonals[0] and [1] with the real and imaginary parts of (r x)^order exp(r x t), for each
 * eigenvalue x, less 1 if asked. The second is left alone if all eigenvalues are real.
 */
static void middle_factor(const struct engine *engine, const hmsx_eigen_system *eigen, double rate,
                          const hmsx_matrix_step *step, bool less_one,
                          const struct workspace *workspace)
{
    const size_t states = engine->geometry.states, padded = padded_states(&engine->geometry);
    const double distance = rate * step->length;
    double *real = workspace->diagonals[0], *imaginary = workspace->diagonals[1];
    double *cosines = workspace->diagonals[2];

    for (size_t k = 0; k < padded; k++)
        real[k] = k < states ? eigen->real[k] * distance : 0;
    (less_one ? engine->sites->expm1 : engine->sites->exp)(real, padded);
    if (!eigen->imaginary) {
        for (int32_t order = 0; order < step->order; order++)
            for (size_t k = 0; k < states; k++)
                real[k] *= rate * eigen->real[k];
        return;
    }

    for (size_t k = 0; k < padded; k++)
        imaginary[k] = k < states ? eigen->imaginary[k] * distance : 0;
    engine->sites->sin_cos(imaginary, imaginary, cosines, padded);
    for (size_t k = 0; k < states; k++) {
        double x = real[k] * cosines[k], y = real[k] * imaginary[k];
        if (less_one) {
            x -= imaginary[k] * imaginary[k] / (1 + cosines[k]);
            y += imaginary[k];
        }
        for (int32_t order = 0; order < step->order; order++) {
            const double a = rate * eigen->real[k], b = rate * eigen->imaginary[k];
            const double turned = a * x - b * y;
            y = a * y + b * x;
            x = turned;
        }
        real[k] = x;
        imaginary[k] = y;
    }
}

/* Serves any eigen system, by taking the middle factor into W. */
static void build_by_product(const struct matrix_store *store, const hmsx_models *models,
                             const hmsx_matrix_step *step, const struct workspace *workspace)
{
    const struct engine *engine = store->engine;
    const struct geometry *geometry = &engine->geometry;
    for (size_t c = 0; c < geometry->categories; c++) {
        const int32_t slot = step->category_eigens ? step->category_eigens[c] : step->eigen;
        const hmsx_eigen_system *eigen = &models->eigens[slot];
        const struct prepared_eigen *prepared = &store->eigens[slot];
        const double rate = models->category_rates[step->rates].values[c];
        const bool from_start = step->order == 0 && is_short(prepared, rate * step->length);
        middle_factor(engine, eigen, rate, step, from_start, workspace);
        engine->sites->scale_columns(prepared->inverse, workspace->diagonals[0],
                                     eigen->imaginary ? prepared->partner : NULL,
                                     workspace->diagonals[1], geometry->states,
                                     padded_states(geometry), workspace->columns[0]);

        /* The general kernels hold a matrix of doubles as its columns. */
        double *matrix = store->matrices[step->matrix].values;
        const bool in_place = engine->rows == engine->wide_rows && !engine->rows->build_from_cube;
        double *columns =
            in_place ? matrix + c * geometry->states * geometry->stride : workspace->columns[1];
        multiply_transposes(engine, workspace->columns[0], prepared->vectors,
                            from_start ? prepared->start : NULL, step->order == 0, columns);
        if (!in_place)
            engine->rows->store_columns(geometry, columns, c, matrix);
    }
}

static bool suits_cube(const struct matrix_store *store, const hmsx_models *models,
                       const hmsx_matrix_step *step)
{
    return store->engine->rows->build_from_cube && step->order == 0 && !step->category_eigens &&
           !models->eigens[step->eigen].imaginary;
}

/* Builds the leading steps that suit the cube, with one call of exp. Returns how many. */
static size_t build_from_cubes(const struct matrix_store *store, const hmsx_models *models,
                               const hmsx_matrix_step *steps, size_t count,
                               const struct workspace *workspace)
{
    const struct engine *engine = store->engine;
    const size_t categories = engine->geometry.categories;
    double *restrict diagonals = workspace->diagonals[0];
    double *restrict less_one = workspace->diagonals[1], *restrict starts = workspace->diagonals[2];
    size_t taken = 0, used = 0, short_count = 0;
    for (; taken < count && used < DIAGONAL_BATCH && suits_cube(store, models, &steps[taken]);
         taken++) {
        const double *restrict values = models->eigens[steps[taken].eigen].real;
        const double *rates = models->category_rates[steps[taken].rates].values;
        for (size_t c = 0; c < categories; c++, used += 4) {
            const double distance = rates[c] * steps[taken].length;
            const bool from_start = is_short(&store->eigens[steps[taken].eigen], distance);
            starts[used / 4] = from_start;
            short_count += from_start;
            for (size_t m = 0; m < 4; m++) {
                diagonals[used + m] = from_start ? -INFINITY : values[m] * distance;
                less_one[used + m] = from_start ? values[m] * distance : 0;
            }
        }
    }
    const bool all_short = 4 * short_count == used;
    for (; used % SITE_PADDING; used++)
        diagonals[used] = less_one[used] = 0;
    engine->sites->expm1(less_one, used);
    if (!all_short) {
        engine->sites->exp(diagonals, used);
        for (size_t i = 0; i < used; i++)
            less_one[i] += diagonals[i]; /* One of the two is 0. */
    }

    for (size_t i = 0; i < taken; i++)
        engine->rows->build_from_cube(&engine->geometry, store->eigens[steps[i].eigen].cube,
                                      less_one + 4 * categories * i, starts + categories * i,
                                      store->matrices[steps[i].matrix].values);
    return taken;
}

void exponentials_build(const struct matrix_store *store, const hmsx_models *models,
                        const hmsx_matrix_step *steps, size_t count,
                        const struct workspace *workspace)
{
    for (size_t i = 0; i < count;) {
        if (suits_cube(store, models, &steps[i]))
            i += build_from_cubes(store, models, steps + i, count - i, workspace);
        else
            build_by_product(store, models, &steps[i++], workspace);
    }
}
