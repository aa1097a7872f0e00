#include "partials.h"

#include <sched.h>
#include <string.h>

static bool ensure_exponents(struct segment *segment, struct rows *rows)
{
    if (rows->exponents)
        return true;
    if (!rows_add_exponents(segment, rows))
        return false;
    const size_t count = rows->classes->class_count * segment->engine->geometry.categories;
    memset(rows->exponents, 0, count * sizeof *rows->exponents);
    return true;
}

/* What rows go through: one matrix, or a table of them. */
struct passage {
    const void *matrix;
    const int32_t *states; /* Of a tip's items, or NULL. */
    const struct factor *table;
};

static size_t propagate_chunk(const struct engine *engine, const struct product *product,
                              struct passage passage, const struct chunk *chunk)
{
    const struct row_kernels *kernels = engine->rows;
    if (passage.table)
        return kernels->propagate_by_table(&engine->geometry, product, passage.table, chunk);
    if (passage.states && kernels->select_columns)
        return kernels->select_columns(&engine->geometry, passage.states, passage.matrix, chunk);
    return kernels->propagate(&engine->geometry, product, passage.matrix, chunk);
}

struct propagation {
    const struct visit *visit;
    const struct product *product;
    struct passage passage;
    struct rows *out;
    bool is_scaled;
    size_t helping; /* Rows. */
    atomic_flag is_adding_exponents;
    atomic_bool failed;
};

/* The only use of the segment's pool while others help. */
static bool share_exponents(struct propagation *job)
{
    while (atomic_flag_test_and_set(&job->is_adding_exponents))
        sched_yield();
    const bool done = ensure_exponents(job->visit->segment, job->out);
    atomic_flag_clear(&job->is_adding_exponents);
    return done;
}

static inline bool propagate_range(struct propagation *job, const struct workspace *workspace,
                                   size_t first, size_t end)
{
    const struct engine *engine = workspace->engine;
    const struct geometry *geometry = &engine->geometry;
    struct rows *out = job->out;
    const size_t most = chunk_rows(engine);
    struct chunk chunk = {.first = first,
                          .pieces = workspace->pieces,
                          .packed = workspace->packed_rows,
                          .lines = workspace->lines};
    for (; chunk.first < end; chunk.first += chunk.count) {
        const size_t first_exponent = chunk.first * geometry->categories;
        chunk.count = smaller(most, end - chunk.first);
        chunk.following = smaller(most, end - chunk.first - chunk.count);
        chunk.out = (char *)rows_values(out) + chunk.first * engine->row_bytes;
        chunk.exponents = job->is_scaled ? out->exponents + first_exponent : NULL;
        const size_t unsafe = propagate_chunk(engine, job->product, job->passage, &chunk);
        if (unsafe == 0)
            continue;
        if (!job->is_scaled && !share_exponents(job))
            return false;
        engine->rows->rescale(geometry, chunk.out, out->exponents + first_exponent, chunk.pieces,
                              unsafe);
    }
    return true;
}

static void propagate_helping(void *context, size_t index, int seat)
{
    struct propagation *job = context;
    const size_t end = smaller((index + 1) * job->helping, job->out->classes->class_count);
    if (!propagate_range(job, visit_from_seat(job->visit, seat).workspace, index * job->helping,
                         end))
        job->failed = true;
}

static inline bool propagate_chunks(const struct visit *visit, const struct product *product,
                                    struct passage passage, struct rows *out)
{
    const struct engine *engine = visit->segment->engine;
    const size_t total = out->classes->class_count;
    struct propagation job = {.visit = visit,
                              .product = product,
                              .passage = passage,
                              .out = out,
                              .is_scaled = product_is_scaled(product) ||
                                           (passage.table && passage.table->exponents)};
    if (job.is_scaled && !rows_add_exponents(visit->segment, out))
        return false;

    if (visit->crew)
        job.helping = chunk_rows(engine) * helping_of(chunk_rows(engine) * row_work(engine));
    if (!visit->crew || 2 * total <= 3 * job.helping)
        return propagate_range(&job, visit->workspace, 0, total);
    crew_loop(visit->crew, visit->seat, propagate_helping, &job, pieces(total, job.helping));
    return !job.failed;
}

