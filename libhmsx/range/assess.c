#include "assess.h"

#include "common/magnitude.h"
#include "common/matrix_step.h"

/* ---- Steps. Each function returns the traits of all that it has judged. ---- */

static inline unsigned note_matrix(guard *self, int32_t matrix, matrix_spread spread,
                                   double row_sum)
{
    spread.traits = judged_traits(self, spread.traits, spread.bits);
    self->matrices[matrix].spread = spread;
    self->matrices[matrix].row_sum = row_sum;
    return spread.traits;
}

static matrix_spread spread_by_category(const guard *self, const hmsx_matrix_step *step,
                                        const double *rates)
{
    matrix_spread spread = {.traits = TRAIT_MARKOV};
    for (size_t c = 0; c < self->categories; c++) {
        const spread_rule own =
            rule_for(self->generators[slot_of_category(step, c)], rates, c, c + 1);
        spread = merged_spread(spread, spread_of_exponential(&own, step));
    }
    return spread;
}

static const spread_rule *rule_of_step(guard *self, const hmsx_models *models,
                                       const hmsx_matrix_step *step)
{
    recent_rule *recent = &self->recent;
    const hmsx_vector *rates = &models->category_rates[step->rates];
    if (recent->eigen != models->eigens[step->eigen].version || recent->rates != rates->version) {
        recent->eigen = models->eigens[step->eigen].version;
        recent->rates = rates->version;
        recent->rule = rule_for(self->generators[step->eigen], rates->values, 0, self->categories);
    }
    return &recent->rule;
}

/*
 * Nearly every branch is one of these: probabilities by the first step's rule, at a length where
 * nothing dies out and the spread fits. Notes the leading steps that are, and returns their end.
 */
static const hmsx_matrix_step *note_plain_matrices(guard *self, const spread_rule *rule,
                                                   const hmsx_matrix_step *step,
                                                   const hmsx_matrix_step *end)
{
    const int32_t eigen = step->eigen, rates = step->rates;
    const unsigned hops = (unsigned)rule->source->most_hops, most_bits = self->most_bits;
    const double longest = rule->longest_plain, slowest = rule->slowest;
    const matrix_spread plain = rule->plain;
    guarded_matrix *matrices = self->matrices;
    for (; step < end; step++) {
        const unsigned bits = plain.bits + bits_of_shortness(hops, slowest, step->length);
        if (step->eigen != eigen || step->rates != rates || step->order != 0 ||
            step->category_eigens || !(step->length > 0 && step->length <= longest) ||
            bits > most_bits)
            break;
        guarded_matrix *matrix = &matrices[step->matrix];
        matrix->spread = (matrix_spread){plain.keeps, plain.changes, (uint16_t)bits, plain.traits};
        matrix->row_sum = 1;
    }
    return step;
}

static unsigned assess_matrices(guard *self, const hmsx_plan *plan)
{
    unsigned traits = 0;
    const hmsx_matrix_step *step = plan->matrices, *end = step + plan->matrix_count;
    while (step < end) {
        const spread_rule *rule = rule_of_step(self, plan->models, step);
        const hmsx_matrix_step *next = note_plain_matrices(self, rule, step, end);
        if (next == step) {
            const double *rates = plan->models->category_rates[step->rates].values;
            const matrix_spread spread = step->category_eigens
                                             ? spread_by_category(self, step, rates)
                                             : spread_of_exponential(rule, step);
            traits |= note_matrix(self, step->matrix, spread, step->order == 0);
            next++;
        }
        step = next;
    }
    return traits;
}

static unsigned assess_combinations(guard *self, const hmsx_plan *plan)
{
    unsigned traits = 0;
    for (size_t k = 0; k < plan->combination_count; k++) {
        const hmsx_combination_step *step = &plan->combinations[k];
        const matrix_spread spread =
            spread_of_combination(step->kind, self->matrices[step->first].spread,
                                  self->matrices[step->second].spread, self->states);
        traits |= note_matrix(self, step->result, spread, step->row_sum);
    }
    return traits;
}

/* For a row that is multiplied by others as it is. */
static inline row_spread as_factor(const guard *self, row_spread rows)
{
    rows.traits = judged_traits(self, rows.traits, rows.bits);
    return rows;
}

