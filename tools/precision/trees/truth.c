#include "truth.h"

#include "exponential.h"
#include "tools/common/allocate.h"

#include <math.h>

/* One node in one category. The vectors are for the pattern at hand. */
typedef struct branch {
    long double *matrix;   /* [S][S] */
    long double *by_entry; /* The log-likelihood's derivatives by those. */
    long double *below;    /* The data below the node, given its state. */
    long double *seen;     /* The same, given its parent's. */
    long double *outside;  /* All other data, and the node's state. */
} branch;

typedef struct solver {
    const study *task;
    size_t states, root;
    branch *branches; /* [C][node] */
    study_truth *found;
} solver;

static branch *category_branches(const solver *self, size_t category)
{
    return self->branches + category * self->task->node_count;
}

static size_t model_of(const solver *self, size_t category)
{
    return self->task->spec.is_mixture ? category : 0;
}

static const double *rate_matrix_of(const solver *self, size_t category)
{
    return self->task->q + model_of(self, category) * self->states * self->states;
}

static long double distance_of(const solver *self, size_t category, size_t node)
{
    return (long double)self->task->rates[category] * self->task->lengths[node];
}

static void create_branches(solver *self, size_t category)
{
    const size_t states = self->states, square = states * states;
    for (size_t node = 0; node <= self->root; node++) {
        long double *room = NEW_ARRAY(long double, 2 * square + 3 * states);
        long double *vectors = room + 2 * square;
        category_branches(self, category)[node] =
            (branch){room, room + square, vectors, vectors + states, vectors + 2 * states};
        exponentiate_with_derivative(states, rate_matrix_of(self, category),
                                     distance_of(self, category, node), room, NULL);
    }
}

/* ---- One pattern ---- */

/* Returns the category's likelihood, without its weight. */
static long double go_up(const solver *self, size_t category, size_t pattern)
{
    const study *task = self->task;
    const size_t states = self->states;
    branch *branches = category_branches(self, category);
    for (size_t node = 0; node <= self->root; node++) {
        const bool is_tip = node < (size_t)task->spec.tips;
        const uint64_t set = is_tip ? task->sets[node * task->spec.patterns + pattern] : UINT64_MAX;
        for (size_t i = 0; i < states; i++)
            branches[node].below[i] = set >> i & 1;
    }
    for (size_t node = 0; node < self->root; node++) {
        branch *at = &branches[node];
        for (size_t i = 0; i < states; i++) {
            at->seen[i] = 0;
            for (size_t j = 0; j < states; j++)
                at->seen[i] += at->matrix[i * states + j] * at->below[j];
            branches[task->parents[node]].below[i] *= at->seen[i];
        }
    }

    branch *root = &branches[self->root];
    long double likelihood = 0;
    for (size_t i = 0; i < states; i++) {
        root->outside[i] = task->frequencies[model_of(self, category) * states + i];
        likelihood += root->outside[i] * root->below[i];
    }
    return likelihood;
}

/* The data that are not below a node, with state i at its parent. */
static long double outside_parent(const solver *self, const branch *branches, size_t node, size_t i)
{
    const int32_t parent = self->task->parents[node];
    long double product = branches[parent].outside[i];
    for (size_t other = 0; other < (size_t)parent; other++) {
        if (other != node && self->task->parents[other] == parent)
            product *= branches[other].seen[i];
    }
    return product;
}

static void go_down(const solver *self, size_t category, long double share)
{
    const size_t states = self->states;
    branch *branches = category_branches(self, category);
    for (size_t node = self->root; node-- > 0;) {
        branch *at = &branches[node];
        for (size_t j = 0; j < states; j++)
            at->outside[j] = 0;
        for (size_t i = 0; i < states; i++) {
            const long double above = outside_parent(self, branches, node, i);
            for (size_t j = 0; j < states; j++) {
                at->outside[j] += above * at->matrix[i * states + j];
                at->by_entry[i * states + j] += share * above * at->below[j];
            }
        }
    }
}

