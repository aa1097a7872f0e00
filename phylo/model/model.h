/* A substitution model with its eigen system, and rates that vary among sites. */
#ifndef HMSX_PHYLO_MODEL_MODEL_H
#define HMSX_PHYLO_MODEL_MODEL_H

#include "phylo/error.h"

#include <stdint.h>

struct model {
    int32_t states, categories;
    double *rate_matrix;       /* [S][S]: Q, row-major. */
    double *vectors, *inverse; /* [S][S] */
    double *real, *imaginary;  /* [S]: the eigenvalues. The second is NULL for a real system. */
    double *frequencies;       /* [S] */
    double *rates, *weights;   /* [C] */

    /*
     * A mixture has models of its own, with the same number of categories each, and its categories
     * are theirs in turn. Of the arrays above, it then uses only the last two.
     */
    struct model *profiles;
    int32_t profile_count;
};

/* Every array is zeroed, and there is no `imaginary`. */
MUST_CHECK bool model_create(int32_t states, int32_t categories, struct model *model,
                             struct phylo_error *error);
void model_free(struct model *model);

static inline int32_t profile_of_category(const struct model *mixture, int32_t category)
{
    return category / mixture->profiles[0].categories;
}

#endif
