/* A likelihood and its gradient, on three tips under equal rates, against the closed form. */
#include "report.h"

#include "common/system/isolate.h"
#include "common/try.h"
#include "phylo/tolerances.h"

#include <math.h>
#include <stdio.h>

enum { TIPS = 3, NODES = 5, PATTERNS = 300, CATEGORIES = 2, MOST_STATES = 61 };
enum { DEVICE_NAME_SIZE = 128 };

/* Tips 0 and 1 meet at node 3, which meets tip 2 at the root. */
static const int32_t parents[NODES] = {3, 3, 4, 4, HMSX_NONE};
static const double lengths[NODES] = {0.1, 0.25, 0.4, 0.15, 0};
static const double rates[CATEGORIES] = {0.5, 2}, weights[CATEGORIES] = {0.75, 0.25};

typedef struct trial {
    char device[DEVICE_NAME_SIZE];
    hmsx_precision precision;
    finding result;
} trial;

static int32_t tip_state(int states, int tip, int pattern)
{
    static const int periods[TIPS] = {1, 3, 7};
    return pattern / periods[tip] % states;
}

/* Every eigenvalue of the rate matrix is -1, but for one 0. */
static long double probability(int states, int from, int to, long double time)
{
    return 1.0L / states + ((from == to) - 1.0L / states) * expl(-time);
}

/* The model is reversible, so the root may move to node 3. */
static long double known_log_likelihood(int states, long double first_stretch)
{
    long double times[TIPS] = {lengths[0], lengths[1], (long double)lengths[2] + lengths[3]};
    long double total = 0;
    times[0] += first_stretch;
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        long double site = 0;
        for (int category = 0; category < CATEGORIES; category++) {
            for (int state = 0; state < states; state++) {
                long double term = (long double)weights[category] / states;
                for (int tip = 0; tip < TIPS; tip++)
                    term *= probability(states, state, tip_state(states, tip, pattern),
                                        rates[category] * times[tip]);
                site += term;
            }
        }
        total += logl(site);
    }
    return total;
}

/* The eigenvectors are the basis of the discrete cosine transform, whose first is constant. */
static hmsx_status set_model(hmsx_instance instance, int states)
{
    static double vectors[MOST_STATES * MOST_STATES], inverse[MOST_STATES * MOST_STATES];
    double values[MOST_STATES], frequencies[MOST_STATES];
    for (int k = 0; k < states; k++) {
        values[k] = k == 0 ? 0 : -1;
        frequencies[k] = 1.0 / states;
        for (int i = 0; i < states; i++)
            vectors[i * states + k] = inverse[k * states + i] =
                sqrt((k == 0 ? 1.0 : 2.0) / states) * cos(M_PI * (i + 0.5) * k / states);
    }
    TRY(hmsx_set_eigen_system(instance, 0, vectors, inverse, (size_t)states * states, values, NULL,
                              states));
    TRY(hmsx_set_frequencies(instance, 0, frequencies, states));
    TRY(hmsx_set_category_rates(instance, 0, rates, CATEGORIES));
    return hmsx_set_category_weights(instance, 0, weights, CATEGORIES);
}

/* The process ends soon after a failure, so the instance may be left. */
static hmsx_status compute(const trial *self, int states, double *log_likelihood, double *gradient)
{
    hmsx_config config = {.size = sizeof config,
                          .tip_count = TIPS,
                          .state_count = states,
                          .pattern_count = PATTERNS,
                          .category_count = CATEGORIES,
                          .precision = self->precision,
                          .device = self->device};
    hmsx_instance instance;
    TRY(hmsx_create(&config, &instance));
    for (int tip = 0; tip < TIPS; tip++) {
        int32_t sequence[PATTERNS];
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            sequence[pattern] = tip_state(states, tip, pattern);
        TRY(hmsx_set_tip_states(instance, tip, sequence, PATTERNS));
    }
    TRY(set_model(instance, states));
    TRY(hmsx_tree_gradient(instance, 0, parents, lengths, NODES, log_likelihood, gradient));
    return hmsx_destroy(instance);
}

static bool agrees(trial *self, int states, const char *what, double found, long double known)
{
    if (fabsl(found - known) <= self_test_tolerance[self->precision] * fabsl(known))
        return true;
    conclude(&self->result, FAILED,
             "with %d states, the %s is %.12g and should be %.12Lg; do not use this device until "
             "it passes: update its driver, or report this to hmsx",
             states, what, found, known);
    return false;
}

static bool passes(trial *self, int states)
{
    double log_likelihood, gradient[NODES];
    if (compute(self, states, &log_likelihood, gradient) != HMSX_OK) {
        conclude(&self->result, FAILED, "with %d states: %s", states, hmsx_last_error());
        return false;
    }
    const long double step = 1e-6L;
    long double slope =
        (known_log_likelihood(states, step) - known_log_likelihood(states, -step)) / (2 * step);
    return agrees(self, states, "log-likelihood", log_likelihood,
                  known_log_likelihood(states, 0)) &&
           agrees(self, states, "derivative", gradient[0], slope);
}

/* DNA, protein and codons each have kernels of their own. */
static void run_trial(void *data)
{
    trial *self = data;
    if (passes(self, 4) && passes(self, 20) && passes(self, MOST_STATES))
        self->result.verdict = PASSED;
}

void test_device(const hmsx_device_info *device, hmsx_precision precision, int seconds,
                 finding *result)
{
    trial wanted = {.precision = precision};
    snprintf(wanted.device, sizeof wanted.device, "%s", device->name);
    isolation outcome;
    if (isolate(run_trial, &wanted, sizeof wanted, seconds, &outcome)) {
        *result = wanted.result;
        return;
    }
    const char *printed = isolation_last_line(&outcome);
    conclude(
        result, FAILED,
        "the test %s%s%s%s; %supdate the device's driver, if it has one, or use another device",
        outcome.ending, *printed ? ", and last printed \"" : "", printed, *printed ? "\"" : "",
        outcome.ran_out_of_time ? "raise --time-limit for a slow compiler, " : "");
}