static void add_category(const solver *self, size_t category, size_t pattern, long double own,
                         long double likelihood)
{
    const study *task = self->task;
    const size_t states = self->states;
    study_truth *found = self->found;
    const long double weight = task->weights[category];
    const long double share = task->pattern_weights[pattern] / likelihood;
    go_down(self, category, share * weight);

    const branch *branches = category_branches(self, category);
    found->gradients.category_weights[category] += (double)(share * own);
    found->category_posteriors[pattern * task->spec.categories + category] =
        (double)(weight * own / likelihood);
    for (size_t i = 0; i < states; i++) {
        found->gradients.frequencies[model_of(self, category) * states + i] +=
            (double)(share * weight * branches[self->root].below[i]);
        for (size_t node = 0; node <= self->root; node++)
            found->state_posteriors[(node * task->spec.patterns + pattern) * states + i] +=
                (double)(weight * branches[node].outside[i] * branches[node].below[i] / likelihood);
    }
}

static void add_pattern(const solver *self, size_t pattern)
{
    const study *task = self->task;
    long double *own = NEW_ARRAY(long double, task->spec.categories), likelihood = 0;
    for (int32_t c = 0; c < task->spec.categories; c++) {
        own[c] = go_up(self, c, pattern);
        likelihood += task->weights[c] * own[c];
    }
    for (int32_t c = 0; c < task->spec.categories; c++)
        add_category(self, c, pattern, own[c], likelihood);
    self->found->log_likelihood += (double)(task->pattern_weights[pattern] * logl(likelihood));
    self->found->total_weight += task->pattern_weights[pattern];
    free(own);
}

/* ---- One branch ---- */

static void add_branch(const solver *self, size_t category, size_t node)
{
    const size_t states = self->states, square = states * states;
    const branch *at = &category_branches(self, category)[node];
    const double *q = rate_matrix_of(self, category), speed = rate_matrix_speed(states, q);
    long double slope = 0, size = 0;
    for (size_t i = 0; i < states; i++) {
        for (size_t j = 0; j < states; j++) {
            long double change = 0;
            for (size_t k = 0; k < states; k++)
                change += q[i * states + k] * at->matrix[k * states + j];
            slope += at->by_entry[i * states + j] * change;
            /* Q is a matrix with no negative entry, less the speed on its diagonal. */
            size +=
                at->by_entry[i * states + j] * (change + 2 * speed * at->matrix[i * states + j]);
        }
    }

    study_truth *found = self->found;
    const double rate = self->task->rates[category], length = self->task->lengths[node];
    found->gradients.lengths[node] += (double)(rate * slope);
    found->length_sizes[node] += (double)(rate * size);
    found->gradients.category_rates[category] += (double)(length * slope);
    found->rate_sizes[category] += (double)(length * size);
    found->most_jumps = fmax(found->most_jumps, speed * rate * length);

    exponentiate_with_derivative(states, q, distance_of(self, category, node), at->matrix,
                                 at->by_entry);
    for (size_t k = 0; k < square; k++)
        found->gradients.rate_matrix[model_of(self, category) * square + k] +=
            (double)at->by_entry[k];
}

study_truth study_truth_find(const study *task)
{
    const size_t categories = task->spec.categories, patterns = task->spec.patterns;
    const size_t nodes = task->node_count, states = task->spec.states;
    study_truth found = {
        .gradients = gradients_create(task),
        .length_sizes = NEW_ARRAY(double, nodes),
        .rate_sizes = NEW_ARRAY(double, categories),
        .category_posteriors = NEW_ARRAY(double, (patterns * categories)),
        .state_posteriors = NEW_ARRAY(double, (nodes * patterns * states)),
    };
    solver self = {task, states, nodes - 1, NEW_ARRAY(branch, (categories * nodes)), &found};
    for (size_t c = 0; c < categories; c++)
        create_branches(&self, c);
    for (size_t pattern = 0; pattern < patterns; pattern++)
        add_pattern(&self, pattern);
    for (size_t c = 0; c < categories; c++)
        for (size_t node = 0; node < self.root; node++)
            add_branch(&self, c, node);

    for (size_t k = 0; k < categories * nodes; k++)
        free(self.branches[k].matrix);
    free(self.branches);
    return found;
}

void study_truth_free(study_truth *self)
{
    gradients_free(&self->gradients);
    free(self->length_sizes);
    free(self->rate_sizes);
    free(self->category_posteriors);
    free(self->state_posteriors);
}
