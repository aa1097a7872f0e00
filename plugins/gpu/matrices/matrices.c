#include "matrices.h"

#include "common/matrix_step.h"
#include "eigens.h"
#include "host_matrices.h"
#include "plugins/gpu/message.h"
#include "plugins/gpu/transfers.h"
#include "series.h"

#include <string.h>

enum { SOURCE_NUMBERS = sizeof(struct source) / sizeof(double) };

/* ---- Launches ---- */

/* These kernels give a thread one tile of a matrix, and loop if the groups are too few. */
static launch tile_launch(const hmsx_state *state, kernel_name kernel, uint64_t matrix_count)
{
    const layout *sizes = &state->layout;
    const uint64_t tiles = sizes->frame.column_count * (sizes->frame.column_length / TILE);
    launch request = plain_launch(state, kernel, 0);
    while (!state->limits.is_cpu && request.group_size > 32 && request.group_size / 2 >= tiles)
        request.group_size /= 2;

    const uint64_t groups =
        matrix_count * sizes->frame.categories * pieces(tiles, request.group_size);
    request.group_count = smaller(groups, MOST_WAVES * sizes->busy_groups);
    return request;
}

hmsx_status matrices_build(hmsx_state *state)
{
    const layout *sizes = &state->layout;
    const uint64_t count = state->message.used.recipes;
    if (count == 0)
        return HMSX_OK;
    if (sizes->program.family == FAMILY_FOUR && !state->message.has_series) {
        const uint64_t groups = pieces(count * sizes->frame.categories, sizes->plain_threads);
        return message_launch(state, plain_launch(state, KERNEL_BUILD_SMALL_MATRICES,
                                                  smaller(groups, sizes->busy_groups)));
    }

    TRY(message_launch(state, tile_launch(state, KERNEL_BUILD_MATRICES, count)));
    if (!state->message.has_products)
        return HMSX_OK;
    launch request = tile_launch(state, KERNEL_FINISH_SERIES, count);
    request.group_count = smaller(count * sizes->frame.categories, sizes->squaring_groups);
    return message_launch(state, request);
}

hmsx_status matrices_flush(hmsx_state *state)
{
    TRY(matrices_build(state));
    message_clear(state);
    return HMSX_OK;
}

/* Every group builds what it needs, which costs less than a launch. */
bool matrices_suit_walk(const hmsx_state *state)
{
    if (state->layout.program.family != FAMILY_FOUR || state->layout.streams ||
        state->message.has_series)
        return false;
    for (uint32_t k = 0; k < state->message.used.recipes; k++)
        if (state->message.recipes[k].kind == RECIPE_COMPLEX)
            return false;
    return true;
}

/* ---- Recipes ---- */

static hmsx_status make_room(hmsx_state *state, uint32_t numbers)
{
    capacity wanted = {.recipes = 1, .numbers = numbers};
    return message_has_room(state, wanted) ? HMSX_OK : matrices_flush(state);
}

/* It replaces any that still waits for the same matrix. */
static inline void add_recipe(hmsx_state *state, struct recipe recipe)
{
    uint32_t index = message_find_recipe(state, recipe.matrix);
    if (index == NO_INDEX)
        index = state->matrix_recipes[recipe.matrix] = state->message.used.recipes++;
    state->message.recipes[index] = recipe;
}

static uint64_t matrix_offset(const hmsx_state *state, int32_t matrix)
{
    return state->layout.frame.matrices_at +
           place_of_matrix(state, matrix) * state->layout.matrix_bytes;
}

static size_t entry_position(const struct frame *frame, size_t category, size_t i, size_t j)
{
    return category * frame->square_length + j * frame->column_length + i;
}

static void put_entry(hmsx_state *state, size_t category, size_t i, size_t j, double value)
{
    const struct frame *frame = &state->layout.frame;
    const size_t size = state->layout.real_bytes, length = frame->column_length;
    put_number(state->scratch, size, entry_position(frame, category, i, j), value);
    if (frame->woven_at != 0 && j < length) {
        const size_t woven = WOVEN_POSITION(length, i - i % TILE, j) + i % TILE;
        put_number(state->scratch, size, category * frame->square_length + frame->woven_at + woven,
                   value);
    }
}

static hmsx_status upload_matrix(hmsx_state *state, int32_t matrix, const double *values,
                                 double row_sum)
{
    const layout *sizes = &state->layout;
    const size_t states = sizes->frame.states;
    if (message_find_recipe(state, place_of_matrix(state, matrix)) != NO_INDEX)
        TRY(matrices_flush(state));

    memset(state->scratch, 0, sizes->matrix_bytes);
    for (size_t c = 0; c < sizes->frame.categories; c++)
        for (size_t i = 0; i < states; i++)
            for (size_t j = 0; j <= states; j++)
                put_entry(state, c, i, j, j < states ? *values++ : row_sum);
    return transfer_in(state, MEMORY_STORE, matrix_offset(state, matrix), state->scratch,
                       sizes->matrix_bytes);
}

