#include "segment.h"

void *segment_take(struct segment *segment, size_t bytes)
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

static void start_rows(struct rows *rows, struct class_map *classes)
{
    *rows = (struct rows){
        .classes = classes, .references = 1, .unknown_row = -1, .reach = EXPONENT_STEP};
}

struct rows *rows_create(struct segment *segment, struct class_map *classes)
{
    if (!classes)
        return NULL;
    struct rows *rows = segment_take(segment, value_bytes(segment, classes));
    if (!rows) {
        classes_release(&segment->classes, classes);
        return NULL;
    }
    start_rows(rows, classes);
    return rows;
}

bool rows_add_exponents(struct segment *segment, struct rows *rows)
{
    rows->exponents = segment_take(segment, exponent_bytes(segment, rows));
    return rows->exponents != NULL;
}

bool rows_add_states(struct segment *segment, struct rows *rows)
{
    rows->states = segment_take(segment, state_bytes(rows));
    return rows->states != NULL;
}

void rows_measure_reach(const struct segment *segment, struct rows *rows)
{
    const size_t count = rows->exponents ? rows->classes->class_count : 0;
    rows->reach = limit_exponents(segment->engine, rows_values(rows), rows->exponents, count);
}

static inline void drop_attachments(struct segment *segment, struct rows *rows)
{
    if (rows->link) {
        *rows->link = rows->next;
        if (rows->next)
            rows->next->link = rows->link;
    }
    if (rows->exponents)
        pool_give(&segment->pool, rows->exponents, exponent_bytes(segment, rows));
    if (rows->states)
        pool_give(&segment->pool, rows->states, state_bytes(rows));
}

void rows_reset(struct segment *segment, struct rows *rows)
{
    drop_attachments(segment, rows);
    start_rows(rows, rows->classes);
}

void rows_release(struct segment *segment, struct rows *rows)
{
    if (!rows || --rows->references > 0)
        return;
    drop_attachments(segment, rows);
    struct class_map *classes = rows->classes;
    pool_give(&segment->pool, rows, value_bytes(segment, classes));
    classes_release(&segment->classes, classes);
}
