#include "direction.h"

/* Frequencies are multiplied into the first matrix, which has room for no more than this. */
static bool are_moderate(const double *frequencies, size_t states)
{
    for (size_t s = 0; s < states; s++) {
        if (frequencies[s] != 0 && !(frequencies[s] >= 0x1p-12 && frequencies[s] <= 2))
            return false;
    }
    return true;
}

static bool is_same_question(struct question a, struct question b)
{
    return a.frequencies == b.frequencies && a.matrix == b.matrix && a.data == b.data &&
           a.child == b.child;
}

/*
 * A change near the root costs a whole descent. That is rare in a sampler, but an optimiser may do
 * nothing else. So each descent is charged the trunk's height, steps on the trunk pay that off, and
 * past a debt of a few trees the trunk is multiplied out instead.
 */
bool choose_descent(struct outlines *outlines, size_t partition, const hmsx_component *component,
                    const hmsx_models *models, const struct matrix_store *matrices)
{
    enum { DEBT_IN_TALLEST_TRUNKS = 8 };
    const size_t index = outline_index(outlines, partition, component->buffer);
    struct outline *top = &outlines->items[index];
    const hmsx_vector *frequencies = &models->frequencies[component->frequencies];
    if (top->height == 0 || top->goes_up || models->frequency_steps[component->frequencies] > 0 ||
        !are_moderate(frequencies->values, matrices->engine->geometry.states))
        return false;

    /* An inner edge is one that an optimiser tries many lengths of: a descent for each is dear. */
    const bool at_edge = component->child != HMSX_NONE;
    if (at_edge && outline_of(outlines, partition, component->child)->tips > 1)
        return false;

    const struct question question = {frequencies->version,
                                      at_edge ? matrices->matrices[component->matrix].version : 0,
                                      at_edge ? outlines->latest_data : 0, component->child};
    if (top->has_descended && is_same_question(question, outlines->questions[index]))
        return true;
    size_t *debt = &outlines->descent_debts[partition];
    top->goes_up = *debt > (size_t)DEBT_IN_TALLEST_TRUNKS * outlines->trunk_tips;
    if (top->goes_up)
        return false;
    top->has_descended = true;
    outlines->questions[index] = question;
    *debt += top->height;
    return true;
}