/* Values travel with the next plan, unless they would fill its message. */
hmsx_status matrices_give(hmsx_state *state, int32_t matrix, const double *values, double row_sum)
{
    const struct frame *frame = &state->layout.frame;
    const uint64_t count = (uint64_t)frame->categories * frame->states * frame->states;
    if (count > state->layout.message.numbers / 4)
        return upload_matrix(state, matrix, values, row_sum);

    TRY(make_room(state, count + 1));
    const uint32_t position = message_add_numbers(state, &row_sum, 1);
    message_add_numbers(state, values, count);
    add_recipe(state, (struct recipe){.kind = RECIPE_GIVEN,
                                      .matrix = place_of_matrix(state, matrix),
                                      .numbers = position});
    return HMSX_OK;
}

/* Brings the device's copy of a model up to date, in the form that its matrices are made from. */
static hmsx_status update_model(hmsx_state *state, const hmsx_models *models, int32_t slot)
{
    state->parameters.frame.latest_eigen = slot;
    return models->generators[slot].jumps != NULL ? series_update(state, models, slot)
                                                  : eigen_update(state, models, slot);
}

static void add_source(hmsx_state *state, const hmsx_matrix_step *step, size_t category,
                       hmsx_series series)
{
    struct source source = {0, slot_of_category(step, category), series.terms, series.squarings};
    memcpy(&source.mean, &series.mean, sizeof source.mean);
    double words[SOURCE_NUMBERS];
    memcpy(words, &source, sizeof words);
    message_add_numbers(state, words, SOURCE_NUMBERS);
}

/*
 * Sources may make a message too long for a kernel's parameters. Without them, the device works out
 * the means, and all categories take the most terms that any needs.
 */
static void describe_series(hmsx_state *state, const hmsx_series *series, struct recipe *recipe)
{
    bool squares = false;
    for (int32_t c = 0; c < state->shape.category_count; c++) {
        recipe->terms = larger(recipe->terms, series[c].terms);
        recipe->by_category |= series[c].squarings > 0 || isnan(series[c].mean);
        squares |= series[c].squarings > 0;
    }
    state->message.has_series = true;
    state->message.has_products |= squares || recipe->order > 0;
}

/* `series` has the step's C categories, or is NULL. */
static hmsx_status request_matrix(hmsx_state *state, const hmsx_models *models,
                                  const hmsx_matrix_step *step, const hmsx_series *series)
{
    const size_t categories = state->shape.category_count;
    TRY(make_room(state, (1 + SOURCE_NUMBERS) * categories));
    struct recipe recipe = {
        .kind = RECIPE_REAL,
        .matrix = place_of_matrix(state, step->matrix),
        .numbers = message_add_rates(state, models, step->rates),
        .order = step->order,
        .by_category = step->category_eigens != NULL,
    };
    if (series != NULL)
        describe_series(state, series, &recipe);
    memcpy(&recipe.length, &step->length, sizeof recipe.length);
    recipe.eigen = recipe.by_category ? state->message.used.numbers : (uint32_t)step->eigen;

    for (size_t c = 0; c < (step->category_eigens != NULL ? categories : 1); c++) {
        const int32_t slot = slot_of_category(step, c);
        TRY(update_model(state, models, slot));
        if (models->eigens[slot].imaginary != NULL)
            recipe.kind = RECIPE_COMPLEX;
    }
    for (size_t c = 0; recipe.by_category && c < categories; c++)
        add_source(state, step, c, series != NULL ? series[c] : (hmsx_series){0});
    add_recipe(state, recipe);
    return HMSX_OK;
}

static hmsx_status update_matrix(hmsx_state *state, const hmsx_plan *plan, size_t index)
{
    const hmsx_matrix_step *step = &plan->matrices[index];
    const hmsx_series *series = series_of_step(state, plan, index);
    if (!state->layout.basic && series_fit_device(state, step, series))
        return request_matrix(state, plan->models, step, series);
    return matrices_give(state, step->matrix, host_matrix(state, plan->models, step, series),
                         step->order == 0 ? 1 : 0);
}

