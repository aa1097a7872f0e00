/*
 * Site repeats (Kobert, Stamatakis and Flouri, 2017). Patterns that agree on all the data below a
 * node form a class, and share one row there. Classes depend on the set of those data, not on the
 * topology, so maps are cached under that set.
 */
#ifndef HMSX_CPU_CLASSES_H
#define HMSX_CPU_CLASSES_H

#include "plugins/cpu/kernels/kernels.h"
#include "plugins/cpu/memory/pool.h"

/* Each half is a sum, modulo a prime, of a random number for each set of data below. */
struct class_key {
    uint64_t halves[2];
};

struct class_map {
    struct class_key key;
    struct class_map *next_in_bucket;
    uint32_t references;
    uint32_t class_count; /* 0 records that these data have too few repeats to use. */
    uint64_t serial;      /* Never reused, unlike the address. */
    uint64_t paired[2];   /* Serials of the maps that child_rows refer to. */

    row_index *child_rows[2]; /* NULL unless this is a join, and so in the cache. */
    row_index *class_of_pattern;
    row_index *members;              /* One pattern of each class. */
    struct class_map *older, *newer; /* While nothing refers to it. */
};

/* The maps of one segment. */
struct class_cache {
    struct pool *pool;
    size_t pattern_count;
    size_t class_limit;        /* A node with more classes is treated as having no repeats. */
    struct class_map distinct; /* Each pattern alone; its class_of_pattern counts up from 0. */
    struct class_map **buckets;
    size_t bucket_mask;
    struct class_map idle; /* The head of a ring: its `newer` is the oldest. */
    size_t idle_count, idle_limit;
    uint64_t serial;
};

/* `row_work` is the multiply-adds that one row costs. */
bool class_cache_init(struct class_cache *cache, struct pool *pool, size_t pattern_count,
                      size_t tip_count, size_t row_work);
void class_cache_free(struct class_cache *cache);

/* Frees the maps that nothing refers to. */
void class_cache_evict(struct class_cache *cache);

/* A scratch below has split_scratch_bytes. */

/* A map for new data. Returns a reference, or NULL. The array may lie in the scratch. */
struct class_map *classes_for_data(struct class_cache *cache, const row_index *class_of_pattern,
                                   size_t class_count, void *scratch);

/* The classes of a node with these children. Returns a reference, or NULL. */
struct class_map *classes_join(struct class_cache *cache, const struct class_map *left,
                               const struct class_map *right, void *scratch);

/* Whether `map` was last used as the join of these two. That is far quicker than looking for it. */
static inline bool classes_were_joined(const struct class_map *map, const struct class_map *left,
                                       const struct class_map *right)
{
    const int left_side = left->serial > right->serial;
    return map->child_rows[0] && map->paired[left_side] == left->serial &&
           map->paired[!left_side] == right->serial;
}

/* Class k of their join is made of rows child_rows[0][k] and [1][k], good until the next call. */
void classes_child_rows(const struct class_cache *cache, struct class_map *join,
                        const struct class_map *left, const struct class_map *right,
                        const row_index *child_rows[2]);

struct class_map *classes_retain(struct class_cache *cache, struct class_map *map);
void classes_release(struct class_cache *cache, struct class_map *map);

#endif
