/*
 * A sampler's life: propose, recompute what changed into spare buffers, then keep or undo.
 * Whatever a back end caches or defers, each result must equal a fresh evaluation.
 */
#include "scenarios.h"

#include <string.h>

enum { MOST_TIPS = 16, MOST_NODES = 2 * MOST_TIPS - 1, MOST_STEPS = 400, SOURCES = 2 };

static const struct {
    problem_spec spec;
    int steps;
} walks[] = {
    {{16, 4, 50, 4, .form = TIPS_AS_STATES}, MOST_STEPS},
    {{9, 4, 70, 1, .kind = MODEL_COMPLEX, .form = TIPS_MIXED}, MOST_STEPS},
    {{5, 2, 20, 3, .form = TIPS_MIXED}, MOST_STEPS},
    {{8, 20, 30, 2, .kind = MODEL_IRREVERSIBLE, .form = TIPS_MIXED}, 150},
    {{5, 61, 20, 1, .form = TIPS_AS_STATES}, 50},
    {{7, 14, 1, 2, .kind = MODEL_COMPLEX, .form = TIPS_MIXED}, 150},
    {{12, 4, 30, 2, TREE_LADDER, .form = TIPS_MIXED}, 150},
    {{8, 4, 5000, 2, .form = TIPS_MIXED}, 50},
};

/** All that a proposal can change, so that undoing one is an assignment. */
typedef struct position {
    int32_t parents[MOST_NODES];
    double lengths[MOST_NODES];
    int eigen_source, rate_source, tip_sources[MOST_TIPS];
    bool buffer_sides[MOST_NODES], matrix_sides[MOST_NODES];
} position;

typedef struct walker {
    const problem *sources; /* Two problems of one shape, whose parts the walk mixes. */
    int32_t tips, nodes, root;
    hmsx_instance instance;
    rng random;
    position now;
    bool stale_matrices[MOST_NODES], stale_buffers[MOST_NODES];
} walker;

static int32_t matrix_of(const walker *self, int32_t node)
{
    return problem_matrix(self->sources, self->now.matrix_sides[node], node);
}

static int32_t buffer_of(const walker *self, int32_t node)
{
    return problem_buffer(self->sources, self->now.buffer_sides[node], node);
}

/* ---- Sending a position's inputs ---- */

static void load_eigen_system(const walker *self, hmsx_instance instance, int source)
{
    assert_ok(model_load_eigen_system(&self->sources[source].models[0], instance, 0));
}

static void load_rates(const walker *self, hmsx_instance instance, int source)
{
    const model *process = &self->sources[source].models[0];
    assert_ok(hmsx_set_category_rates(instance, 0, process->rates, process->categories));
}

static void load_tip(const walker *self, hmsx_instance instance, int32_t node, int source)
{
    assert_ok(tip_load(&self->sources[source].tips[node], instance, node));
}

/** Brings an instance that holds the inputs of one position to those of the current one. */
static void load_changes(const walker *self, hmsx_instance instance, const position *held)
{
    if (held->eigen_source != self->now.eigen_source)
        load_eigen_system(self, instance, self->now.eigen_source);
    if (held->rate_source != self->now.rate_source)
        load_rates(self, instance, self->now.rate_source);
    for (int32_t t = 0; t < self->tips; t++)
        if (held->tip_sources[t] != self->now.tip_sources[t])
            load_tip(self, instance, t, self->now.tip_sources[t]);
}

static double fresh_log_likelihood(const walker *self)
{
    hmsx_instance instance;
    assert_ok(problem_load(self->sources, &reference_backend, &instance));
    load_changes(self, instance, &(position){0});
    double value;
    assert_ok(hmsx_tree_log_likelihood(instance, 0, self->now.parents, self->now.lengths,
                                       self->nodes, &value));
    assert_ok(hmsx_destroy(instance));
    return value;
}

/* ---- Recomputing ---- */

static void update_matrix(const walker *self, int32_t node)
{
    hmsx_matrix_update update = {.matrix = matrix_of(self, node),
                                 .length = self->now.lengths[node]};
    assert_ok(hmsx_update_matrices(self->instance, &update, 1));
}

