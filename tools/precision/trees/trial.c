#include "trial.h"

#include "common/try.h"
#include "tools/common/allocate.h"
#include "tools/precision/comparison.h"
#include "tools/precision/truth/bounds.h"
#include "truth.h"

#include <math.h>

typedef struct trial {
    attempt turn;
    const study *task;
    const study_truth *truth;
    hmsx_instance instance;
    double relative; /* The error of a site's likelihood. */
} trial;

/* docs/precision.md derives this. */
static double site_bound(const study *task, const study_truth *truth, hmsx_precision precision)
{
    const study_spec spec = task->spec;
    const bool has_zeros = spec.kind == RATES_STEPWISE || spec.kind == RATES_DEFECTIVE;
    const double pieces = fmax(1, 2 * truth->most_jumps), branches = 2.0 * spec.tips;
    const double entry =
        pieces * (series_bound(spec.states, has_zeros) + squaring_bound(spec.states));
    return branches * entry +
           rounding_bound(branches * (spec.states + 2) + spec.categories + 1, precision);
}

/* Each value is a sum of ratios to likelihoods. `sizes` is NULL if no term is negative. */
static void judge_ratios(trial *self, const char *what, const double *seen, const double *exact,
                         const double *sizes, size_t count)
{
    const study_spec spec = self->task->spec;
    const double terms = (double)spec.patterns + 2.0 * spec.tips * spec.categories;
    const double summing = rounding_bound(2 * terms, HMSX_DOUBLE);
    comparison values = {.turn = &self->turn, .kind = MEASURE_GRADIENTS, .what = what};
    for (size_t k = 0; k < count; k++) {
        const double size = sizes != NULL ? sizes[k] : exact[k];
        const double bound = ratio_bound(size, size, self->relative) + summing * size;
        comparison_add(&values, k, seen[k], (expectation){exact[k], bound, size});
    }
    comparison_finish(&values);
}

static void judge_log_likelihood(trial *self, double seen)
{
    const double exact = self->truth->log_likelihood, sites = self->truth->total_weight;
    const double summing = rounding_bound(2.0 * self->task->spec.patterns, HMSX_DOUBLE);
    const double bound =
        sites * logarithm_bound(exact / sites, self->relative) + summing * fabs(exact);
    comparison value = {
        .turn = &self->turn, .kind = MEASURE_END_TO_END, .what = "the log-likelihood"};
    comparison_add(&value, 0, seen, (expectation){exact, bound, fmax(1, fabs(exact))});
    comparison_finish(&value);
}

static void judge_gradients(trial *self, const hmsx_gradients *seen)
{
    const hmsx_gradients *exact = &self->truth->gradients;
    judge_ratios(self, "derivatives by lengths", seen->lengths, exact->lengths,
                 self->truth->length_sizes, exact->length_count);
    judge_ratios(self, "derivatives by Q", seen->rate_matrix, exact->rate_matrix, NULL,
                 exact->rate_matrix_count);
    judge_ratios(self, "derivatives by frequencies", seen->frequencies, exact->frequencies, NULL,
                 exact->frequency_count);
    judge_ratios(self, "derivatives by category rates", seen->category_rates, exact->category_rates,
                 self->truth->rate_sizes, exact->category_rate_count);
    judge_ratios(self, "derivatives by category weights", seen->category_weights,
                 exact->category_weights, NULL, exact->category_weight_count);
}

static hmsx_status try_gradients(trial *self)
{
    const study *task = self->task;
    self->turn.pass = "hmsx_tree_model_gradient";
    hmsx_gradients seen = gradients_create(task);
    double log_likelihood;
    const hmsx_status status = hmsx_tree_model_gradient(
        self->instance, 0, task->parents, task->lengths, task->node_count, &log_likelihood, &seen);
    if (status == HMSX_OK) {
        judge_log_likelihood(self, log_likelihood);
        judge_gradients(self, &seen);
    }
    gradients_free(&seen);
    return status;
}

static hmsx_status try_category_posteriors(trial *self)
{
    const study *task = self->task;
    self->turn.pass = "hmsx_tree_category_posteriors";
    const size_t count = (size_t)task->spec.patterns * task->spec.categories;
    double *seen = NEW_ARRAY(double, count);
    const hmsx_status status = hmsx_tree_category_posteriors(
        self->instance, 0, task->parents, task->lengths, task->node_count, seen, count);
    if (status == HMSX_OK)
        judge_ratios(self, "posteriors", seen, self->truth->category_posteriors, NULL, count);
    free(seen);
    return status;
}

static hmsx_status try_state_posteriors(trial *self)
{
    const study *task = self->task;
    self->turn.pass = "hmsx_tree_state_posteriors";
    const size_t nodes = task->node_count, count = nodes * task->spec.patterns * task->spec.states;
    double *seen = NEW_ARRAY(double, count);
    int32_t *chosen = NEW_ARRAY(int32_t, nodes);
    for (size_t node = 0; node < nodes; node++)
        chosen[node] = (int32_t)node;
    const hmsx_status status = hmsx_tree_state_posteriors(
        self->instance, 0, task->parents, task->lengths, nodes, chosen, nodes, seen, count);
    if (status == HMSX_OK)
        judge_ratios(self, "posteriors", seen, self->truth->state_posteriors, NULL, count);
    free(chosen);
    free(seen);
    return status;
}

static hmsx_status try_target(trial *self)
{
    const backend *target = self->turn.record->target;
    self->relative = site_bound(self->task, self->truth, target->precision);
    TRY(study_load(self->task, target, &self->instance));
    TRY(try_gradients(self));
    TRY(try_category_posteriors(self));
    return try_state_posteriors(self);
}

void study_trial_run(const case_spec *spec, uint64_t seed, results *all)
{
    study task = study_draw(spec->study, case_seed(spec, seed));
    study_truth truth = study_truth_find(&task);
    for (size_t i = 0; i < all->score_count; i++) {
        trial self = {attempt_start(all, i, spec), .task = &task, .truth = &truth};
        const hmsx_status status = try_target(&self);
        attempt_finish(&self.turn, self.instance, status);
        if (self.instance != 0)
            hmsx_destroy(self.instance);
    }
    study_truth_free(&truth);
    study_free(&task);
}
