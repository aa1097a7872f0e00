#include "sums.h"

#include "common/magnitude.h"
#include "transfer.h"

#include <math.h>
#include <string.h>

/* All categories share one exponent. The library looks out for those that lie too far apart. */
static int32_t store_by_category(const struct engine *engine, const double *values, void *row)
{
    const struct geometry *geometry = &engine->geometry;
    int exponent;
    frexp(largest_magnitude(values, geometry->categories * geometry->states), &exponent);
    memset(row, 0, engine->row_bytes);
    for (size_t c = 0; c < geometry->categories; c++)
        for (size_t s = 0; s < geometry->states; s++)
            write_real(engine, row, c * geometry->stride + s,
                       times_power_of_two(*values++, -exponent));
    return exponent;
}

void set_state_weights(const struct workspace *workspace, root_frequencies weights)
{
    static const double one = 1;
    const struct engine *engine = workspace->engine;
    void *row = workspace->state_weights;
    const int32_t exponent = weights.step > 0 ? store_by_category(engine, weights.values, row)
                             : weights.values ? store_category(engine, weights.values, 1, row)
                                              : store_category(engine, &one, 0, row);
    *workspace->state_scale = (struct state_scale){exponent, weights.step > 0};
}

static bool is_moderate(double weight)
{
    return (fabs(weight) > 0x1p-100 && fabs(weight) < 0x1p100) || weight == 0;
}

bool multiply_weights(const struct geometry *geometry, root_frequencies frequencies,
                      const double *weights, double *row)
{
    for (size_t c = 0; c < geometry->categories; c++, row += geometry->stride) {
        if (!is_moderate(weights[c]))
            return false;
        for (size_t s = 0; s < geometry->states; s++) {
            const double frequency =
                frequencies.values ? frequencies.values[c * frequencies.step + s] : 1;
            if (!is_moderate(frequency))
                return false;
            row[s] = weights[c] * frequency;
        }
        for (size_t s = geometry->states; s < geometry->stride; s++)
            row[s] = 0;
    }
    return true;
}

void site_sums_clear(struct site_sums *sums, struct span span)
{
    memset(sums->value, 0, span.padded * sizeof *sums->value);
    sums->scaled = false;
}

static inline void transpose_exponents(const int32_t *restrict by_pattern, size_t categories,
                                       size_t count, int32_t (*restrict by_category)[MAX_BLOCK])
{
    for (size_t k = 0; k < count; k++)
        for (size_t c = 0; c < categories; c++)
            by_category[c][k] = by_pattern[k * categories + c];
}

/* Leaves the terms' exponents in the workspace. Returns false, and leaves none, if all are 0. */
static bool find_term_exponents(const struct workspace *workspace, const struct product *product,
                                struct span span)
{
    const size_t categories = workspace->engine->geometry.categories;
    const int32_t state_exponent = workspace->state_scale->exponent;
    if (!product_is_scaled(product) && state_exponent == 0)
        return false;

    int32_t(*exponents)[MAX_BLOCK] = workspace->term_exponents;
    int32_t *by_pattern = categories == 1 ? exponents[0] : workspace->row_exponents;
    product_exponents(product, categories, span.first, span.padded, by_pattern);
    for (size_t i = 0; state_exponent != 0 && i < span.padded * categories; i++)
        by_pattern[i] += state_exponent;
    if (categories == 4)
        transpose_exponents(by_pattern, 4, span.padded, exponents);
    else if (categories > 1)
        transpose_exponents(by_pattern, categories, span.padded, exponents);
    return true;
}

void site_sums_add(const struct workspace *workspace, const struct product *product,
                   const double *category_weights, struct span span, struct site_sums *sums)
{
    const struct engine *engine = workspace->engine;
    const size_t categories = engine->geometry.categories;
    engine->rows->dot(&engine->geometry, product, workspace->state_weights,
                      workspace->state_scale->by_category, span.first, span.padded,
                      workspace->terms);

    int32_t(*exponents)[MAX_BLOCK] =
        find_term_exponents(workspace, product, span) ? workspace->term_exponents : NULL;
    engine->sites->add_terms(sums, (const double(*)[MAX_BLOCK])workspace->terms,
                             (const int32_t(*)[MAX_BLOCK])exponents, category_weights, categories,
                             span.padded);
}

struct site_weights prepare_site_weights(const struct workspace *workspace,
                                         root_frequencies frequencies,
                                         const double *category_weights)
{
    const struct engine *engine = workspace->engine;
    double *row = workspace->expanded[0];
    set_state_weights(workspace, frequencies);
    const bool is_plain = engine->rows->weigh &&
                          multiply_weights(&engine->geometry, frequencies, category_weights, row);
    return (struct site_weights){category_weights, is_plain ? row : NULL};
}

void site_sums_set(const struct workspace *workspace, const struct product *product,
                   struct site_weights weights, struct span span, struct site_sums *sums)
{
    const struct engine *engine = workspace->engine;
    if (weights.row && !product_is_scaled(product)) {
        engine->rows->weigh(&engine->geometry, product, weights.row, span.first, span.padded,
                            sums->value);
        sums->scaled = false;
        return;
    }
    site_sums_clear(sums, span);
    site_sums_add(workspace, product, weights.of_categories, span, sums);
}

void finish_sites(const struct workspace *workspace, int highest_order,
                  const struct pattern_order *order, struct span span, double sums[ORDERS])
{
    const struct site_kernels *kernels = workspace->engine->sites;
    double *sites[ORDERS];
    for (size_t d = 0; d < ORDERS; d++)
        sites[d] = order->sites + d * order->position_count + span.position;

    kernels->log(&workspace->sums[0], sites[0], span.padded);
    for (int d = 1; d <= highest_order && d < ORDERS; d++)
        kernels->divide(&workspace->sums[d], &workspace->sums[0], sites[d], span.padded);
    for (size_t k = 0; highest_order == 2 && k < span.padded; k++)
        sites[2][k] -= sites[1][k] * sites[1][k];
    for (int d = 0; d <= highest_order && d < ORDERS; d++)
        sums[d] = kernels->weighted_sum(order->weights + span.position, sites[d], span.padded);
}
