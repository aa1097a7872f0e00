#include "classes.h"

#include "plugins/cpu/kernels/dispatch.h"
#include "splitting.h"

#include <string.h>

#define KEY_MODULUS ((UINT64_C(1) << 63) - 25)

static uint64_t scramble(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static struct class_key add_keys(struct class_key a, struct class_key b)
{
    for (int i = 0; i < 2; i++) {
        a.halves[i] += b.halves[i];
        a.halves[i] -= a.halves[i] >= KEY_MODULUS ? KEY_MODULUS : 0;
    }
    return a;
}

static size_t power_of_two_above(size_t least)
{
    size_t power = 2;
    while (power < least)
        power *= 2;
    return power;
}

static bool too_few_repeats(const struct class_cache *cache, size_t class_count)
{
    return class_count > cache->class_limit;
}

static size_t map_bytes(const struct class_cache *cache, size_t class_count, bool is_join)
{
    const size_t by_pattern = class_count ? round_up(cache->pattern_count, SITE_PADDING) : 0;
    return sizeof(struct class_map) +
           (by_pattern + (is_join ? 3 : 1) * class_count) * sizeof(row_index);
}

static struct class_map *new_map(struct class_cache *cache, size_t class_count, bool is_join)
{
    const size_t bytes = map_bytes(cache, class_count, is_join);
    struct class_map *map = pool_take(cache->pool, bytes);
    if (!map) {
        class_cache_evict(cache);
        if (!(map = pool_take(cache->pool, bytes)))
            return NULL;
    }
    *map = (struct class_map){
        .references = 1, .class_count = (uint32_t)class_count, .serial = ++cache->serial};

    row_index *arrays = (row_index *)(map + 1);
    if (is_join) {
        map->child_rows[0] = arrays;
        map->child_rows[1] = arrays + class_count;
        arrays += 2 * class_count;
    }
    map->members = arrays;
    map->class_of_pattern = arrays += class_count;
    for (size_t p = cache->pattern_count; class_count && p % SITE_PADDING; p++)
        arrays[p] = 0;
    return map;
}

static struct class_map **bucket_of(struct class_cache *cache, struct class_key key)
{
    return &cache->buckets[key.halves[0] & cache->bucket_mask];
}

static void leave_idle_ring(struct class_cache *cache, struct class_map *map)
{
    map->older->newer = map->newer;
    map->newer->older = map->older;
    cache->idle_count--;
}

static void evict_oldest(struct class_cache *cache)
{
    struct class_map *map = cache->idle.newer;
    leave_idle_ring(cache, map);
    struct class_map **link = bucket_of(cache, map->key);
    while (*link != map)
        link = &(*link)->next_in_bucket;
    *link = map->next_in_bucket;
    pool_give(cache->pool, map, map_bytes(cache, map->class_count, true));
}

void class_cache_evict(struct class_cache *cache)
{
    while (cache->idle_count > 0)
        evict_oldest(cache);
}

/* Idle maps are small and live long, so they are what keeps the pool's gaps apart. */
static bool shed_idle_maps(void *owner)
{
    struct class_cache *cache = owner;
    const size_t count = smaller(cache->idle_count, cache->idle_limit / 8);
    for (size_t i = 0; i < count; i++)
        evict_oldest(cache);
    return count > 0;
}

bool class_cache_init(struct class_cache *cache, struct pool *pool, size_t pattern_count,
                      size_t tip_count, size_t row_work)
{
    /* Finding and following classes pays only if it saves more than this share of the rows. */
    const size_t one_in = row_work < 400 ? 10 : 50;

    /* About two trees' worth of clades: those that a chain keeps leaving and coming back to. */
    const size_t idle_limit = 64 + 2 * tip_count;
    const size_t bucket_count = power_of_two_above(2 * idle_limit);
    *cache = (struct class_cache){
        .pool = pool,
        .pattern_count = pattern_count,
        .class_limit = pattern_count - 1 - pattern_count / one_in,
        .distinct = {.references = 1, .class_count = (uint32_t)pattern_count},
        .buckets = account_allocate_zeroed(pool->account, bucket_count * sizeof(void *)),
        .bucket_mask = bucket_count - 1,
        .idle = {.older = &cache->idle, .newer = &cache->idle},
        .idle_limit = idle_limit,
    };
    pool->shed = shed_idle_maps;
    pool->owner = cache;
    row_index *counting = account_allocate_zeroed(
        pool->account, round_up(pattern_count, SITE_PADDING) * sizeof *counting);
    cache->distinct.class_of_pattern = counting;
    for (size_t p = 0; counting && p < pattern_count; p++)
        counting[p] = (row_index)p;
    return cache->buckets && counting;
}

void class_cache_free(struct class_cache *cache)
{
    if (!cache->pool)
        return;
    class_cache_evict(cache);
    account_free(cache->pool->account, cache->buckets);
    account_free(cache->pool->account, cache->distinct.class_of_pattern);
}

struct class_map *classes_retain(struct class_cache *cache, struct class_map *map)
{
    if (map->references++ == 0)
        leave_idle_ring(cache, map);
    return map;
}

void classes_release(struct class_cache *cache, struct class_map *map)
{
    if (--map->references > 0)
        return;
    if (!map->child_rows[0]) {
        pool_give(cache->pool, map, map_bytes(cache, map->class_count, false));
        return;
    }
    map->older = cache->idle.older;
    map->newer = &cache->idle;
    map->older->newer = cache->idle.older = map;
    if (++cache->idle_count > cache->idle_limit)
        evict_oldest(cache);
}

struct class_map *classes_for_data(struct class_cache *cache, const row_index *class_of_pattern,
                                   size_t class_count, void *scratch)
{
    struct class_map *map = new_map(cache, class_count, false);
    if (!map)
        return NULL;
    for (uint64_t i = 0; i < 2; i++)
        map->key.halves[i] = scramble(2 * map->serial + i) % KEY_MODULUS;
    memcpy(map->class_of_pattern, class_of_pattern, cache->pattern_count * sizeof(row_index));
    choose_members(map->class_of_pattern, cache->pattern_count, class_count, map->members, scratch);
    return map;
}

/* A join's child_rows are in the order of its children's ages. */
static int side_of(const struct class_map *child, const struct class_map *sibling)
{
    return child->serial > sibling->serial;
}

/* The classes that were split keep their numbers, and so their child's rows are `kept`. */
static void pair_with(struct class_map *map, int side, const struct class_map *child,
                      const row_index *kept, size_t kept_count)
{
    row_index *rows = memcpy(map->child_rows[side], kept, kept_count * sizeof *kept);
    for (size_t k = kept_count; k < map->class_count; k++)
        rows[k] = child->class_of_pattern[map->members[k]];
    map->paired[side] = child->serial;
}

static struct class_map *build_join(struct class_cache *cache, const struct class_map *finer,
                                    const struct class_map *other, void *scratch)
{
    const size_t kept = finer->class_count;
    const struct split split =
        split_classes((struct classing){kept, finer->class_of_pattern, finer->members},
                      other->class_of_pattern, cache->pattern_count, scratch);
    if (too_few_repeats(cache, kept + split.new_count))
        return new_map(cache, 0, true);

    struct class_map *map = new_map(cache, kept + split.new_count, true);
    if (!map)
        return NULL;
    row_index *class_of_pattern = map->class_of_pattern;
    memcpy(class_of_pattern, finer->class_of_pattern, cache->pattern_count * sizeof(row_index));
    for (size_t i = 0; i < split.stray_count; i++)
        class_of_pattern[split.strays[i]] = split.class_of_stray[i];
    memcpy(map->members, finer->members, kept * sizeof(row_index));
    memcpy(map->members + kept, split.new_members, split.new_count * sizeof(row_index));

    const int side = side_of(finer, other);
    pair_with(map, side, finer, cache->distinct.class_of_pattern, kept);
    pair_with(map, !side, other, split.partners, kept);
    return map;
}

static struct class_map *find_or_build(struct class_cache *cache, const struct class_map *left,
                                       const struct class_map *right, void *scratch)
{
    const struct class_key key = add_keys(left->key, right->key);
    struct class_map **bucket = bucket_of(cache, key);
    for (struct class_map *map = *bucket; map; map = map->next_in_bucket) {
        if (map->key.halves[0] == key.halves[0] && map->key.halves[1] == key.halves[1])
            return classes_retain(cache, map);
    }
    struct class_map *map = left->class_count >= right->class_count
                                ? build_join(cache, left, right, scratch)
                                : build_join(cache, right, left, scratch);
    if (map) {
        map->key = key;
        map->next_in_bucket = *bucket;
        *bucket = map;
    }
    return map;
}

/* The same data can be reached through other children, after a change of topology. */
static const row_index *rows_in_child(struct class_map *map, int side,
                                      const struct class_map *child)
{
    if (map->paired[side] != child->serial)
        pair_with(map, side, child, child->members, 0);
    return map->child_rows[side];
}

void classes_child_rows(const struct class_cache *cache, struct class_map *join,
                        const struct class_map *left, const struct class_map *right,
                        const row_index *child_rows[2])
{
    if (join == &cache->distinct) {
        child_rows[0] = left->class_of_pattern;
        child_rows[1] = right->class_of_pattern;
        return;
    }
    const int left_side = side_of(left, right);
    child_rows[0] = rows_in_child(join, left_side, left);
    child_rows[1] = rows_in_child(join, !left_side, right);
}

struct class_map *classes_join(struct class_cache *cache, const struct class_map *left,
                               const struct class_map *right, void *scratch)
{
    if (!too_few_repeats(cache, left->class_count) && !too_few_repeats(cache, right->class_count)) {
        struct class_map *map = find_or_build(cache, left, right, scratch);
        if (!map || map->class_count > 0)
            return map;
        classes_release(cache, map);
    }
    return classes_retain(cache, &cache->distinct);
}
