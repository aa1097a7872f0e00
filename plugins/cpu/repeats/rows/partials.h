/* Pruning within one segment, on buffers that are computed. It fails only for lack of memory. */
#ifndef HMSX_CPU_PARTIALS_H
#define HMSX_CPU_PARTIALS_H

#include "buffer.h"
#include "common/matrix_step.h"
#include "plugins/cpu/matrices/matrices.h"
#include "plugins/cpu/planner/program.h"
#include "plugins/cpu/team/crew.h"

/* One thread's view of a program, while it works on one segment. */
struct visit {
    struct segment *segment;
    const struct workspace *workspace;
    const struct matrix *matrices;
    const hmsx_models *models;
    struct crew *crew; /* NULL unless other threads may help. */
    int seat;
};

/* The view of a thread that helps. It may read the segment, but takes nothing from it. */
static inline struct visit visit_from_seat(const struct visit *visit, int seat)
{
    return (struct visit){visit->segment,
                          visit->workspace - visit->seat + seat,
                          visit->matrices,
                          visit->models,
                          NULL,
                          seat};
}

/* How many of some items, with so many multiply-adds each, a helping thread takes at a time. */
static inline size_t helping_of(size_t item_work)
{
    /* A few microseconds, which outweigh the way to another core. */
    enum { HELPING_WORK = 40000 };
    return pieces(HELPING_WORK, item_work);
}

/* Returns a reference to the classes of one map, or of two, and their rows in each; or NULL. */
struct class_map *join_maps(const struct visit *visit, struct class_map *first,
                            const struct class_map *second, const row_index *rows[2]);

/* Returns new rows for matrix x (first * second), or NULL. `second` may be NULL. */
struct rows *propagate_factors(const struct visit *visit, const struct rows *first,
                               const struct rows *second, const struct matrix *matrix);

/* Whether `old`, which may be NULL, can be overwritten with such a product. */
static inline bool rows_can_take(const struct rows *old, const struct rows *first,
                                 const struct rows *second)
{
    return old && old->references == 1 &&
           (second ? classes_were_joined(old->classes, first->classes, second->classes)
                   : old->classes == first->classes);
}

/* As propagate_factors, in such rows once they are reset. It takes over the reference to them. */
struct rows *propagate_over(const struct visit *visit, struct rows *old, const struct rows *first,
                            const struct rows *second, const struct matrix *matrix);

/* Fills `out` with matrix x product. `states`, if not NULL, has the state of each item. */
bool propagate(const struct visit *visit, const struct product *product, const int32_t *states,
               const struct matrix *matrix, struct rows *out);

/* The same, where item k goes through the table's matrix k. */
bool propagate_by_table(const struct visit *visit, const struct product *product,
                        const struct factor *table, struct rows *out);

/* For rows of one class. */
bool fill_with_frequencies(struct segment *segment, struct rows *rows, root_frequencies given);

#endif