static inline row_spread across(const guard *self, int32_t matrix, int32_t buffer,
                                int32_t partition)
{
    const row_spread rows = as_postorder(*spread_of_buffer(self, buffer, partition));
    return as_factor(self, spread_through(self->matrices[matrix].spread, rows));
}

static row_spread spread_of_frequencies(const guard *self, const hmsx_models *models, int32_t slot)
{
    /* A plugin may give all categories' one exponent. */
    const root_frequencies given = frequencies_in(models, slot);
    const size_t count = self->states + (self->categories - 1) * given.step;
    return as_factor(self, spread_of_rows(given.values, 1, count));
}

static __attribute__((noinline)) row_spread
spread_of_step(const guard *self, const hmsx_models *models, const hmsx_partials_step *step)
{
    if (step->kind == HMSX_STEP_ROOT_PREORDER)
        return spread_of_frequencies(self, models, step->first);

    const row_spread second = across(self, step->second_matrix, step->second, step->partition);
    if (step->kind == HMSX_STEP_POSTORDER)
        return spread_of_product(across(self, step->first_matrix, step->first, step->partition),
                                 second);

    const row_spread parent =
        as_factor(self, *spread_of_buffer(self, step->first, step->partition));
    row_spread result = spread_through(self->matrices[step->first_matrix].spread,
                                       spread_of_product(parent, second));
    result.traits |= TRAIT_PREORDER;
    return as_factor(self, result);
}

static unsigned assess_partials(guard *self, const hmsx_plan *plan)
{
    const guarded_matrix *matrices = self->matrices;
    const size_t partitions = self->partitions.count;
    unsigned traits = 0;
    const hmsx_partials_step *end = plan->partials + plan->partials_count;
    for (const hmsx_partials_step *step = plan->partials; step < end; step++) {
        row_spread *spreads = self->partitions.spreads + step->partition;
        row_spread *result = &spreads[(size_t)step->destination * partitions];

        /* Matrices that mix all states leave nothing of their children's spread. */
        if (step->kind == HMSX_STEP_POSTORDER) {
            const matrix_spread *a = &matrices[step->first_matrix].spread;
            const matrix_spread *b = &matrices[step->second_matrix].spread;
            const unsigned given = a->traits | b->traits |
                                   spreads[(size_t)step->first * partitions].traits |
                                   spreads[(size_t)step->second * partitions].traits;
            if (!(a->keeps | b->keeps | (given & (INHERITED_TRAITS | TRAIT_PREORDER)))) {
                *result = (row_spread){a->changes | b->changes, a->bits + b->bits, 0, 0};
                continue;
            }
        }
        *result = spread_of_step(self, plan->models, step);
        traits |= result->traits;
    }
    return traits;
}

/* ---- Queries ---- */

static double least_unless_zero(const double *values, size_t count)
{
    double least = 1;
    for (size_t i = 0; i < count; i++)
        least = lesser_unless_zero(least, fabs(values[i]));
    return least;
}

/* Plugins hold them in double, in either precision, but multiply them by other small numbers. */
static bool has_tiny_weight(const guard *self, const hmsx_models *models, int32_t slot)
{
    return least_unless_zero(models->category_weights[slot].values, self->categories) < 0x1p-500;
}

static bool component_is_doubtful(const guard *self, const hmsx_models *models,
                                  const hmsx_likelihood_query *query,
                                  const hmsx_component *component)
{
    const row_spread above =
        spread_of_product(*spread_of_buffer(self, component->buffer, query->partition),
                          spread_of_frequencies(self, models, component->frequencies));
    bool doubtful =
        (above.traits & TRAIT_DOUBTFUL) || has_tiny_weight(self, models, component->weights);
    for (int32_t order = 0; component->child != HMSX_NONE && order <= query->order; order++) {
        const row_spread whole =
            spread_of_product(above, across(self, matrix_of_order(component, order),
                                            component->child, query->partition));
        doubtful |= (whole.traits & TRAIT_DOUBTFUL) || whole.bits > 3 * self->most_bits;
    }
    return doubtful;
}

bool likelihood_is_doubtful(const guard *self, const hmsx_models *models,
                            const hmsx_likelihood_query *query)
{
    for (size_t m = 0; m < query->component_count; m++)
        if (component_is_doubtful(self, models, query, &query->components[m]))
            return true;
    return false;
}

