#include "segment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool segment_init(struct segment *segment, struct account *account, const hmsx_shape *shape)
{
    segment->pool.account = account;
    segment->buffers =
        account_allocate_zeroed(account, (size_t)shape->buffer_count * sizeof(struct buffer));
    if (!segment->buffers)
        return false;
    segment->buffer_count = (size_t)shape->buffer_count;
    return class_cache_init(&segment->classes, &segment->pool, segment->pattern_count,
                            (size_t)shape->tip_count, row_work(segment->engine));
}

void segment_free(struct segment *segment)
{
    for (size_t b = 0; b < segment->buffer_count; b++) {
        if (buffer_is_set(&segment->buffers[b]))
            buffer_assign(segment, &segment->buffers[b], NULL, NULL);
    }
    class_cache_free(&segment->classes);
    pool_free(&segment->pool);
    account_free(segment->pool.account, segment->buffers);
}

/* Cached class maps give way before the work does. */
static void *take(struct segment *segment, size_t bytes)
{
    void *block = pool_take(&segment->pool, bytes);
    if (block)
        return block;
    class_cache_evict(&segment->classes);
    return pool_take(&segment->pool, bytes);
}

static size_t value_bytes(const struct segment *segment, const struct class_map *classes)
{
    return sizeof(struct rows) + classes->class_count * segment->engine->row_bytes;
}

static size_t state_bytes(const struct rows *rows)
{
    return rows->classes->class_count * sizeof(int32_t);
}

static size_t exponent_bytes(const struct segment *segment, const struct rows *rows)
{
    return state_bytes(rows) * segment->engine->geometry.categories;
}

struct rows *rows_create(struct segment *segment, struct class_map *classes)
{
    if (!classes)
        return NULL;
    struct rows *rows = take(segment, value_bytes(segment, classes));
    if (!rows) {
        classes_release(&segment->classes, classes);
        return NULL;
    }
    *rows = (struct rows){
        .classes = classes, .references = 1, .unknown_row = -1, .reach = EXPONENT_STEP};
    return rows;
}

bool rows_add_exponents(struct segment *segment, struct rows *rows)
{
    rows->exponents = take(segment, exponent_bytes(segment, rows));
    return rows->exponents != NULL;
}

bool rows_add_states(struct segment *segment, struct rows *rows)
{
    rows->states = take(segment, state_bytes(rows));
    return rows->states != NULL;
}

void rows_measure_reach(const struct segment *segment, struct rows *rows)
{
    const struct engine *engine = segment->engine;
    const struct geometry *geometry = &engine->geometry;
    const size_t count = rows->exponents ? rows->classes->class_count * geometry->categories : 0;
    rows->reach = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t magnitude = abs(rows->exponents[i]);
        if (magnitude <= MAX_EXPONENT) {
            rows->reach = magnitude > rows->reach ? magnitude : rows->reach;
            continue;
        }
        rows->exponents[i] = 0;
        for (size_t at = i * geometry->stride; at < i * geometry->stride + geometry->states; at++) {
            if (read_real(engine, rows_values(rows), at) != 0)
                write_real(engine, rows_values(rows), at, NAN);
        }
    }
}

void rows_release(struct segment *segment, struct rows *rows)
{
    if (!rows || --rows->references > 0)
        return;
    if (rows->link) {
        *rows->link = rows->next;
        if (rows->next)
            rows->next->link = rows->link;
    }
    if (rows->exponents)
        pool_give(&segment->pool, rows->exponents, exponent_bytes(segment, rows));
    if (rows->states)
        pool_give(&segment->pool, rows->states, state_bytes(rows));
    struct class_map *classes = rows->classes;
    pool_give(&segment->pool, rows, value_bytes(segment, classes));
    classes_release(&segment->classes, classes);
}

struct deferred *deferred_create(struct segment *segment)
{
    struct deferred *deferred = take(segment, sizeof *deferred + segment->engine->matrix_bytes);
    if (deferred)
        *deferred = (struct deferred){.references = 1};
    return deferred;
}

static void drop_rows(struct segment *segment, struct deferred *deferred)
{
    rows_release(segment, deferred->parent_factors[0]);
    rows_release(segment, deferred->parent_factors[1]);
    rows_release(segment, deferred->sibling);
    deferred->parent_factors[0] = deferred->parent_factors[1] = deferred->sibling = NULL;
}

static void deferred_release(struct segment *segment, struct deferred *deferred)
{
    while (deferred && --deferred->references == 0) {
        struct deferred *parent = deferred->parent;
        drop_rows(segment, deferred);
        rows_release(segment, deferred->value);
        pool_give(&segment->pool, deferred, sizeof *deferred + segment->engine->matrix_bytes);
        deferred = parent;
    }
}

void deferred_drop_inputs(struct segment *segment, struct deferred *deferred)
{
    drop_rows(segment, deferred);
    deferred_release(segment, deferred->parent);
    deferred->parent = NULL;
}

void buffer_assign(struct segment *segment, struct buffer *buffer, struct rows *first,
                   struct rows *second)
{
    for (struct rows *product = buffer->products; product; product = product->next)
        product->link = NULL;
    rows_release(segment, buffer->factors[0]);
    rows_release(segment, buffer->factors[1]);
    deferred_release(segment, buffer->deferred);
    *buffer = (struct buffer){.factors = {first, second}};
}

int32_t store_category(const struct engine *engine, const double *values, size_t step, void *to)
{
    const size_t states = engine->geometry.states;
    double top = 0;
    for (size_t s = 0; s < (step ? states : 1); s++)
        top = fabs(values[s * step]) > top ? fabs(values[s * step]) : top;
    int exponent = 0;
    if (top < 0x1p-8 || top > 1)
        frexp(top, &exponent);

    for (size_t s = 0; s < states; s++)
        write_real(engine, to, s, exponent ? ldexp(values[s * step], -exponent) : values[s * step]);
    for (size_t s = states; s < engine->geometry.stride; s++)
        write_real(engine, to, s, 0);
    return exponent;
}
