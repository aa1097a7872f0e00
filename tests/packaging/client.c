/* Usage: client DEVICE. Compares the likelihood of two tips with the closed form. */
#include <hmsx/hmsx.h>
#include <math.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int32_t first_tip = 0, second_tip = 1;
    const int32_t parents[3] = {2, 2, HMSX_NONE};
    const double lengths[3] = {0.1, 0.2, 0};
    const double vectors[4] = {1, 1, 1, -1}, inverse[4] = {0.5, 0.5, 0.5, -0.5};
    const double values[2] = {0, -2}, frequencies[2] = {0.5, 0.5}, weight = 1;
    const double expected = log(0.25 * (1 - exp(-2 * (lengths[0] + lengths[1]))));

    hmsx_config config = {.size = sizeof config,
                          .tip_count = 2,
                          .state_count = 2,
                          .pattern_count = 1,
                          .device = argc > 1 ? argv[1] : NULL};
    hmsx_instance instance;
    double found;
    if (hmsx_create(&config, &instance) || hmsx_set_tip_states(instance, 0, &first_tip, 1) ||
        hmsx_set_tip_states(instance, 1, &second_tip, 1) ||
        hmsx_set_eigen_system(instance, 0, vectors, inverse, 4, values, NULL, 2) ||
        hmsx_set_frequencies(instance, 0, frequencies, 2) ||
        hmsx_set_category_weights(instance, 0, &weight, 1) ||
        hmsx_tree_log_likelihood(instance, 0, parents, lengths, 3, &found) ||
        hmsx_destroy(instance)) {
        fprintf(stderr, "%s\n", hmsx_last_error());
        return 1;
    }
    printf("found %.15f, expected %.15f\n", found, expected);
    return fabs(found - expected) < 1e-13 ? 0 : 1;
}