bool propagate(const struct visit *visit, const struct product *product, const int32_t *states,
               const struct matrix *matrix, struct rows *out)
{
    if (matrix->lift == 0)
        return propagate_chunks(visit, product, (struct passage){matrix->values, states, NULL},
                                out);

    const struct engine *engine = visit->segment->engine;
    const struct matrix lifted = matrix_lifted(engine, matrix, visit->workspace);
    if (!propagate_chunks(visit, product, (struct passage){lifted.values, states, NULL}, out) ||
        !ensure_exponents(visit->segment, out))
        return false;
    for (size_t i = 0; i < out->classes->class_count * engine->geometry.categories; i++)
        out->exponents[i] -= matrix->lift;
    return true;
}

bool propagate_by_table(const struct visit *visit, const struct product *product,
                        const struct factor *table, struct rows *out)
{
    return propagate_chunks(visit, product, (struct passage){.table = table}, out);
}

bool fill_with_frequencies(struct segment *segment, struct rows *rows, root_frequencies given)
{
    const struct engine *engine = segment->engine;
    const size_t category_bytes = engine->geometry.stride * engine->rows->real_bytes;
    for (size_t c = 0; c < engine->geometry.categories; c++) {
        const int32_t exponent = store_category(engine, given.values + c * given.step, 1,
                                                (char *)rows_values(rows) + c * category_bytes);
        if (exponent != 0 && !ensure_exponents(segment, rows))
            return false;
        if (rows->exponents)
            rows->exponents[c] = exponent;
    }
    return true;
}

static bool fill_row(struct segment *segment, struct rows *rows, size_t row, double value)
{
    const struct engine *engine = segment->engine;
    const struct geometry *geometry = &engine->geometry;
    char *to = (char *)rows_values(rows) + row * engine->row_bytes;
    const size_t category_bytes = geometry->stride * engine->rows->real_bytes;
    const int32_t exponent = store_category(engine, &value, 0, to);
    for (size_t c = 1; c < geometry->categories; c++)
        memcpy(to + c * category_bytes, to, category_bytes);

    if (exponent != 0 && !ensure_exponents(segment, rows))
        return false;
    for (size_t c = 0; rows->exponents && c < geometry->categories; c++)
        rows->exponents[row * geometry->categories + c] = exponent;
    return true;
}

struct class_map *join_maps(const struct visit *visit, struct class_map *first,
                            const struct class_map *second, const row_index *rows[2])
{
    struct class_cache *cache = &visit->segment->classes;
    if (!second) {
        rows[0] = cache->distinct.class_of_pattern;
        rows[1] = NULL;
        return classes_retain(cache, first);
    }
    struct class_map *join = classes_join(cache, first, second, visit->workspace->own);
    if (join)
        classes_child_rows(cache, join, first, second, rows);
    return join;
}

/* Takes over `rows`, which have the classes of the factors' join. */
static inline struct rows *fill_with_product(const struct visit *visit, struct rows *rows,
                                             const struct rows *first, const struct rows *second,
                                             const row_index *child_rows[2],
                                             const struct matrix *matrix)
{
    struct segment *segment = visit->segment;
    struct product product;
    product.count = second ? 2 : 1;
    product.factors[0] = (struct factor){rows_values(first), first->exponents, child_rows[0]};
    if (second)
        product.factors[1] = (struct factor){rows_values(second), second->exponents, child_rows[1]};
    if (!propagate(visit, &product, first->states, matrix, rows) ||
        (first->unknown_row >= 0 &&
         !fill_row(segment, rows, (size_t)first->unknown_row, matrix->row_sum))) {
        rows_release(segment, rows);
        return NULL;
    }

    rows_inherit_reach(segment, rows, first->reach + (second ? second->reach : 0));
    return rows;
}

struct rows *propagate_factors(const struct visit *visit, const struct rows *first,
                               const struct rows *second, const struct matrix *matrix)
{
    const row_index *child_rows[2];
    struct rows *rows =
        rows_create(visit->segment,
                    join_maps(visit, first->classes, second ? second->classes : NULL, child_rows));
    return rows ? fill_with_product(visit, rows, first, second, child_rows, matrix) : NULL;
}

struct rows *propagate_over(const struct visit *visit, struct rows *old, const struct rows *first,
                            const struct rows *second, const struct matrix *matrix)
{
    const row_index *child_rows[2] = {visit->segment->classes.distinct.class_of_pattern, NULL};
    if (second)
        classes_child_rows(&visit->segment->classes, old->classes, first->classes, second->classes,
                           child_rows);
    return fill_with_product(visit, old, first, second, child_rows, matrix);
}
