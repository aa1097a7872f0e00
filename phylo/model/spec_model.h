/* The model that a spec means for some data. */
#ifndef HMSX_PHYLO_MODEL_SPEC_MODEL_H
#define HMSX_PHYLO_MODEL_SPEC_MODEL_H

#include "model.h"
#include "phylo/data/alignment.h"
#include "phylo/data/codons.h"
#include "profiles.h"
#include "spec.h"

/* Frequencies that the spec leaves to the data are counted in the alignment. */
MUST_CHECK bool spec_model(const struct spec *spec, const struct alignment *alignment,
                           const struct genetic_code *code, struct model *model,
                           struct phylo_error *error);

/* The same for each profile, with its frequencies. Each Q has a mean rate of 1, as in IQ-TREE. */
MUST_CHECK bool spec_mixture(const struct spec *spec, const struct profiles *profiles,
                             const struct alignment *alignment, const struct genetic_code *code,
                             struct model *mixture, struct phylo_error *error);

#endif
