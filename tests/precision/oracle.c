#include "oracle.h"

#include "bounds.h"
#include "support/allocate.h"

#include <math.h>
#include <string.h>

/* Below this rate times length, I + Q r t is nearer the truth than any sum over eigenvectors. */
static const double first_order_distance = 1e-10;

/* A site that noise can move by more than this share is left out of the sums. */
static const double most_sensitivity_in_sums = 1e-3;

/* ---- Matrices ---- */

static void remove_noise(const inputs *data, const hmsx_matrix_update *update, double *matrix)
{
    size_t states = data->states;
    for (size_t c = 0; c < data->categories; c++, matrix += states * states) {
        double distance = data->problem.models[update->rates].rates[c] * update->length;
        if (update->order > 0 || distance >= first_order_distance)
            continue;
        const double *q = data->problem.models[inputs_eigen_slot(data, update, c)].rate_matrix;
        for (size_t i = 0; i < states * states; i++)
            matrix[i] = (i % (states + 1) == 0) + distance * q[i];
    }
}

static hmsx_status build_matrices(oracle *self, const inputs *data, hmsx_instance instance)
{
    size_t size = data->matrix_size;
    self->built = NEW_ARRAY(double, data->update_count *size);
    self->given = NEW_ARRAY(double, data->update_count *size);
    self->noise = matrix_noise(data);
    self->smallest_probability = 1;

    TRY(evaluation_build(data, instance, data->updates, data->update_count));
    for (size_t u = 0; u < data->update_count; u++) {
        double *built = &self->built[u * size], *given = &self->given[u * size];
        TRY(hmsx_get_matrix(instance, data->updates[u].matrix, built, size));
        memcpy(given, built, size * sizeof *given);
        remove_noise(data, &data->updates[u], given);
        for (size_t i = 0; i < size && data->updates[u].order == 0; i++)
            self->smallest_probability = fmin(self->smallest_probability, given[i]);
    }
    return HMSX_OK;
}

/* How the given matrices are changed on their way into an instance. */
typedef struct alteration {
    bool only_derivatives; /**< Leaves the probabilities as they are in the instance. */
    bool absolute;
    bool add_noise;
    double floor; /**< Is added to every entry. */
} alteration;

static double largest_row_sum(const inputs *data, const double *matrix)
{
    double largest = 0;
    for (size_t row = 0; row < data->matrix_size; row += data->states) {
        double sum = 0;
        for (size_t j = 0; j < data->states; j++)
            sum += matrix[row + j];
        largest = fmax(largest, sum);
    }
    return largest;
}

static hmsx_status set_matrices(const oracle *self, const inputs *data, hmsx_instance instance,
                                alteration change)
{
    size_t size = data->matrix_size;
    double *matrix = NEW_ARRAY(double, size);
    hmsx_status status = HMSX_OK;
    for (size_t u = 0; u < data->update_count && status == HMSX_OK; u++) {
        const hmsx_matrix_update *update = &data->updates[u];
        if (change.only_derivatives && update->order == 0)
            continue;
        for (size_t i = 0, at = u * size; i < size; i++, at++) {
            double entry = change.absolute ? fabs(self->given[at]) : self->given[at];
            if (change.add_noise)
                entry += self->noise[at] + fabs(self->given[at] - self->built[at]);
            matrix[i] = (entry + change.floor) * data->matrix_factors[u];
        }
        double row_sum = update->order == 0 ? data->matrix_factors[u] : 0;
        if (change.absolute)
            row_sum = fmax(row_sum, largest_row_sum(data, matrix));
        status = hmsx_set_matrix(instance, update->matrix, matrix, size, row_sum);
    }
    free(matrix);
    return status;
}

hmsx_status oracle_give_matrices(const oracle *self, const inputs *data, hmsx_instance instance)
{
    return set_matrices(self, data, instance, (alteration){0});
}

/* ---- The reference's runs ---- */