/* `matrix` may be HMSX_NONE. */
static bool node_is_doubtful(const guard *self, int32_t postorder, int32_t preorder, int32_t matrix)
{
    unsigned traits = 0;
    for (int32_t partition = 0; (size_t)partition < self->partitions.count; partition++) {
        if (self->partitions.items[partition].pattern_count == 0)
            continue;
        traits |= as_factor(self, *spread_of_buffer(self, preorder, partition)).traits;
        traits |= matrix == HMSX_NONE ? spread_of_buffer(self, postorder, partition)->traits
                                      : across(self, matrix, postorder, partition).traits;
    }
    return traits & TRAIT_DOUBTFUL;
}

bool derivative_is_doubtful(const guard *self, const hmsx_models *models, int32_t weights,
                            const hmsx_derivative_edge *edge)
{
    return node_is_doubtful(self, edge->postorder, edge->preorder, edge->matrix) ||
           has_tiny_weight(self, models, weights);
}

bool cross_products_are_doubtful(const guard *self, const hmsx_models *models,
                                 const hmsx_cross_product_query *query)
{
    double shortest = 1;
    for (size_t e = 0; e < query->edge_count; e++) {
        const hmsx_cross_product_edge *edge = &query->edges[e];
        if (node_is_doubtful(self, edge->postorder, edge->preorder, HMSX_NONE))
            return true;
        shortest = lesser_unless_zero(shortest, edge->length);
    }

    /* A device without doubles multiplies these in floats. */
    const double least_factor =
        shortest * least_unless_zero(models->pattern_weights.values, self->patterns) *
        least_unless_zero(models->category_rates[query->rates].values, self->categories);
    return least_factor < ldexp(1, -2 * (int)self->most_bits) ||
           has_tiny_weight(self, models, query->weights);
}

bool adjoint_is_doubtful(const guard *self, const hmsx_models *models,
                         const hmsx_adjoint_query *query, const hmsx_adjoint_edge *edge)
{
    if (node_is_doubtful(self, query->root_postorder, query->root_preorder, HMSX_NONE) ||
        has_tiny_weight(self, models, query->weights))
        return true;
    return edge && (node_is_doubtful(self, edge->postorder, edge->above.destination, HMSX_NONE) ||
                    node_is_doubtful(self, edge->above.sibling, edge->above.parent,
                                     edge->above.sibling_matrix));
}

/* Such frequencies and weights fit any precision. */
static inline bool are_ordinary(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= 0x1p-24 && values[i] <= 1))
            return false;
    }
    return true;
}

/* Most queries are at a root, and are cleared without working out their spread. */
static inline bool is_ordinary_root(const guard *self, const hmsx_models *models,
                                    const hmsx_likelihood_query *query)
{
    const hmsx_component *root = query->components;
    return query->component_count == 1 && root->child == HMSX_NONE &&
           !(spread_of_buffer(self, root->buffer, query->partition)->traits & TRAIT_DOUBTFUL) &&
           models->frequency_steps[root->frequencies] == 0 &&
           are_ordinary(models->frequencies[root->frequencies].values, self->states) &&
           are_ordinary(models->category_weights[root->weights].values, self->categories);
}

static bool any_query_is_doubtful(const guard *self, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->likelihood_count; k++)
        if (!is_ordinary_root(self, plan->models, &plan->likelihoods[k]) &&
            likelihood_is_doubtful(self, plan->models, &plan->likelihoods[k]))
            return true;
    const hmsx_derivative_query *query = plan->derivatives;
    for (size_t e = 0; query && e < query->edge_count; e++)
        if (derivative_is_doubtful(self, plan->models, query->weights, &query->edges[e]))
            return true;
    return plan->cross_products &&
           cross_products_are_doubtful(self, plan->models, plan->cross_products);
}

bool assess_plan(guard *self, const hmsx_plan *plan)
{
    unsigned traits = assess_matrices(self, plan);
    traits |= assess_combinations(self, plan);
    traits |= assess_partials(self, plan);
    return (traits & TRAIT_DOUBTFUL) || any_query_is_doubtful(self, plan);
}