/* Most of a plan's matrices differ from the one before only in their lengths. Returns the next. */
static size_t add_alike_recipes(hmsx_state *state, const hmsx_plan *plan, size_t first)
{
    const hmsx_matrix_step *example = &plan->matrices[first];
    if (state->layout.basic || plan->series != NULL || example->category_eigens != NULL)
        return first + 1;

    const uint32_t place = place_of_matrix(state, example->matrix);
    struct recipe recipe = state->message.recipes[message_find_recipe(state, place)];
    const size_t room = state->layout.message.recipes - state->message.used.recipes;
    size_t next = first + 1;
    for (const size_t end = smaller(plan->matrix_count, next + room); next < end; next++) {
        const hmsx_matrix_step *step = &plan->matrices[next];
        if (step->eigen != example->eigen || step->rates != example->rates ||
            step->order != example->order || step->category_eigens != NULL)
            break;
        recipe.matrix = place_of_matrix(state, step->matrix);
        memcpy(&recipe.length, &step->length, sizeof recipe.length);
        add_recipe(state, recipe);
    }
    return next;
}

/* ---- Combinations: one launch for those that need no other, one for those that need them... ----
 */

static uint32_t level_after(const scheduler *room, const hmsx_combination_step *steps,
                            uint32_t count, int32_t matrix)
{
    const uint32_t writer = room->matrix_writers[matrix];
    return writer < count && steps[writer].result == matrix ? room->nodes[writer].level + 1 : 0;
}

static void add_combination(hmsx_state *state, const hmsx_combination_step *step)
{
    static const u8 actions[] = {
        [HMSX_MATRIX_PRODUCT] = STEP_PRODUCT,
        [HMSX_MATRIX_SUM] = STEP_SUM,
        [HMSX_MATRIX_TRANSPOSE] = STEP_TRANSPOSE,
    };
    *message_add_step(state) = (struct step){
        .action = actions[step->kind],
        .destination = place_of_matrix(state, step->result),
        .first = message_add_numbers(state, &step->row_sum, 1),
        .first_matrix = place_of_matrix(state, step->first),
        .second_matrix =
            step->kind == HMSX_MATRIX_TRANSPOSE ? 0 : place_of_matrix(state, step->second),
    };
}

static hmsx_status combine(hmsx_state *state, const hmsx_combination_step *steps, uint32_t count)
{
    scheduler *room = &state->scheduler;
    uint32_t deepest = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t level = level_after(room, steps, k, steps[k].first);
        if (steps[k].kind != HMSX_MATRIX_TRANSPOSE)
            level = larger(level, level_after(room, steps, k, steps[k].second));
        room->nodes[k].level = level;
        room->matrix_writers[steps[k].result] = k;
        deepest = larger(deepest, level);
    }

    TRY(matrices_flush(state));
    for (uint32_t level = 0; level <= deepest; level++) {
        for (uint32_t k = 0; k < count; k++)
            if (room->nodes[k].level == level)
                add_combination(state, &steps[k]);
        TRY(message_launch(state,
                           tile_launch(state, KERNEL_COMBINE_MATRICES, state->message.used.steps)));
        message_clear(state);
    }
    return HMSX_OK;
}

hmsx_status matrices_update(hmsx_state *state, const hmsx_plan *plan)
{
    series_note_terms(state, plan);
    for (size_t k = 0; k < plan->matrix_count; k = add_alike_recipes(state, plan, k))
        TRY(update_matrix(state, plan, k));

    const size_t slice = smaller(state->scheduler.slice, state->layout.message.numbers);
    for (size_t done = 0; done < plan->combination_count; done += slice)
        TRY(combine(state, plan->combinations + done,
                    smaller(slice, plan->combination_count - done)));

    /* The device builds these while the host orders the steps. */
    enum { MANY_RECIPES = 256 };
    return state->message.used.recipes > MANY_RECIPES ? matrices_flush(state) : HMSX_OK;
}

/* ---- Reading ---- */

static hmsx_status download_matrix(hmsx_state *state, int32_t matrix, double *values)
{
    const layout *sizes = &state->layout;
    TRY(matrices_flush(state));
    TRY(transfer_out(state, MEMORY_STORE, matrix_offset(state, matrix), state->scratch,
                     sizes->matrix_bytes));

    for (size_t c = 0; c < sizes->frame.categories; c++)
        for (size_t i = 0; i < sizes->frame.states; i++)
            for (size_t j = 0; j < sizes->frame.states; j++)
                *values++ = get_number(state->scratch, sizes->real_bytes,
                                       entry_position(&sizes->frame, c, i, j));
    return HMSX_OK;
}

hmsx_status gpu_get_matrix(hmsx_state *state, int32_t matrix, double *values)
{
    RETURN_ENTERED(state, download_matrix(state, matrix, values));
}
