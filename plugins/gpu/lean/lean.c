#include "lean.h"

#include "plugins/gpu/walk/walk.h"

#include <inttypes.h>

/* Of a line of heavy children, at least one in so many is stored. */
enum { MOST_DEPTH = 4 };

/* ---- Steps ---- */

/* Runs the steps that wait, and then the queries of a plan. */
static hmsx_status flush_with(hmsx_state *state, hmsx_plan queries)
{
    queries.partials = state->lean.steps;
    queries.partials_count = state->lean.step_count;
    state->lean.step_count = 0;
    return walk_run(state, &queries);
}

static hmsx_status flush(hmsx_state *state)
{
    return flush_with(state, (hmsx_plan){0});
}

static hmsx_status add_step(hmsx_state *state, hmsx_partials_step step)
{
    if (state->lean.step_count == state->scheduler.slice)
        TRY(flush(state));
    state->lean.steps[state->lean.step_count++] = step;
    return HMSX_OK;
}

/* The steps between pass their results in the first spare, so a walk keeps them in registers. */
static hmsx_status compute(hmsx_state *state, uint32_t index, uint32_t place)
{
    const lean_value *items = state->lean.values.items, *line[MOST_DEPTH];
    uint32_t length = 0;
    for (; items[index].place == NO_INDEX; index = items[index].heavy)
        line[length++] = &items[index];

    for (uint32_t below = items[index].place; length-- > 0; below = state->layout.first_spare) {
        const lean_value *noted = line[length];
        TRY(add_step(state, (hmsx_partials_step){
                                .kind = HMSX_STEP_POSTORDER,
                                .destination = length == 0 ? place : state->layout.first_spare,
                                .first = below,
                                .first_matrix = noted->heavy_matrix,
                                .second = items[noted->light].place,
                                .second_matrix = noted->light_matrix,
                            }));
    }
    return HMSX_OK;
}

/* ---- Places ---- */

static hmsx_status allocate_annex(hmsx_state *state, uint64_t bytes)
{
    const uint64_t from_host = state->limits.host_memory ? bytes : 0;
    TRY(gpu_host->reserve_memory(from_host));
    const hmsx_status status = device_allocate(state->queue, bytes, &state->memories[MEMORY_ANNEX]);
    if (status == HMSX_OK)
        state->reserved_bytes += from_host;
    else
        gpu_host->release_memory(from_host);
    return status;
}

/* It takes room for every buffer, or as much of that as the device can spare. */
static hmsx_status open_annex(hmsx_state *state)
{
    const layout *sizes = &state->layout;
    uint64_t free_bytes;
    TRY(device_free_memory(state->queue, &free_bytes));
    const uint64_t spared =
        sizes->annex_bytes <= free_bytes ? sizes->annex_bytes : free_bytes / 8 * 7;
    const uint64_t count =
        smaller(spared, state->limits.largest_allocation) / sizes->frame.buffer_bytes;
    if (count == 0 || state->lean.annex_bytes > 0)
        return gpu_host->fail(HMSX_ERROR_MEMORY,
                              "the instance must now store more buffers, in up to %" PRIu64
                              " MiB more of device memory, and %s has no such room; "
                              "HMSX_GPU_LEAN=no reserves all at the start",
                              pieces(sizes->annex_bytes - state->lean.annex_bytes, 1 << 20),
                              state->limits.name);

    TRY(allocate_annex(state, count * sizes->frame.buffer_bytes));
    state->lean.annex_bytes = count * sizes->frame.buffer_bytes;
    values_add_places(&state->lean.values, sizes->frame.annex_start,
                      sizes->frame.annex_start + count);
    return HMSX_OK;
}

static hmsx_status ensure_free_place(hmsx_state *state)
{
    if (state->lean.values.free_places.count > 0)
        return HMSX_OK;

    /* The books count these steps as done, also if no room is found. */
    TRY(flush(state));
    end_stay(state);
    const hmsx_status status = open_annex(state);
    state->lean.lacks_room = status == HMSX_ERROR_MEMORY;
    return status;
}

static hmsx_status store(hmsx_state *state, uint32_t index)
{
    value_books *kept = &state->lean.values;
    if (index == NO_INDEX || kept->items[index].place != NO_INDEX)
        return HMSX_OK;
    TRY(ensure_free_place(state));
    const uint32_t place = free_list_take(&kept->free_places);
    TRY(compute(state, index, place));
    values_keep(kept, index, place);
    return HMSX_OK;
}

static hmsx_status store_buffer(hmsx_state *state, int32_t buffer)
{
    return store(state, state->lean.values.value_of_buffer[buffer]);
}

hmsx_status lean_stop_noting(hmsx_state *state)
{
    if (!state->lean.notes)
        return HMSX_OK;
    for (int32_t buffer = 0; buffer < state->shape.buffer_count; buffer++)
        TRY(store_buffer(state, buffer));
    TRY(flush(state));
    state->lean.notes = false;
    return HMSX_OK;
}