/* Site values are read under weights of 0, so that an impossible site is not an error. */
static hmsx_status run_with(const oracle *self, const inputs *data, hmsx_instance instance,
                            alteration change, observation **seen)
{
    *seen = observation_create(data);
    TRY(set_matrices(self, data, instance, change));
    TRY(hmsx_set_pattern_weights(instance, self->weights, data->patterns));
    TRY(evaluation_run(data, instance, *seen));
    TRY(hmsx_set_pattern_weights(instance, data->problem.pattern_weights, data->patterns));
    /* Such a site does make these an error. Then weights_changed is set, and nothing reads them. */
    hmsx_status status = observe_cross_products(data, instance, *seen);
    TRY(status == HMSX_ERROR_NOT_FINITE ? HMSX_OK : status);
    return hmsx_set_pattern_weights(instance, self->weights, data->patterns);
}

/* Only the derivatives differ from the exact run, which the instance still holds. */
static hmsx_status run_for_magnitudes(oracle *self, const inputs *data, hmsx_instance instance)
{
    observation *seen = self->magnitude = observation_create(data);
    memcpy(seen->cross_products, self->exact->cross_products,
           data->states * data->states * sizeof(double));
    TRY(set_matrices(self, data, instance,
                     (alteration){.only_derivatives = true, .absolute = true}));
    TRY(observe_root(data, instance, seen));
    return observe_derivatives(data, instance, seen);
}

/* It does not if it is a small part of one rounding of every entry. */
static bool range_matters(const oracle *self, const inputs *data, hmsx_precision precision)
{
    double least_unmoved = 16 * range_allowance(precision) / unit_roundoff(precision);
    for (size_t i = 0; i < data->update_count * data->matrix_size; i++) {
        if (fabs(self->given[i]) < least_unmoved)
            return true;
    }
    return false;
}

static hmsx_status run_for_range(oracle *self, const inputs *data, hmsx_instance instance,
                                 hmsx_precision precision)
{
    if (!range_matters(self, data, precision))
        return HMSX_OK;
    alteration change = {.absolute = true, .floor = range_allowance(precision)};
    TRY(run_with(self, data, instance, change, &self->raised_by_range[MATRICES_GIVEN][precision]));
    if (precision == HMSX_DOUBLE) /* raised_by_noise has this allowance already. */
        return HMSX_OK;
    change.add_noise = true;
    return run_with(self, data, instance, change,
                    &self->raised_by_range[MATRICES_BUILT][precision]);
}

static const observation *raised_for(const oracle *self, matrix_source source,
                                     hmsx_precision precision)
{
    if (self->raised_by_range[source][precision] != NULL)
        return self->raised_by_range[source][precision];
    return source == MATRICES_BUILT ? self->raised_by_noise : self->magnitude;
}

static bool is_steady(const likelihoods *exact, const likelihoods *raised, size_t pattern)
{
    double value = exact->sites[0][pattern];
    return isfinite(value) &&
           sensitivity(value, raised->sites[0][pattern]) <= most_sensitivity_in_sums;
}

static void choose_weights(oracle *self, const inputs *data)
{
    const observation *highest = raised_for(self, MATRICES_BUILT, HMSX_SINGLE);
    for (size_t p = 0; p < data->patterns; p++) {
        bool steady = is_steady(&self->exact->root, &highest->root, p) &&
                      is_steady(&self->exact->edge, &highest->edge, p);
        self->weights[p] = steady ? data->problem.pattern_weights[p] : 0;
        self->weights_changed |= self->weights[p] != data->problem.pattern_weights[p];
    }
}

/* ---- Finite differences ---- */

