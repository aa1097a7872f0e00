#include "gradients.h"

#include <string.h>

size_t gradient_sum_count(const struct engine *engine, const hmsx_plan *plan)
{
    if (plan->adjoints)
        return round_up(adjoints_at(engine, plan->adjoints->edge_count), SITE_PADDING);
    if (plan->derivatives)
        return round_up(2 * plan->derivatives->edge_count, SITE_PADDING);
    const size_t table = engine->geometry.states * engine->geometry.wide_stride;
    return plan->cross_products ? round_up(table, SITE_PADDING) : 0;
}

void add_ratios(const struct workspace *workspace, const struct site_sums *likelihoods,
                const struct pattern_order *order, struct span span, double *by_pattern,
                double sums[2])
{
    const struct site_kernels *kernels = workspace->engine->sites;
    double *ratios = workspace->site_values;
    kernels->divide(&workspace->sums[1], likelihoods, ratios, span.padded);
    for (size_t k = 0; by_pattern && k < span.count; k++)
        by_pattern[order->pattern_at[span.position + k]] = ratios[k];
    kernels->add_moments(order->weights + span.position, ratios, span.padded, sums);
}

static bool all_zero(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] != 0)
            return false;
    }
    return true;
}

/* A category of zeros may carry any exponent, so its factor can overflow. Zeros must stay zeros. */
static void scale_by_infinity(double *values, const double *partner, size_t count, double factor)
{
    const bool vanishes = partner && all_zero(partner, count);
    for (size_t s = 0; s < count; s++)
        values[s] = vanishes || values[s] == 0 ? 0 : values[s] * factor;
}

/* Leaves the exponents of the result in the workspace's term_exponents. False if all are 0. */
static bool find_share_exponents(const struct workspace *workspace, const struct shares *shares,
                                 struct span span)
{
    if (!shares->scale)
        return product_is_scaled(&shares->whole); /* Its sum has left them there. */

    const size_t categories = workspace->engine->geometry.categories;
    const struct product *parts[2] = {&shares->rows, shares->scale};
    bool is_scaled = false;
    for (int part = 0; part < 2; part++) {
        if (!product_is_scaled(parts[part]))
            continue;
        product_exponents(parts[part], categories, span.first, span.count,
                          workspace->row_exponents);
        for (size_t c = 0; c < categories; c++)
            for (size_t k = 0; k < span.count; k++)
                workspace->term_exponents[c][k] = workspace->row_exponents[k * categories + c] +
                                                  (is_scaled ? workspace->term_exponents[c][k] : 0);
        is_scaled = true;
    }
    return is_scaled;
}

void expand_shares(const struct workspace *workspace, const struct shares *shares, struct span span)
{
    const struct engine *engine = workspace->engine;
    struct site_sums *likelihoods = &workspace->sums[0];
    site_sums_clear(likelihoods, span);
    site_sums_add(workspace, &shares->whole, shares->category_weights, span, likelihoods);
    double *values = workspace->expanded[0];
    engine->rows->expand(&engine->geometry, &shares->rows, span.first, span.count, values);

    const double *pattern_weights = shares->pattern_weights + span.position;
    double *by_pattern = workspace->site_values;
    for (size_t k = 0; k < span.count; k++)
        by_pattern[k] = pattern_weights[k] == 0 ? 0 : pattern_weights[k] / likelihoods->value[k];

    const bool scaled = find_share_exponents(workspace, shares, span);
    const size_t stride = engine->geometry.wide_stride;
    const size_t row_length = engine->geometry.categories * stride;
    for (size_t c = 0; c < engine->geometry.categories; c++) {
        const double weight = (shares->is_unweighted ? 1 : shares->category_weights[c]) *
                              (shares->rates ? shares->rates[c] * shares->length : 1);
        double *factors = workspace->terms[c];
        for (size_t k = 0; k < span.count; k++)
            factors[k] = by_pattern[k] * weight;
        for (size_t k = 0; (scaled || likelihoods->scaled) && k < span.count; k++) {
            const int64_t exponent = scaled ? workspace->term_exponents[c][k] : 0;
            factors[k] = times_power_of_two(
                factors[k], exponent - (likelihoods->scaled ? likelihoods->exponent[k] : 0));
            if (isinf(factors[k]) && isfinite(by_pattern[k])) {
                const size_t at = k * row_length + c * stride;
                scale_by_infinity(values + at, shares->partner ? shares->partner + at : NULL,
                                  stride, factors[k]);
                factors[k] = 1;
            }
        }
        engine->wide_rows->scale_category(values + c * stride, stride, row_length, factors,
                                          span.count);
    }
}

