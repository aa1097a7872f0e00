#include "buffers.h"

#include "plugins/cpu/matrices/mixing.h"
#include "plugins/cpu/repeats/layout/image.h"
#include "plugins/cpu/repeats/rows/resolve.h"
#include "plugins/cpu/team/task_mode.h"

#include <stdlib.h>
#include <string.h>

static bool make_shares(struct image *image, const struct segment_list *segments, int32_t buffer,
                        struct given_rows given, struct rows **shares)
{
    const struct pattern_order *order = &image->store->order;
    for (size_t i = 0; i < segments->count; i++) {
        struct segment *segment = &segments->items[i];
        if (i == segments->first_of[segment->partition])
            image_of_data(image, &order->partitions[segment->partition], given);
        if (!(shares[i] = rows_of_image(image, segment, order->pattern_at, buffer)))
            return false;
    }
    return true;
}

/* Replaces a buffer in all of the segments, or, if memory runs out, in none. */
static bool replace_buffer(struct store *store, const struct segment_list *segments, int32_t buffer,
                           struct given_rows given)
{
    struct image image;
    struct rows **shares =
        account_allocate_zeroed(store->account, segments->count * sizeof(void *));
    const bool done = image_init(&image, store, given.form != HMSX_BUFFER_STATES) && shares &&
                      make_shares(&image, segments, buffer, given, shares);
    for (size_t i = 0; shares && i < segments->count; i++) {
        struct segment *segment = &segments->items[i];
        if (done)
            buffer_assign(segment, &segment->buffers[buffer], shares[i], NULL);
        else
            rows_release(segment, shares[i]);
    }
    account_free(store->account, shares);
    image_free(&image);
    return done;
}

bool repeats_set_buffer(struct store *store, int32_t buffer, struct given_rows given)
{
    struct repeats *repeats = as_repeats(store);
    if (!replace_buffer(store, &repeats->cuts[ORDINARY_CUT], buffer, given))
        return false;
    outlines_note_data(&repeats->planner.outlines, buffer);

    const struct geometry *geometry = &store->engine.geometry;
    const size_t categories = given.form == HMSX_BUFFER_PARTIALS ? geometry->categories : 1;
    if (given.form != HMSX_BUFFER_STATES)
        mixing_note_partials(&store->matrices, given.data,
                             categories * store->order.pattern_count * geometry->states);
    return true;
}

/* Those that hold a partition's present value. There are none if it has none. */
static struct segment_range holders_of(const struct repeats *repeats, size_t partition,
                                       int32_t buffer)
{
    const struct outline *outline = outline_of(&repeats->planner.outlines, partition, buffer);
    for (size_t cut = 0; cut < CUTS; cut++) {
        if (outline->is_in[cut])
            return segments_of(&repeats->cuts[cut], partition);
    }
    return (struct segment_range){NULL, NULL};
}

static bool resolve_in(const struct store *store, struct segment_range segments, int32_t buffer)
{
    const task_mode callers = task_mode_enter();
    bool done = true;
    for (struct segment *segment = segments.first; done && segment != segments.end; segment++) {
        const struct visit visit = visit_to(store, segment, 0, NULL);
        done = resolve(&visit, buffer);
    }
    task_mode_restore(callers);
    return done;
}

static int compare_keys(const void *first, const void *second)
{
    const uint64_t one = *(const uint64_t *)first, other = *(const uint64_t *)second;
    return (one > other) - (one < other);
}

/* Neighbours in the client's array share cache lines, and are best written together. */
static bool list_in_client_order(const struct store *store, struct segment *segment)
{
    const size_t count = segment->pattern_count;
    const int32_t *pattern_at = store->order.pattern_at + segment->first_position;
    uint64_t *keys = account_allocate_sparse(store->account, count * sizeof *keys);
    if (keys)
        segment->in_client_order =
            account_allocate_sparse(store->account, count * sizeof(row_index));
    if (segment->in_client_order) {
        for (size_t row = 0; row < count; row++)
            keys[row] = (uint64_t)pattern_at[row] << 32 | row;
        qsort(keys, count, sizeof *keys, compare_keys);
        for (size_t k = 0; k < count; k++)
            segment->in_client_order[k] = (row_index)keys[k];
    }
    account_free(store->account, keys);
    return segment->in_client_order != NULL;
}

bool repeats_get_buffer(struct store *store, int32_t buffer, struct client_rows out)
{
    for (size_t k = 0; k < store->order.partition_count; k++) {
        const struct segment_range holders = holders_of(as_repeats(store), k, buffer);
        if (!resolve_in(store, holders, buffer))
            return false;
        for (struct segment *segment = holders.first; segment != holders.end; segment++) {
            if (!segment->in_client_order && !list_in_client_order(store, segment))
                return false;
            struct product product = {.count = 0};
            product_add_buffer(&product, &segment->buffers[buffer]);
            write_to_client(&store->engine, &product, &store->order, segment->first_position,
                            segment->in_client_order, segment->pattern_count, out);
        }
    }
    return true;
}

static void read_states(const struct store *store, const struct segment *segment,
                        const struct rows *tip, int32_t *states)
{
    for (size_t p = 0; p < segment->pattern_count; p++)
        states[store->order.pattern_at[segment->first_position + p]] = state_at(segment, tip, p);
}

enum holding repeats_get_holding(const struct store *store, int32_t buffer, int32_t *states)
{
    enum holding holding = HOLDS_NOTHING;
    for (size_t k = 0; k < store->order.partition_count; k++) {
        const struct segment_range holders = holders_of(as_repeats(store), k, buffer);
        for (const struct segment *segment = holders.first; segment != holders.end; segment++) {
            const struct rows *rows = segment->buffers[buffer].factors[0];
            holding = rows && rows->states ? HOLDS_STATES : HOLDS_ROWS;
            if (holding == HOLDS_STATES)
                read_states(store, segment, rows, states);
        }
    }
    return holding;
}

bool run_imports(struct repeats *repeats, const struct program *program)
{
    if (program->import_count == 0)
        return true;
    const struct store *store = &repeats->store;
    struct image image;
    bool done = image_init(&image, store, true);
    for (size_t i = 0; done && i < program->import_count; i++) {
        const struct import import = program->imports[i];
        const struct segment_range from =
            segments_of(&repeats->cuts[other_cut(program->cut)], (size_t)import.partition);
        const struct segment_range to =
            segments_of(&repeats->cuts[program->cut], (size_t)import.partition);
        done = resolve_in(store, from, import.buffer) &&
               image_copy(&image, from, to, store->order.pattern_at, import.buffer);
    }
    image_free(&image);
    return done;
}