static void update_buffer(const walker *self, int32_t node)
{
    int32_t children[2] = {0};
    int found = 0;
    for (int32_t child = 0; child < self->nodes && found < 2; child++)
        if (self->now.parents[child] == node)
            children[found++] = child;
    hmsx_operation operation = {buffer_of(self, node), buffer_of(self, children[0]),
                                matrix_of(self, children[0]), buffer_of(self, children[1]),
                                matrix_of(self, children[1])};
    assert_ok(hmsx_update_partials(self->instance, &operation, 1));
}

static void update_stale_subtree(walker *self, int32_t node)
{
    if (self->stale_matrices[node]) {
        self->now.matrix_sides[node] = !self->now.matrix_sides[node];
        update_matrix(self, node);
    }
    if (self->stale_buffers[node]) {
        for (int32_t child = 0; child < self->nodes; child++)
            if (self->now.parents[child] == node)
                update_stale_subtree(self, child);
        self->now.buffer_sides[node] = !self->now.buffer_sides[node];
        update_buffer(self, node);
    }
    self->stale_matrices[node] = self->stale_buffers[node] = false;
}

/* ---- Proposals ---- */

static void mark_ancestors(walker *self, int32_t node)
{
    while ((node = self->now.parents[node]) != HMSX_NONE)
        self->stale_buffers[node] = true;
}

static void mark_branch(walker *self, int32_t node)
{
    self->stale_matrices[node] = true;
    mark_ancestors(self, node);
}

static void mark_all_branches(walker *self)
{
    for (int32_t node = 0; node < self->root; node++)
        mark_branch(self, node);
}

static bool descends_from(const walker *self, int32_t node, int32_t ancestor)
{
    while (node != HMSX_NONE && node != ancestor)
        node = self->now.parents[node];
    return node == ancestor;
}

static void exchange_subtrees(walker *self, int32_t one, int32_t other)
{
    if (descends_from(self, one, other) || descends_from(self, other, one))
        return;
    int32_t parent = self->now.parents[one];
    self->now.parents[one] = self->now.parents[other];
    self->now.parents[other] = parent;
    mark_ancestors(self, one);
    mark_ancestors(self, other);
}

static void propose(walker *self)
{
    int32_t node = rng_below(&self->random, self->root);
    int32_t kind = rng_below(&self->random, 20);
    if (kind < 7) {
        self->now.lengths[node] = rng_between(&self->random, 0.03, 0.5);
        mark_branch(self, node);
    } else if (kind < 15) {
        exchange_subtrees(self, node, rng_below(&self->random, self->root));
    } else if (kind < 17) {
        self->now.tip_sources[node % self->tips] ^= 1;
        mark_ancestors(self, node % self->tips);
    } else if (kind < 18) {
        self->now.eigen_source ^= 1;
        mark_all_branches(self);
    } else if (kind < 19) {
        self->now.rate_source ^= 1;
        mark_all_branches(self);
    } else {
        scatter_patterns(&self->random, self->sources, self->instance, 1 + node % 4);
    }
}

/* ---- Overwriting an input between an update and its result ---- */

typedef enum victim { EIGEN, RATES, TIP, SET_MATRIX, BUILT_MATRIX, PARTIALS, NOTHING } victim;

static void fill_with_ones(const walker *self, int32_t buffer)
{
    const problem_spec *spec = &self->sources->spec;
    size_t count = (size_t)spec->categories * spec->patterns * spec->states;
    double *ones = NEW_ARRAY(double, count);
    for (size_t i = 0; i < count; i++)
        ones[i] = 1;
    assert_ok(hmsx_set_partials(self->instance, buffer, ones, count));
    free(ones);
}

