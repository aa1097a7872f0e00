/*
 * An eigen system or a rate matrix, with all that the library derives from it, once for every
 * plugin.
 *
 * An entry of V exp(L d) W has an absolute error near 1e-16, which drowns a probability that is 0
 * or tiny. So the library recovers the rate matrix Q, and tells plugins how to do better.
 */
#ifndef HMSX_MODEL_GENERATOR_H
#define HMSX_MODEL_GENERATOR_H

#include <hmsx/plugin.h>
#include <stdbool.h>
#include <string.h>

/* Its arrays follow it. It does not change while anything but its slot refers to it. */
typedef struct generator {
    size_t references, states;
    double *vectors, *inverse, *real, *imaginary; /* As the client gave them, in one stretch. */
    bool is_complex;
    bool is_direct; /* The client gave Q itself, which `vectors` holds. There is no eigen system. */
    void *working_space; /* For generator_analyse(). */

    /* The rest is set by generator_analyse(). */
    double *settled_real; /* The real parts, with 0 for one that is 0 but for rounding. */
    double *rates, *jumps;
    uint8_t *conserving;
    hmsx_generator view;

    bool is_connected; /* In time, any state leads to any other. */
    int32_t most_hops; /* Of the shortest routes between states. */
    double least_jump; /* The least rate that is not 0, over the speed. */
    double loss, gain; /* No row of exp(Q d) sums to less than exp(-loss d), or over exp(gain d). */
    double start_depth; /* How far below 1 an entry may lie after one jump's time, in bits. */
    double reach[HMSX_MOST_TERMS + 1]; /* The greatest mean for which so many terms suffice. */
} generator;

/* Returns a reference to one whose values are still to be written, or NULL. */
generator *generator_create(size_t states, size_t working_bytes);

static inline generator *generator_retain(generator *self)
{
    self->references++;
    return self;
}

static inline bool generator_conserves(const generator *self)
{
    return self->view.rates && !memchr(self->conserving, 0, self->states);
}

/* Accepts NULL. */
void generator_release(generator *self);

#endif
