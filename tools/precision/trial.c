#include "trial.h"

#include "judge.h"
#include "tools/common/allocate.h"
#include "tools/precision/cases/given.h"

#include <string.h>

/* Reading a matrix back from a GPU is slow, so a large tree's are sampled. */
enum { MOST_MATRICES_READ = 48 };

typedef struct trial {
    attempt turn;
    const inputs *data;
    const oracle *answers;
    hmsx_instance instance;
    observation *seen;
} trial;

static judge start_pass(trial *self, matrix_source source, const char *pass)
{
    return judge_create(&self->turn, self->data, self->answers, source,
                        self->turn.record->target->precision, pass);
}

static hmsx_status check_details(trial *self)
{
    const backend *target = self->turn.record->target;
    hmsx_details details = {.size = sizeof details};
    TRY(hmsx_get_details(self->instance, &details));
    bool is_coarser = details.precision == HMSX_SINGLE && target->precision == HMSX_DOUBLE;
    if (is_coarser || strcmp(details.device, target->device) != 0 ||
        strcmp(details.kernel, target->kernel) != 0) {
        self->turn.failed = true;
        results_add_finding(self->turn.all, target, self->turn.case_name, false,
                            "the instance says that it is %s %s %s", details.device, details.kernel,
                            precision_names[details.precision]);
    }
    return HMSX_OK;
}

static hmsx_status judge_likelihood(trial *self, const judge *rules)
{
    TRY(evaluation_prune(self->data, self->instance));
    TRY(observe_root(self->data, self->instance, self->seen));
    judge_root(rules, &self->seen->root);
    return HMSX_OK;
}

static hmsx_status judge_the_rest(trial *self, const judge *rules)
{
    TRY(evaluation_descend(self->data, self->instance));
    TRY(observe_derivatives(self->data, self->instance, self->seen));
    judge_derivatives(rules, self->seen);
    TRY(observe_cross_products(self->data, self->instance, self->seen));
    judge_cross_products(rules, self->seen);
    TRY(observe_partials(self->data, self->instance, self->seen));
    judge_partials(rules, self->seen);
    return HMSX_OK;
}

static hmsx_status read_matrices(trial *self, const judge *rules)
{
    const inputs *data = self->data;
    size_t stride = 1 + data->update_count / MOST_MATRICES_READ;
    double *matrix = NEW_ARRAY(double, data->matrix_size);
    comparison entries = {.turn = &self->turn, .kind = MEASURE_MATRICES, .what = "matrix entries"};
    hmsx_status status = HMSX_OK;
    for (size_t u = 0; u < data->update_count && status == HMSX_OK; u++) {
        if (u % stride != 0 && data->updates[u].order == 0)
            continue;
        status =
            hmsx_get_matrix(self->instance, data->updates[u].matrix, matrix, data->matrix_size);
        if (status == HMSX_OK)
            judge_matrix(rules, &entries, u, matrix);
    }
    comparison_finish(&entries);
    free(matrix);
    return status;
}

/* Derivatives span more than probabilities, and may move the instance. So they are built later. */
static hmsx_status with_built_matrices(trial *self)
{
    const inputs *data = self->data;
    size_t first = data->probability_count;
    judge rules = start_pass(self, MATRICES_BUILT, "the device's own matrices");
    TRY(evaluation_build(data, self->instance, data->updates, first));
    TRY(judge_likelihood(self, &rules));
    TRY(evaluation_build(data, self->instance, &data->updates[first], data->update_count - first));
    TRY(judge_the_rest(self, &rules));
    return read_matrices(self, &rules);
}

/* As a sampler does: change the first tip's branch, then change it back. */
static hmsx_status with_a_rejected_proposal(trial *self)
{
    judge rules = start_pass(self, MATRICES_BUILT, "one branch changed and restored");
    hmsx_matrix_update moves[] = {self->data->updates[0], self->data->updates[0]};
    moves[0].length += 0.5;
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        TRY(evaluation_build(self->data, self->instance, &moves[i], 1));
        TRY(evaluation_prune_path(self->data, self->instance));
        TRY(observe_root(self->data, self->instance, self->seen));
    }
    judge_root(&rules, &self->seen->root);
    return HMSX_OK;
}

static hmsx_status with_given_matrices(trial *self)
{
    judge rules = start_pass(self, MATRICES_GIVEN, "given matrices");
    TRY(given_set(self->data, self->answers->matrices, (alteration){0}, self->instance));
    TRY(judge_likelihood(self, &rules));
    TRY(judge_the_rest(self, &rules));
    TRY(observe_combinations(self->data, self->instance, self->seen));
    judge_combinations(&rules, self->seen);
    return HMSX_OK;
}

static hmsx_status with_one_call(trial *self)
{
    const struct tree *phylogeny = &self->data->problem.tree;
    judge rules = start_pass(self, MATRICES_BUILT, "hmsx_tree_gradient");
    double log_likelihood, *gradient = NEW_ARRAY(double, phylogeny->node_count);
    hmsx_status status =
        hmsx_tree_gradient(self->instance, 0, phylogeny->parents, phylogeny->lengths,
                           phylogeny->node_count, &log_likelihood, gradient);
    if (status == HMSX_OK)
        judge_tree_gradient(&rules, log_likelihood, gradient);
    free(gradient);
    return status;
}

static hmsx_status run_passes(trial *self)
{
    const inputs *data = self->data;
    TRY(check_details(self));
    TRY(hmsx_set_pattern_weights(self->instance, self->answers->weights, data->patterns));
    TRY(evaluation_set_partitions(data, self->instance));
    if (!inputs_can_be_built(data))
        return with_given_matrices(self);

    TRY(with_built_matrices(self));
    /* From here on, an instance that has moved would only repeat the run in double precision. */
    if (attempt_has_moved(&self->turn, self->instance))
        return HMSX_OK;
    TRY(with_a_rejected_proposal(self));
    TRY(with_given_matrices(self));
    bool has_one_model = data->partition_count == 1 && !inputs_have(data, BY_CATEGORY);
    return data->edge_count > 0 && has_one_model ? with_one_call(self) : HMSX_OK;
}

static void try_target(const inputs *data, const oracle *answers, attempt turn)
{
    trial self = {.turn = turn, .data = data, .answers = answers, .seen = observation_create(data)};
    hmsx_status status = problem_load(&data->problem, turn.record->target, &self.instance);
    if (status == HMSX_OK)
        status = run_passes(&self);
    attempt_finish(&self.turn, self.instance, status);
    observation_free(self.seen);
    if (self.instance != 0)
        hmsx_destroy(self.instance);
}

bool trial_run(const case_spec *spec, uint64_t seed, results *all)
{
    inputs data = inputs_create(spec, seed);
    oracle answers;
    bool answered = oracle_create(&data, &answers) == HMSX_OK;
    if (!answered)
        results_add_finding(all, NULL, spec->name, false, "the reference plugin failed: %s",
                            hmsx_last_error());
    for (size_t i = 0; answered && i < all->score_count; i++)
        try_target(&data, &answers, attempt_start(all, i, spec));
    oracle_free(&answers);
    inputs_free(&data);
    return answered;
}
