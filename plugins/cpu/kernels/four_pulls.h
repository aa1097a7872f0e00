/* The kernels of a sweep with four states; see struct pull. */
#ifndef HMSX_CPU_FOUR_PULLS_H
#define HMSX_CPU_FOUR_PULLS_H

#include "four_states.h"

/* What is constant in one copy of the loop. */
struct pull_form {
    int factors;
    size_t width; /* Vectors of each row in one pass. Their additions to memory can overlap. */
    bool replaces_first, has_matrix, from_above;
};

INLINE void pull_vectors(const struct pull *shared, const vector *matrix, struct pull_form form,
                         size_t vectors, size_t start, const struct chunk *shared_chunk)
{
    const struct pull job = *shared;
    const struct chunk chunk = *shared_chunk;
    const struct factor *first = &job.x.factors[0], *second = &job.x.factors[form.factors - 1];
    vector *left = job.below[0], *right = job.below[1];
    vector sums[2][4] = {{{0}}};
    for (size_t k = 0; k < chunk.count; k++) {
        const size_t left_at = first->rows[chunk.first + k] * vectors + start;
        const size_t right_at = second->rows[chunk.first + k] * vectors + start;
#pragma GCC unroll 2
        for (size_t v = 0; v < form.width; v++) {
            vector a = ((const vector *)chunk.out)[k * vectors + start + v];
            const vector above =
                form.from_above ? ((const vector *)job.above)[k * vectors + start + v] : a;
            if (form.has_matrix)
                a = apply_diagonals(matrix + start + v, vectors, a);
            vector x = ((const vector *)first->values)[left_at + v];
            if (form.factors == 2) {
                const vector other = ((const vector *)second->values)[right_at + v];
                if (form.replaces_first)
                    left[left_at + v] = a * other;
                else if (left)
                    left[left_at + v] += a * other;
                if (right)
                    right[right_at + v] += a * x;
                x *= other;
            }
            a = form.from_above ? above : a;
            sums[v][0] += a * x;
            sums[v][1] += a * swap_neighbours(x);
            sums[v][2] += swap_pairs(a) * x;
            sums[v][3] += swap_pairs(a) * swap_neighbours(x);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 4 * form.width; i++)
        ((vector *)job.outer)[i % 4 * vectors + start + i / 4] += sums[i / 4][i % 4];
}

INLINE void pull_columns(const struct pull *job, const vector *matrix, struct pull_form form,
                         size_t vectors, const struct chunk *chunk)
{
    size_t start = 0;
    for (form.width = 2; start + 2 <= vectors; start += 2)
        pull_vectors(job, matrix, form, vectors, start, chunk);
    form.width = 1;
    if (start < vectors)
        pull_vectors(job, matrix, form, vectors, start, chunk);
}

INLINE void pull_rows(const struct pull *job, const vector *matrix, bool replaces_first,
                      bool has_matrix, size_t vectors, const struct chunk *chunk)
{
    if (job->above)
        pull_columns(job, matrix, (struct pull_form){2, 0, replaces_first, has_matrix, true},
                     vectors, chunk);
    else
        pull_columns(job, matrix, (struct pull_form){2, 0, replaces_first, has_matrix, false},
                     vectors, chunk);
}

static void four_pull_back(const struct geometry *geometry, const struct pull *job,
                           const struct chunk *chunk)
{
    const size_t vectors = geometry->categories / QUADS;
    if (job->x.count == 1) {
        for (size_t start = 0; start < vectors; start++)
            pull_vectors(job, NULL, (struct pull_form){1, 1, false, false, job->above != NULL},
                         vectors, start, chunk);
    } else if (job->replaces_first) {
        pull_rows(job, NULL, true, false, vectors, chunk);
    } else {
        pull_rows(job, NULL, false, false, vectors, chunk);
    }
}

#if REAL_BYTES == 8
static void four_pull_back_through(const struct geometry *geometry, const struct pull *job,
                                   const void *matrix, const struct chunk *chunk)
{
    const size_t vectors = geometry->categories / QUADS;
    if (!job->replaces_first)
        pull_rows(job, matrix, false, true, vectors, chunk);
    else if (vectors == 4 / QUADS)
        pull_rows(job, matrix, true, true, 4 / QUADS, chunk);
    else
        pull_rows(job, matrix, true, true, vectors, chunk);
}
#endif

#endif