hmsx_status lean_recompute(hmsx_state *state, int32_t buffer)
{
    const value_books *kept = &state->lean.values;
    if (!state->lean.notes || kept->value_of_buffer[buffer] == NO_INDEX)
        return HMSX_OK;
    TRY(compute(state, kept->value_of_buffer[buffer], state->layout.first_spare));
    return flush(state);
}

/* ---- Overwriting. Once nothing is noted, nothing is shared and there is an item for each buffer.
 * ---- */

hmsx_status lean_prepare_matrix(hmsx_state *state, int32_t matrix)
{
    const bool is_free = !state->lean.notes || values_detach_matrix(&state->lean.values, matrix);
    return is_free ? HMSX_OK : lean_stop_noting(state);
}

hmsx_status lean_prepare_states(hmsx_state *state, int32_t tip)
{
    value_books *kept = &state->lean.values;
    if (!state->layout.is_lean)
        return HMSX_OK;
    const uint32_t own_references = kept->value_of_buffer[tip] == (uint32_t)tip ? 2 : 1;
    if (kept->items[tip].references > own_references)
        TRY(lean_stop_noting(state));
    values_clear(kept, tip);
    values_give_states(kept, tip);
    return HMSX_OK;
}

static bool can_overwrite(const value_books *kept, int32_t buffer)
{
    /* A tip's states have a reference of their own. */
    return values_place_of(kept, buffer) != NO_INDEX &&
           kept->items[kept->value_of_buffer[buffer]].references == 1;
}

hmsx_status lean_prepare_buffer(hmsx_state *state, int32_t buffer)
{
    value_books *kept = &state->lean.values;
    if (!state->layout.is_lean)
        return HMSX_OK;
    if (kept->free_items.count == 0 && !can_overwrite(kept, buffer))
        TRY(lean_stop_noting(state));
    if (can_overwrite(kept, buffer))
        return HMSX_OK;
    TRY(ensure_free_place(state));
    values_clear(kept, buffer);
    values_give_place(kept, buffer);
    return HMSX_OK;
}

static bool concerns_gradients(const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->partials_count; k++)
        if (plan->partials[k].kind != HMSX_STEP_POSTORDER)
            return true;
    return plan->derivatives != NULL || plan->cross_products != NULL || plan->adjoints != NULL;
}

hmsx_status lean_prepare_plan(hmsx_state *state, const hmsx_plan *plan)
{
    if (!state->lean.notes)
        return HMSX_OK;
    for (size_t k = 0; k < plan->partials_count; k++)
        values_clear(&state->lean.values, plan->partials[k].destination);
    if (concerns_gradients(plan) || state->lean.values.free_items.count < plan->partials_count)
        return lean_stop_noting(state);

    for (size_t k = 0; k < plan->matrix_count; k++)
        TRY(lean_prepare_matrix(state, plan->matrices[k].matrix));
    for (size_t k = 0; k < plan->combination_count; k++)
        TRY(lean_prepare_matrix(state, plan->combinations[k].result));
    return HMSX_OK;
}

/* ---- Plans ---- */

static hmsx_status note_step(hmsx_state *state, const hmsx_partials_step *step)
{
    value_books *kept = &state->lean.values;
    const uint32_t children[2] = {kept->value_of_buffer[step->first],
                                  kept->value_of_buffer[step->second]};
    const int32_t matrices[2] = {step->first_matrix, step->second_matrix};
    const int heavy = kept->items[children[0]].tips < kept->items[children[1]].tips;

    TRY(store(state, children[!heavy]));
    if (kept->items[children[heavy]].depth >= MOST_DEPTH)
        TRY(store(state, children[heavy]));
    values_note(kept, step->destination,
                (lean_value){.heavy = children[heavy],
                             .heavy_matrix = place_of_matrix(state, matrices[heavy]),
                             .light = children[!heavy],
                             .light_matrix = place_of_matrix(state, matrices[!heavy])});
    return HMSX_OK;
}

static hmsx_status place_step(hmsx_state *state, hmsx_partials_step step)
{
    TRY(lean_prepare_buffer(state, step.destination));
    step.destination = place_of_buffer(state, step.destination);
    if (step.kind != HMSX_STEP_ROOT_PREORDER) {
        step.first = place_of_buffer(state, step.first);
        step.first_matrix = place_of_matrix(state, step.first_matrix);
        step.second = place_of_buffer(state, step.second);
        step.second_matrix = place_of_matrix(state, step.second_matrix);
    }
    return add_step(state, step);
}

hmsx_status lean_walk(hmsx_state *state, const hmsx_plan *plan)
{
    for (size_t k = 0; k < plan->partials_count; k++)
        TRY(state->lean.notes ? note_step(state, &plan->partials[k])
                              : place_step(state, plan->partials[k]));

    for (size_t k = 0; k < plan->likelihood_count; k++) {
        const hmsx_likelihood_query *query = &plan->likelihoods[k];
        for (size_t m = 0; m < query->component_count; m++) {
            if (query->components[m].child != HMSX_NONE)
                TRY(store_buffer(state, query->components[m].child));
            TRY(store_buffer(state, query->components[m].buffer));
        }
    }
    return flush_with(state, *plan);
}
