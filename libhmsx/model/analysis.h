/* Derives all of a generator from its eigen system. */
#ifndef HMSX_MODEL_ANALYSIS_H
#define HMSX_MODEL_ANALYSIS_H

#include "generator.h"

/* For generator_create(). */
size_t analysis_working_bytes(size_t states);

/* Is due after the client's values, which are finite, have been written. */
void generator_analyse(generator *self);

/* The same for a Q that was given directly, and is finite. Returns false if it is no rate matrix.
 */
bool generator_adopt(generator *self);

#endif
