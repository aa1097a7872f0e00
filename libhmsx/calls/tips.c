#include "tips.h"

#include "buffers.h"
#include "common/sizes.h"
#include "handles.h"
#include "libhmsx/plan/queue.h"

#include <inttypes.h>

enum { WORD_BITS = 64 };

/* ---- States ---- */

static bool any_unknown(const instance *self, const int32_t *states)
{
    for (int32_t pattern = 0; pattern < self->shape.pattern_count; pattern++)
        if (states[pattern] == self->shape.state_count)
            return true;
    return false;
}

/* `plain` is as HMSX_BUFFER_STATES, or NULL for want of memory. */
static hmsx_status store_states(instance *self, int32_t tip, const int32_t *plain)
{
    if (!plain || !self->spells_out_unknowns || !any_unknown(self, plain))
        return store_buffer(self, tip, HMSX_BUFFER_STATES, plain);

    const size_t states = self->shape.state_count, count = self->shape.pattern_count * states;
    double *partials = budget_allocate(count, sizeof *partials);
    for (size_t at = 0; partials && at < count; at++)
        partials[at] =
            (size_t)plain[at / states] == at % states || (size_t)plain[at / states] == states;
    const hmsx_status status = store_buffer(self, tip, HMSX_BUFFER_TIP_PARTIALS, partials);
    budget_free(partials);
    return status;
}

static hmsx_status set_tip_states(instance *self, int32_t tip, const int32_t *states, size_t count)
{
    TRY(check_index("tip", tip, self->shape.tip_count));
    TRY(check_array("states", states, count, self->shape.pattern_count, "patterns"));
    for (size_t pattern = 0; pattern < count; pattern++)
        if (states[pattern] < HMSX_MISSING)
            return REFUSE("states[%zu] is %" PRId32 "; it must be 0 or more, or -1 if unknown",
                          pattern, states[pattern]);

    int32_t unknown = self->shape.state_count;
    int32_t *plain = scratch_get(&self->call_space, count * sizeof *plain);
    for (size_t pattern = 0; plain && pattern < count; pattern++)
        plain[pattern] = (uint32_t)states[pattern] < (uint32_t)unknown ? states[pattern] : unknown;
    return store_states(self, tip, plain);
}

hmsx_status hmsx_set_tip_states(hmsx_instance handle, int32_t tip, const int32_t *states,
                                size_t count)
{
    RETURN_CALL(handle, set_tip_states, tip, states, count);
}

/* `values` and `exponents` have room for a whole buffer. */
static hmsx_status spell_out_tip(instance *self, int32_t tip, double *values, int32_t *exponents)
{
    const size_t states = self->shape.state_count;
    TRY(self->plugin->get_buffer(self->state, tip, values, exponents));
    bool has_unknown = false;
    for (size_t at = 0; at < self->shape.pattern_count * states; at++) {
        values[at] = values[at] != 0;
        has_unknown |= at % states == 1 && values[at] != 0 && values[at - 1] != 0;
    }
    return has_unknown ? store_buffer(self, tip, HMSX_BUFFER_TIP_PARTIALS, values) : HMSX_OK;
}

hmsx_status spell_out_unknown_states(instance *self)
{
    if (self->spells_out_unknowns)
        return HMSX_OK;
    const hmsx_shape *shape = &self->shape;
    const uint64_t rows = (uint64_t)shape->category_count * shape->pattern_count;
    double *values = budget_allocate(rows, shape->state_count * sizeof *values + sizeof(int32_t));
    hmsx_status status = values ? HMSX_OK : HMSX_ERROR_MEMORY;
    for (int32_t tip = 0; status == HMSX_OK && tip < shape->tip_count; tip++) {
        if (self->holds_states[tip] && !buffer_taint(self, tip))
            status =
                spell_out_tip(self, tip, values, (int32_t *)(values + rows * shape->state_count));
    }
    budget_free(values);
    self->spells_out_unknowns = status == HMSX_OK;
    return status;
}

/* ---- Sets of states ---- */

static size_t size_of_set(const uint64_t *set, size_t words)
{
    size_t size = 0;
    for (size_t word = 0; word < words; word++)
        size += (size_t)__builtin_popcountll(set[word]);
    return size;
}

static int32_t first_of_set(const uint64_t *set)
{
    size_t word = 0;
    while (set[word] == 0)
        word++;
    return (int32_t)word * WORD_BITS + __builtin_ctzll(set[word]);
}

static hmsx_status store_sets_as_partials(instance *self, int32_t tip, const uint64_t *sets)
{
    const size_t states = self->shape.state_count, patterns = self->shape.pattern_count;
    double *partials = budget_allocate(patterns, states * sizeof *partials);
    for (size_t pattern = 0; partials && pattern < patterns; pattern++) {
        const uint64_t *set = sets + pattern * pieces(states, WORD_BITS);
        for (size_t s = 0; s < states; s++)
            partials[pattern * states + s] = (double)(set[s / WORD_BITS] >> s % WORD_BITS & 1);
    }
    const hmsx_status status = store_buffer(self, tip, HMSX_BUFFER_TIP_PARTIALS, partials);
    budget_free(partials);
    return status;
}

static hmsx_status set_tip_sets(instance *self, int32_t tip, const uint64_t *sets, size_t count)
{
    const size_t states = self->shape.state_count, patterns = self->shape.pattern_count;
    const size_t words = pieces(states, WORD_BITS);
    const uint64_t last_states = UINT64_MAX >> (words * WORD_BITS - states);
    TRY(check_index("tip", tip, self->shape.tip_count));
    TRY(check_array("sets", sets, count, patterns * words, "patterns x words"));
    bool are_plain = true;
    for (size_t pattern = 0; pattern < patterns; pattern++) {
        const size_t size = size_of_set(sets + pattern * words, words);
        if (size == 0)
            return REFUSE("the set of pattern %zu is empty; it needs one state or more", pattern);
        if (sets[(pattern + 1) * words - 1] & ~last_states)
            return REFUSE("the set of pattern %zu has a state past the last, %zu", pattern,
                          states - 1);
        are_plain &= size == 1 || size == states;
    }
    if (!are_plain)
        return store_sets_as_partials(self, tip, sets);

    int32_t *plain = scratch_get(&self->call_space, patterns * sizeof *plain);
    for (size_t pattern = 0; plain && pattern < patterns; pattern++, sets += words)
        plain[pattern] = size_of_set(sets, words) == 1 ? first_of_set(sets) : (int32_t)states;
    return store_states(self, tip, plain);
}

hmsx_status hmsx_set_tip_sets(hmsx_instance handle, int32_t tip, const uint64_t *sets, size_t count)
{
    RETURN_CALL(handle, set_tip_sets, tip, sets, count);
}
