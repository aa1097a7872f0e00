#include "trial.h"

#include "common/try.h"
#include "session.h"
#include "tools/common/allocate.h"
#include "tools/precision/comparison.h"
#include "tools/precision/truth/bounds.h"
#include "tools/precision/truth/transitions.h"

#include <math.h>
#include <string.h>

/* Differences are slow, so only so many derivatives of each kind are judged. */
enum { MOST_SLOPES = 6 };

typedef struct sampled_slopes {
    size_t count, indices[MOST_SLOPES];
    expectation values[MOST_SLOPES];
} sampled_slopes;

typedef struct truth {
    expectation log_density;
    sampled_slopes by_rates, by_inverse_sizes;
} truth;

/* The relative error that one interval adds to a lineage's probabilities. */
static double interval_bound(transitions *matrices, const genealogy *dated, double length)
{
    double entries[MOST_DEMES * MOST_DEMES], noise[MOST_DEMES * MOST_DEMES], worst = 0;
    transitions_at(matrices, dated->clock, &(hmsx_matrix_update){.length = length}, entries, noise);
    for (int at = 0; at < dated->demes * dated->demes; at++) {
        if (entries[at] > 0)
            worst = fmax(worst, noise[at] / entries[at]);
    }
    return worst + rounding_bound(2.0 * dated->demes + 4, HMSX_DOUBLE);
}

/* docs/precision.md derives this. */
static expectation expect_log_density(const genealogy *dated, const struct model *migration)
{
    double fastest = 0, relative = 0, waiting = 0;
    for (int k = 0; k < dated->demes; k++)
        fastest = fmax(fastest, (double)dated->inverse_sizes[k]);
    transitions *matrices = transitions_create(migration);
    for (int k = 0, lineages = 1; k < dated->event_count; k++) {
        const event *next = &dated->events[k];
        relative += lineages * interval_bound(matrices, dated, next->length);
        waiting += next->length * lineages * lineages * fastest / 2;
        lineages += next->sampled >= 0 ? 1 : -1;
    }
    transitions_free(matrices);

    const double exact = (double)genealogy_log_density(dated);
    const double bound = logarithm_bound(exact, relative) + 4 * relative * waiting;
    return (expectation){exact, bound, fmax(1, fabs(exact))};
}

/* Halving the step bounds its error. The density's own bound, over the step, is allowed too. */
static sampled_slopes expect_slopes(genealogy *dated, long double *varied, size_t count,
                                    double bound)
{
    sampled_slopes found = {0};
    for (size_t k = 0; k < count && found.count < MOST_SLOPES; k += count / MOST_SLOPES + 1) {
        while (k + 1 < count && varied[k] == 0)
            k++;
        const long double step = 1e-4L * fabsl(varied[k]);
        const long double coarse = genealogy_slope(dated, &varied[k], 2 * step);
        const long double fine = genealogy_slope(dated, &varied[k], step);
        found.indices[found.count] = k;
        found.values[found.count++] =
            (expectation){(double)fine, (double)(fabsl(fine - coarse) + bound / step), INFINITY};
    }
    return found;
}

static void judge_slopes(attempt *turn, const char *what, const double *seen,
                         const sampled_slopes *expected)
{
    comparison slopes = {.turn = turn, .kind = MEASURE_GRADIENTS, .what = what};
    for (size_t k = 0; k < expected->count; k++)
        comparison_add(&slopes, expected->indices[k], seen[expected->indices[k]],
                       expected->values[k]);
    comparison_finish(&slopes);
}

static hmsx_status judge_session(attempt *turn, session *open, const truth *expected)
{
    turn->pass = "BASTA";
    double value, by_rates[MOST_DEMES * MOST_DEMES], by_inverse_sizes[MOST_DEMES];
    TRY(session_evaluate(open, &value));
    comparison density = {.turn = turn, .kind = MEASURE_END_TO_END, .what = "the log-density"};
    comparison_add(&density, 0, value, expected->log_density);
    comparison_finish(&density);

    if (basta_gradient(open->state, &open->pass, by_rates, by_inverse_sizes) != 0)
        return HMSX_ERROR_DEVICE;
    judge_slopes(turn, "derivatives by migration rates", by_rates, &expected->by_rates);
    judge_slopes(turn, "derivatives by inverse sizes", by_inverse_sizes,
                 &expected->by_inverse_sizes);
    return HMSX_OK;
}

void basta_trial_run(const case_spec *spec, uint64_t seed, results *all)
{
    rng random = {case_seed(spec, seed)};
    const size_t demes = spec->problem.states;
    struct model migration;
    struct phylo_error error;
    require_made(
        simulate_model(&random, spec->problem.kind, spec->problem.states, 1, &migration, &error),
        &error);
    process_draw(&random, spec->process, &migration);
    genealogy dated = genealogy_draw(spec->problem.tips, &migration, &random);

    truth expected = {.log_density = expect_log_density(&dated, &migration)};
    const double bound = expected.log_density.bound;
    expected.by_rates = expect_slopes(&dated, dated.rates, demes * demes, bound);
    expected.by_inverse_sizes = expect_slopes(&dated, dated.inverse_sizes, demes, bound);

    session *open = NEW_ARRAY(session, 1);
    for (size_t i = 0; i < all->score_count; i++) {
        const backend *target = all->scores[i].target;
        if (strcmp(target->device, "cpu:0") != 0 || target->precision != HMSX_DOUBLE)
            continue;
        attempt turn = attempt_start(all, i, spec);
        hmsx_status status = session_open(open, &dated, &migration, target->kernel);
        if (status == HMSX_OK)
            status = judge_session(&turn, open, &expected);
        attempt_finish(&turn, open->instance, status);
        session_close(open);
    }
    free(open);
    model_free(&migration);
}