void add_cross_product_terms(const struct workspace *workspace, const hmsx_plan *plan, size_t edge,
                             const struct product *post, struct factor pre,
                             const struct pattern_order *order, struct span span, double *table)
{
    const struct engine *engine = workspace->engine;
    const struct geometry *geometry = &engine->geometry;
    const hmsx_cross_product_query *query = plan->cross_products;
    struct shares shares = {
        .rows = {{pre}, 1},
        .whole = *post,
        .pattern_weights = order->weights,
        .category_weights = plan->models->category_weights[query->weights].values,
        .rates = plan->models->category_rates[query->rates].values,
        .length = query->edges[edge].length,
        .partner = workspace->expanded[1],
    };
    shares.whole.factors[shares.whole.count++] = pre;

    engine->rows->expand(geometry, post, span.first, span.count, workspace->expanded[1]);
    expand_shares(workspace, &shares, span);
    engine->multiply(&(struct matrix_product){.a = workspace->expanded[1],
                                              .b = workspace->expanded[0],
                                              .out = table,
                                              .rows = geometry->states,
                                              .depth = span.count * geometry->categories,
                                              .width = geometry->wide_stride,
                                              .a_row = 1,
                                              .a_depth = geometry->wide_stride,
                                              .b_stride = geometry->wide_stride,
                                              .out_stride = geometry->wide_stride,
                                              .addend = table});
}

static struct shares adjoint_shares(const hmsx_plan *plan, const struct pattern_order *order,
                                    const struct product *post, struct factor pre)
{
    struct shares shares = {
        .whole = *post,
        .pattern_weights = order->weights,
        .category_weights = plan->models->category_weights[plan->adjoints->weights].values,
        .is_unweighted = true,
    };
    shares.whole.factors[shares.whole.count++] = pre;
    return shares;
}

void add_root_adjoints(const struct workspace *workspace, const hmsx_plan *plan,
                       const struct product *post, struct factor pre,
                       const struct pattern_order *order, struct span span, double *restrict sums)
{
    const struct geometry *geometry = &workspace->engine->geometry;
    struct shares shares = adjoint_shares(plan, order, post, pre);
    shares.rows = *post;
    shares.scale = &(struct product){.count = 0};
    expand_shares(workspace, &shares, span);

    const size_t length = geometry->categories * geometry->wide_stride;
    const double *restrict row = workspace->expanded[0];
    for (size_t k = 0; k < span.count; k++, row += length)
        for (size_t i = 0; i < length; i++)
            sums[i] += row[i];
}

void add_edge_adjoints(const struct workspace *workspace, const hmsx_plan *plan,
                       const struct adjoint_rows *rows, const struct pattern_order *order,
                       struct span span, double *table)
{
    const struct engine *engine = workspace->engine;
    const struct geometry *geometry = &engine->geometry;
    struct shares shares = adjoint_shares(plan, order, &rows->post, rows->pre);
    shares.rows = rows->above;
    shares.scale = &rows->post;
    shares.partner = workspace->expanded[1];
    engine->rows->expand(geometry, &rows->post, span.first, span.count, workspace->expanded[1]);
    expand_shares(workspace, &shares, span);

    const size_t stride = geometry->wide_stride, row_length = geometry->categories * stride;
    for (size_t c = 0; c < geometry->categories; c++, table += geometry->states * stride)
        engine->multiply(&(struct matrix_product){.a = workspace->expanded[1] + c * stride,
                                                  .b = workspace->expanded[0] + c * stride,
                                                  .out = table,
                                                  .rows = geometry->states,
                                                  .depth = span.count,
                                                  .width = stride,
                                                  .a_row = 1,
                                                  .a_depth = row_length,
                                                  .b_stride = row_length,
                                                  .out_stride = stride,
                                                  .addend = table});
}

/* Adds up `count` rows of S values, which the shares hold with padding. */
static void sum_rows(const struct geometry *geometry, const double *sums, size_t share_count,
                     size_t step, size_t count, double *restrict out)
{
    enum { ROWS_AT_ONCE = 64 }; /* So that their sums stay in the cache. */
    const size_t states = geometry->states, stride = geometry->wide_stride;
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        const size_t end = smaller(first + ROWS_AT_ONCE, count);
        memset(out + first * states, 0, (end - first) * states * sizeof *out);
        for (size_t share = 0; share < share_count; share++)
            for (size_t row = first; row < end; row++)
                for (size_t s = 0; s < states; s++)
                    out[row * states + s] += sums[share * step + row * stride + s];
    }
}

static double sum_in_order(const double *values, size_t count, size_t step)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i * step];
    return sum;
}

void report_gradient(const struct engine *engine, const hmsx_plan *plan, const double *sums,
                     size_t share_count)
{
    const size_t step = gradient_sum_count(engine, plan);
    const hmsx_derivative_query *query = plan->derivatives;
    for (size_t e = 0; query && e < query->edge_count; e++) {
        if (query->sums)
            query->sums[e] = sum_in_order(sums + 2 * e, share_count, step);
        if (query->squares)
            query->squares[e] = sum_in_order(sums + 2 * e + 1, share_count, step);
    }

    const size_t states = engine->geometry.states, categories = engine->geometry.categories;
    if (plan->adjoints) {
        sum_rows(&engine->geometry, sums, share_count, step, categories, plan->adjoints->root);
        sum_rows(&engine->geometry, sums + adjoints_at(engine, 0), share_count, step,
                 plan->adjoints->edge_count * categories * states, plan->adjoints->tables);
    }
    for (size_t i = 0; plan->cross_products && i < states; i++)
        for (size_t j = 0; j < states; j++)
            plan->cross_products->table[i * states + j] =
                sum_in_order(sums + j * engine->geometry.wide_stride + i, share_count, step);
}
