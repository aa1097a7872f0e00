/*
 * Finds the maximum-likelihood branch lengths of a fixed tree from gradients, under Kimura's
 * two-parameter model.
 *
 *     cc optimise.c $(pkg-config --cflags --libs hmsx) -lm -o optimise
 */
#include <hmsx/hmsx.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIPS = 5, NODES = 2 * TIPS - 1, ROOT = NODES - 1, SITES = 60, MOST_ROUNDS = 1000 };

/* Simulated on the tree below. */
static const char *const sequences[TIPS] = {
    "GAGTGGTTCGACGTTCGGGTTGCCAGGCCGCAACTCTTGGGTCTTTGGAGCAGTCCTAAT",
    "GAGTGGTTCGTCCTGCGGGTTGCCGGCCCGCAAATCTAGGATCGTTGGAGTAGTCCCAAT",
    "AAGTAGTCGCAACTTCGGGCTGCCGGGGCGCAACTCTAGATGCCCTGGAGTAACCTTGAT",
    "GAGACGTACGAACTTCGGGCTATCAGGACGTAACTATATGTTCTCTGGGGTAGTCTTTAT",
    "GAGGTATCCCAACTTCGGGTTGTCAGGACTTTATTCTATGCCCCCTGGAGCAGTCTTTTT",
};

/* (((0, 1), 2), (3, 4)). Only the sum of the two branches at the root affects the likelihood. */
static const int32_t parents[NODES] = {5, 5, 6, 7, 7, 6, 8, 8, HMSX_NONE};

static void check(hmsx_status status)
{
    if (status != HMSX_OK) {
        fprintf(stderr, "hmsx: %s\n", hmsx_last_error());
        exit(EXIT_FAILURE);
    }
}

static void set_sequences(hmsx_instance instance)
{
    const char *bases = "ACGT";
    for (int32_t tip = 0; tip < TIPS; tip++) {
        int32_t states[SITES];
        for (int site = 0; site < SITES; site++) {
            const char *base = strchr(bases, sequences[tip][site]);
            states[site] = base ? (int32_t)(base - bases) : HMSX_MISSING;
        }
        check(hmsx_set_tip_states(instance, tip, states, SITES));
    }
}

/* Transitions are kappa times as fast as transversions. The eigenvectors are their own inverse. */
static void set_model(hmsx_instance instance, double kappa)
{
    const double vectors[16] = {.5, .5, .5,  .5,  .5, -.5, .5,  -.5,
                                .5, .5, -.5, -.5, .5, -.5, -.5, .5};
    const double rate = 1 / (kappa + 2), within_class = -2 * (kappa + 1) * rate;
    const double values[4] = {0, -4 * rate, within_class, within_class};
    const double frequencies[4] = {0.25, 0.25, 0.25, 0.25}, category_weights[1] = {1};
    check(hmsx_set_eigen_system(instance, 0, vectors, vectors, 16, values, NULL, 4));
    check(hmsx_set_frequencies(instance, 0, frequencies, 4));
    check(hmsx_set_category_weights(instance, 0, category_weights, 1));
}

/*
 * Each branch moves uphill by its own step, which grows until its derivative changes sign and then
 * shrinks. Steps are in the logarithm, so lengths stay positive. On real data, where the best
 * length is often 0, give the same gradient to an optimiser with bounds, such as L-BFGS-B.
 */
static void climb(double *lengths, double *steps, const double *gradient)
{
    for (int node = 0; node < ROOT; node++) {
        steps[node] *= steps[node] * gradient[node] > 0 ? 1.2 : -0.5;
        lengths[node] *= exp(steps[node]);
    }
}

int main(void)
{
    hmsx_config config = {
        .size = sizeof config, .tip_count = TIPS, .state_count = 4, .pattern_count = SITES};
    hmsx_instance instance;
    check(hmsx_create(&config, &instance));
    set_sequences(instance);
    set_model(instance, 2);

    double lengths[NODES], steps[NODES], gradient[NODES], log_likelihood, steepest;
    for (int node = 0; node < NODES; node++)
        lengths[node] = steps[node] = 0.1;
    int round = 0;
    for (;; round++) {
        check(hmsx_tree_gradient(instance, 0, parents, lengths, NODES, &log_likelihood, gradient));
        steepest = 0;
        for (int node = 0; node < ROOT; node++)
            steepest = fmax(steepest, fabs(gradient[node]));
        if (steepest < 1e-7 || round == MOST_ROUNDS)
            break;
        climb(lengths, steps, gradient);
    }
    check(hmsx_destroy(instance));

    printf("rounds: %d\n", round);
    printf("log-likelihood: %.10f\n", log_likelihood);
    printf("largest derivative: %.3g\n", steepest);
    for (int node = 0; node < ROOT; node++)
        printf("branch %d: %.6f\n", node, lengths[node]);
    return round < MOST_ROUNDS ? EXIT_SUCCESS : EXIT_FAILURE;
}
