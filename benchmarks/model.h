/* A reversible substitution model, with rates that vary among sites. */
#ifndef HMSX_BENCH_MODEL_H
#define HMSX_BENCH_MODEL_H

/* Matrices are [state][state], row-major. */
struct model {
    int state_count;
    double *frequencies;
    double *rate_matrix; /* Q, scaled to one substitution per unit of time. */
    double *eigenvectors, *inverse_eigenvectors, *eigenvalues;

    int category_count;
    double *category_rates, *category_weights;
};

struct model_parameters {
    int state_count;
    const double *exchangeabilities; /* The upper triangle by rows: AC, AG, AT, CG, CT, GT. */
    const double *frequencies;       /* Positive; scaled here to sum to 1. */
    int category_count;
    double gamma_shape;
};

struct model model_create(const struct model_parameters *parameters);
void model_free(struct model *model);

#endif
