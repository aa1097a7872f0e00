/* Giving a model to an instance. */
#ifndef HMSX_PHYLO_MODEL_LOAD_H
#define HMSX_PHYLO_MODEL_LOAD_H

#include "model.h"

#include <hmsx/hmsx.h>

/** Sets a slot's eigen system alone. */
hmsx_status model_load_eigen_system(const struct model *self, hmsx_instance instance, int32_t slot);

/** Sets a slot in all four tables. A mixture takes a slot for each Q, from this one on. */
hmsx_status model_load(const struct model *self, hmsx_instance instance, int32_t slot);

#endif
