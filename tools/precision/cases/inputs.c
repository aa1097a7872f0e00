#include "inputs.h"

#include "alignments.h"
#include "tools/common/allocate.h"

#include <float.h>
#include <math.h>

static double draw_length(rng *random, length_kind kind, bool is_tip, double usual)
{
    switch (kind) {
    case LENGTHS_SHORT:
        return rng_log_uniform(random, 1e-8, 0.01);
    case LENGTHS_LONG:
        return rng_log_uniform(random, 1, 100);
    case LENGTHS_WIDE:
        if (rng_chance(random, 0.2))
            return rng_chance(random, 0.5) ? 0 : 100;
        return rng_log_uniform(random, 1e-12, 100);
    case LENGTHS_EQUAL:
        return 0.1;
    case LENGTHS_POLYTOMIES:
    case LENGTHS_NEAR_POLYTOMIES:
        if (is_tip || rng_chance(random, 0.05))
            return rng_log_uniform(random, 1e-4, 0.05);
        return kind == LENGTHS_POLYTOMIES ? 0 : 1e-8;
    case LENGTHS_STAR:
        return is_tip ? rng_log_uniform(random, 5e-4, 2e-3) : 0;
    case LENGTHS_ENDLESS:
        return rng_log_uniform(random, 1e12, 1e20);
    default:
        return usual;
    }
}

static double category_rate(const inputs *self, int32_t category, double usual)
{
    int32_t last = self->spec.problem.categories - 1;
    if (category == 0 && inputs_have(self, ZERO_RATE))
        return 0;
    if (category == 0 && inputs_have(self, TINY_RATE | GAMMA_RATES))
        return self->spec.tiny;
    if (inputs_have(self, GAMMA_RATES))
        return category == last ? 4 : 1e-19 * pow(1e-26, last - 1 - category);
    if (inputs_have(self, FAR_RATES) && last > 0)
        return 1e-6 * pow(2e7, (double)category / last);
    return inputs_have(self, FAST_RATES) ? 3 + usual : usual;
}

static void adjust_categories(const inputs *self, struct model *process)
{
    int32_t last = process->categories - 1;
    for (int32_t c = 0; c <= last; c++) {
        process->rates[c] = category_rate(self, c, process->rates[c]);
        if (inputs_have(self, FAR_COMPONENTS) && process != &self->problem.models[0])
            process->rates[c] /= 1000;
        /* The fast categories, which fit random data best, get the smallest weights. */
        if (inputs_have(self, TINY_WEIGHTS) && c > 0)
            process->weights[c] = c == 1 ? 0 : pow(1e-100, (double)c / last);
    }
}

static void shrink_frequencies(rng *random, double tiny, struct model *process)
{
    for (int32_t i = 1; i < process->states; i++)
        process->frequencies[i] = i == 1 ? tiny : i == 2 ? 0 : rng_log_uniform(random, tiny, 1e-6);
}

static void draw_problem(rng *random, inputs *self)
{
    const problem_spec *spec = &self->spec.problem;
    problem *made = &self->problem;
    struct phylo_error error;
    require_made(problem_draw(*spec, rng_bits(random), made, &error), &error);
    for (int32_t node = 0; node < made->tree.root; node++)
        made->tree.lengths[node] =
            draw_length(random, self->spec.lengths, node < spec->tips, made->tree.lengths[node]);
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        adjust_categories(self, &made->models[slot]);

    tips_free(made->tips, spec->tips);
    require_made(tips_create(random, &made->tree, &made->models[0], spec->patterns, spec->data,
                             spec->form, &made->tips, &error),
                 &error);
    alignment_adjust(random, self->spec.traits, made);

    /* After the data are drawn, so that they hold rare states and unlikely changes too. */
    for (int32_t slot = 0; slot < PROBLEM_MODELS; slot++)
        process_draw(random, self->spec.process, &made->models[slot]);
    /* No solver finds the eigenvalue 0 exactly, and on such branches that shows. */
    if (self->spec.lengths == LENGTHS_ENDLESS)
        made->models[0].real[0] += rng_chance(random, 0.5) ? DBL_EPSILON : -DBL_EPSILON;
    if (inputs_have(self, TINY_FREQUENCIES))
        shrink_frequencies(random, self->spec.tiny, &made->models[0]);
    for (size_t p = 0; inputs_have(self, TINY_PATTERN_WEIGHTS) && p < self->patterns; p++)
        made->pattern_weights[p] *= self->spec.tiny;
}

