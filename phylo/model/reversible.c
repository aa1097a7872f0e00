#include "reversible.h"

#include "gamma.h"
#include "phylo/memory.h"
#include "symmetric.h"

#include <math.h>

static void set_frequencies(struct model *model, const double *frequencies)
{
    double sum = 0;
    for (int i = 0; i < model->states; i++)
        sum += frequencies[i];
    for (int i = 0; i < model->states; i++)
        model->frequencies[i] = frequencies[i] / sum;
}

/* Scales Q to one substitution per unit of time. */
static bool set_rate_matrix(struct model *model, const double *exchangeabilities,
                            struct phylo_error *error)
{
    size_t n = (size_t)model->states;
    double *q = model->rate_matrix;
    double mean_rate = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i + 1; j < n; j++) {
            double exchangeability = *exchangeabilities++;
            q[i * n + j] = exchangeability * model->frequencies[j];
            q[j * n + i] = exchangeability * model->frequencies[i];
            q[i * n + i] -= q[i * n + j];
            q[j * n + j] -= q[j * n + i];
        }
        mean_rate -= model->frequencies[i] * q[i * n + i];
    }
    if (!(mean_rate > 0 && isfinite(mean_rate)))
        return phylo_refuse(error, "the model's rates are all 0, or too large");
    for (size_t i = 0; i < n * n; i++)
        q[i] /= mean_rate;
    return true;
}

/* With D = diag(sqrt(frequencies)), D Q D^-1 is symmetric, so its eigenvectors are orthogonal. */
static bool decompose(struct model *model, struct phylo_error *error)
{
    size_t n = (size_t)model->states;
    const double *frequencies = model->frequencies;
    double *symmetric;
    if (!ALLOCATE(symmetric, 2 * n * n, error))
        return false;
    double *basis = symmetric + n * n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            symmetric[i * n + j] =
                model->rate_matrix[i * n + j] * sqrt(frequencies[i] / frequencies[j]);

    if (!decompose_symmetric(n, symmetric, model->real, basis, error)) {
        free(symmetric);
        return false;
    }

    for (size_t i = 0; i < n; i++) {
        double root = sqrt(frequencies[i]);
        for (size_t k = 0; k < n; k++) {
            model->vectors[i * n + k] = basis[k * n + i] / root;
            model->inverse[k * n + i] = basis[k * n + i] * root;
        }
    }
    free(symmetric);
    return true;
}

static void set_categories(struct model *model, const struct model_parameters *parameters)
{
    int varying = parameters->category_count;
    double varying_share = 1 - parameters->invariant_share;
    gamma_category_rates(parameters->gamma_shape, varying, model->rates);
    for (int category = 0; category < varying; category++) {
        model->rates[category] /= varying_share;
        model->weights[category] = varying_share / varying;
    }
    if (model->categories > varying)
        model->weights[varying] = parameters->invariant_share;
}

bool reversible_model(const struct model_parameters *parameters, struct model *model,
                      struct phylo_error *error)
{
    int categories = parameters->category_count + (parameters->invariant_share > 0);
    if (!model_create(parameters->state_count, categories, model, error))
        return false;
    set_frequencies(model, parameters->frequencies);
    set_categories(model, parameters);
    if (set_rate_matrix(model, parameters->exchangeabilities, error) && decompose(model, error))
        return true;
    model_free(model);
    return false;
}