static hmsx_status central_difference(const inputs *data, hmsx_instance instance, double *lengths,
                                      size_t edge, double step, double *slope, double *rounding)
{
    const tree *phylogeny = &data->problem.tree;
    double centre = lengths[edge], ends[2] = {centre - step, centre + step}, values[2];
    for (int side = 0; side < 2; side++) {
        lengths[edge] = ends[side];
        TRY(hmsx_tree_log_likelihood(instance, 0, phylogeny->parents, lengths,
                                     phylogeny->node_count, &values[side]));
    }
    lengths[edge] = centre;
    *slope = (values[1] - values[0]) / (ends[1] - ends[0]);
    *rounding = 2 * unit_roundoff(HMSX_DOUBLE) * fabs(values[0]) / step;
    return HMSX_OK;
}

/* Halving the step removes three quarters of the error, so the change bounds what is left. */
static hmsx_status take_differences(oracle *self, const inputs *data, hmsx_instance instance)
{
    const tree *phylogeny = &data->problem.tree;
    self->differences = NEW_ARRAY(double, data->edge_count);
    self->difference_errors = NEW_ARRAY(double, data->edge_count);
    double *lengths = NEW_ARRAY(double, phylogeny->node_count);
    memcpy(lengths, phylogeny->lengths, phylogeny->node_count * sizeof *lengths);

    hmsx_status status = hmsx_set_pattern_weights(instance, self->weights, data->patterns);
    for (size_t e = 0; e < data->edge_count && status == HMSX_OK; e++) {
        double step = 1e-4 * lengths[e], coarse = 0, fine = 0, rounding = 0;
        status = central_difference(data, instance, lengths, e, step, &coarse, &rounding);
        if (status == HMSX_OK)
            status = central_difference(data, instance, lengths, e, step / 2, &fine, &rounding);
        self->differences[e] = fine;
        self->difference_errors[e] = fabs(fine - coarse) + 3 * rounding;
    }
    free(lengths);
    return status;
}

/* ---- The whole ---- */

static hmsx_status consult(oracle *self, const inputs *data, bool strict, hmsx_instance instance)
{
    TRY(evaluation_set_partitions(data, instance));
    TRY(build_matrices(self, data, instance));
    TRY(run_with(self, data, instance, (alteration){0}, &self->exact));
    TRY(observe_buffers(data, instance, self->exact));
    TRY(run_for_magnitudes(self, data, instance));

    alteration noise = {.absolute = true, .add_noise = true, .floor = range_allowance(HMSX_DOUBLE)};
    TRY(run_with(self, data, instance, noise, &self->raised_by_noise));
    if (!strict) {
        TRY(run_for_range(self, data, instance, HMSX_DOUBLE));
        TRY(run_for_range(self, data, instance, HMSX_SINGLE));
    }
    choose_weights(self, data);
    return inputs_have(data, DIFFERENCES) ? take_differences(self, data, instance) : HMSX_OK;
}

hmsx_status oracle_create(const inputs *data, bool strict, oracle *self)
{
    *self = (oracle){.weights = NEW_ARRAY(double, data->patterns)};
    hmsx_instance instance = 0;
    hmsx_status status = problem_load(&data->problem, &reference_backend, &instance);
    if (status == HMSX_OK)
        status = consult(self, data, strict, instance);
    if (instance != 0)
        hmsx_destroy(instance);
    return status;
}

void oracle_free(oracle *self)
{
    free(self->built);
    free(self->noise);
    free(self->given);
    free(self->weights);
    observation_free(self->exact);
    observation_free(self->magnitude);
    observation_free(self->raised_by_noise);
    for (matrix_source source = MATRICES_GIVEN; source <= MATRICES_BUILT; source++) {
        observation_free(self->raised_by_range[source][HMSX_DOUBLE]);
        observation_free(self->raised_by_range[source][HMSX_SINGLE]);
    }
    free(self->differences);
    free(self->difference_errors);
}

enclosure oracle_enclosure(const oracle *self, const inputs *data, matrix_source source,
                           hmsx_precision precision)
{
    return (enclosure){
        .exact = self->exact,
        .magnitude = self->magnitude,
        .raised = raised_for(self, source, precision),
        .rounding = site_rounding_bound(data, precision),
    };
}