static void overwrite(const walker *self, victim what, int32_t node)
{
    hmsx_instance instance = self->instance;
    hmsx_matrix_update wrong = {.matrix = matrix_of(self, node), .length = 3};
    if (what == EIGEN)
        load_eigen_system(self, instance, !self->now.eigen_source);
    else if (what == RATES)
        load_rates(self, instance, !self->now.rate_source);
    else if (what == TIP)
        load_tip(self, instance, node, !self->now.tip_sources[node]);
    else if (what == SET_MATRIX)
        assert_ok(model_load_rate_matrix(&self->sources->models[1], instance, wrong.matrix));
    else if (what == BUILT_MATRIX)
        assert_ok(hmsx_update_matrices(instance, &wrong, 1));
    else if (what == PARTIALS)
        fill_with_ones(self, buffer_of(self, node));
}

static void repair(const walker *self, victim what, int32_t node)
{
    if (what == EIGEN)
        load_eigen_system(self, self->instance, self->now.eigen_source);
    else if (what == RATES)
        load_rates(self, self->instance, self->now.rate_source);
    else if (what == TIP)
        load_tip(self, self->instance, node, self->now.tip_sources[node]);
    else if (what == SET_MATRIX || what == BUILT_MATRIX)
        update_matrix(self, node);
    else if (what == PARTIALS)
        update_buffer(self, node);
}

static double root_log_likelihood(const walker *self)
{
    double value;
    assert_ok(hmsx_root_log_likelihood(self->instance, 0, buffer_of(self, self->root), &value));
    return value;
}

static double log_likelihood_despite_overwriting(walker *self)
{
    victim what = rng_chance(&self->random, 0.5) ? rng_below(&self->random, NOTHING) : NOTHING;
    int32_t node = rng_below(&self->random, what == TIP ? self->tips : self->root);
    if (what == PARTIALS)
        node = self->tips + rng_below(&self->random, self->root - self->tips);

    overwrite(self, what, node);
    double value = root_log_likelihood(self);
    repair(self, what, node);
    return value;
}

/* ---- The walk ---- */

/** Every back end takes the same walk, so the first fills in `expected` for the others. */
static void walk(const backend *target, const problem *sources, int steps, double *expected)
{
    const tree *start = &sources->tree;
    walker self = {sources, start->tip_count, start->node_count, start->root,
                   .random = {sources->seed}};
    memcpy(self.now.parents, start->parents, self.nodes * sizeof *start->parents);
    memcpy(self.now.lengths, start->lengths, self.nodes * sizeof *start->lengths);
    assert_ok(problem_load(sources, target, &self.instance));
    mark_all_branches(&self);
    update_stale_subtree(&self, self.root);
    double current = fresh_log_likelihood(&self);

    for (int step = 0; step < steps; step++) {
        char label[32];
        snprintf(label, sizeof label, "step %d", step);
        position before = self.now;
        for (int moves = 1 + rng_below(&self.random, 2); moves > 0; moves--)
            propose(&self);
        load_changes(&self, self.instance, &before);
        update_stale_subtree(&self, self.root);

        if (expected[step] == 0)
            expected[step] = fresh_log_likelihood(&self);
        /* Some proposals are kept or dropped without a look at their likelihood. */
        if (rng_chance(&self.random, 0.9))
            assert_close(target, label, log_likelihood_despite_overwriting(&self), expected[step],
                         0);

        if (rng_chance(&self.random, 0.5)) {
            current = expected[step];
            continue;
        }
        position rejected = self.now;
        self.now = before;
        load_changes(&self, self.instance, &rejected);
        if (rng_chance(&self.random, 0.5))
            assert_close(target, "an undo", root_log_likelihood(&self), current, 0);
    }
    assert_ok(hmsx_destroy(self.instance));
}

START_TEST(every_step_equals_a_fresh_evaluation)
{
    problem sources[SOURCES];
    for (int i = 0; i < SOURCES; i++)
        sources[i] = problem_create(walks[_i].spec, 1000 + SOURCES * _i + i);
    double expected[MOST_STEPS] = {0};
    FOR_EACH_BACKEND (target)
        walk(target, sources, walks[_i].steps, expected);
    for (int i = 0; i < SOURCES; i++)
        problem_free(&sources[i]);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("random walk");
    tcase_add_loop_test(cases, every_step_equals_a_fresh_evaluation, 0, COUNT_OF(walks));
    Suite *suite = suite_create("random walk");
    suite_add_tcase(suite, cases);
    return suite;
}