/* Partitions are interleaved and unequal. With more than three, the last is empty. */
static void draw_partitions(rng *random, inputs *self)
{
    int32_t used = self->partition_count - (self->partition_count > 3);
    self->partitions = NEW_ARRAY(int32_t, self->patterns);
    for (size_t p = 0; p < self->patterns; p++)
        self->partitions[p] = (int32_t)(used * pow(rng_between(random, 0, 1), 2));
}

static void list_updates(inputs *self)
{
    const struct tree *phylogeny = &self->problem.tree;
    int32_t slots = self->components > 1 || self->partition_count > 1 ? PROBLEM_MODELS : 1;
    self->update_count = (size_t)slots * (phylogeny->node_count + 2);
    self->updates = NEW_ARRAY(hmsx_matrix_update, self->update_count);

    hmsx_matrix_update *next = self->updates;
    for (int32_t slot = 0; slot < slots; slot++) {
        for (int32_t node = 0; node < phylogeny->root; node++)
            *next++ = (hmsx_matrix_update){problem_matrix(&self->problem, slot, node), slot, slot,
                                           0, phylogeny->lengths[node]};
    }
    self->probability_count = (size_t)(next - self->updates);
    for (int32_t slot = 0; slot < slots; slot++) {
        *next++ = (hmsx_matrix_update){problem_matrix(&self->problem, slot, phylogeny->root), slot,
                                       slot, 1, 0};
        for (int32_t order = 1; order <= 2; order++)
            *next++ =
                (hmsx_matrix_update){inputs_edge_derivative(self, slot, order), slot, slot, order,
                                     phylogeny->lengths[phylogeny->right[phylogeny->root]]};
    }
}

static void draw_matrix_factors(rng *random, inputs *self)
{
    double *factors = self->matrix_factors = NEW_ARRAY(double, self->update_count);
    for (size_t i = 0; i < self->update_count; i++) {
        if (inputs_have(self, TINY_MATRICES))
            factors[i] = rng_log_uniform(random, self->spec.tiny, 1);
        else
            factors[i] =
                inputs_have(self, SCALED_MATRICES) ? rng_log_uniform(random, 1e-6, 1e6) : 1;
    }
    /* The edge's derivatives are divided by its likelihood, which must not make them overflow. */
    const struct tree *phylogeny = &self->problem.tree;
    for (int32_t order = 1; inputs_have(self, TINY_MATRICES) && order <= 2; order++)
        factors[phylogeny->root + order] = factors[phylogeny->right[phylogeny->root]];
}

inputs inputs_create(const case_spec *spec, uint64_t seed)
{
    rng random = {case_seed(spec, seed)};
    inputs self = {
        .spec = *spec,
        .states = spec->problem.states,
        .categories = spec->problem.categories,
        .patterns = spec->problem.patterns,
        .components = spec->traits & MIXTURE ? 2 : 1,
        .partition_count = spec->partitions > 0 ? spec->partitions : 1,
    };
    self.matrix_size = self.categories * self.states * self.states;
    draw_problem(&random, &self);
    self.edge_count = inputs_have(&self, NO_GRADIENTS | MIXTURE) ? 0 : self.problem.tree.root;
    draw_partitions(&random, &self);
    list_updates(&self);
    draw_matrix_factors(&random, &self);
    return self;
}

void inputs_free(inputs *self)
{
    problem_free(&self->problem);
    free(self->partitions);
    free(self->updates);
    free(self->matrix_factors);
}

int32_t inputs_eigen_slot(const inputs *self, const hmsx_matrix_update *update, size_t category)
{
    return inputs_have(self, BY_CATEGORY) ? (int32_t)(category % PROBLEM_MODELS) : update->eigen;
}

int32_t inputs_edge_derivative(const inputs *self, int32_t slot, int32_t order)
{
    return problem_spare_matrix(&self->problem) + 2 * slot + order - 1;
}

int32_t inputs_free_matrix(const inputs *self)
{
    _Static_assert(2 * PROBLEM_MODELS + COMBINATION_KINDS <= SPARE_MATRICES, "too few matrices");
    return problem_spare_matrix(&self->problem) + 2 * PROBLEM_MODELS;
}
