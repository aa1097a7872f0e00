#include "schedule.h"

#include "plugins/gpu/message.h"

#include <string.h>

/* ---- Dependencies ---- */

/* Which of the first `count` nodes writes a buffer, or NO_INDEX. */
static uint32_t producer_of(const scheduler *room, int32_t buffer, uint32_t count)
{
    const uint32_t writer = room->buffer_writers[buffer];
    return writer < count && room->nodes[writer].step->destination == buffer ? writer : NO_INDEX;
}

capacity schedule_gather(hmsx_state *state, const hmsx_partials_step *steps, uint32_t first,
                         uint32_t *node_count)
{
    scheduler *room = &state->scheduler;
    capacity needed = {.tasks = 1};
    uint32_t count = 0;
    room->has_preorder = false;

    for (uint32_t k = first; k != NO_INDEX; k = room->next_steps[k], count++) {
        const hmsx_partials_step *step = &steps[k];
        node *added = &room->nodes[count];
        *added = (node){.step = step, .producers = {NO_INDEX, NO_INDEX}, .size = 1};
        if (step->kind != HMSX_STEP_ROOT_PREORDER) {
            added->producers[0] = producer_of(room, step->first, count);
            added->producers[1] = producer_of(room, step->second, count);
        }
        room->buffer_writers[step->destination] = count;
        room->has_preorder |= step->kind != HMSX_STEP_POSTORDER;
    }
    needed.steps = room->has_preorder ? 2 * count : count; /* A pre-order step has two halves. */
    *node_count = count;
    return needed;
}

/* ---- Orders ---- */

/* The larger of a node's producers that have no place in the order yet, or NO_INDEX. */
static uint32_t next_producer(const scheduler *room, const node *consumer)
{
    uint32_t next = NO_INDEX;
    for (int side = 0; side < 2; side++) {
        const uint32_t index = consumer->producers[side];
        if (index != NO_INDEX && !room->nodes[index].placed &&
            (next == NO_INDEX || room->nodes[index].size > room->nodes[next].size))
            next = index;
    }
    return next;
}

/*
 * For one track: depth first, so that most steps take the result before them from registers. The
 * larger subtree goes first, so that its result waits in the cache only for the smaller.
 */
static void order_by_depth(scheduler *room, uint32_t count)
{
    for (node *each = room->nodes; each < room->nodes + count; each++)
        for (int side = 0; side < 2; side++)
            if (each->producers[side] != NO_INDEX)
                each->size = smaller(each->size + room->nodes[each->producers[side]].size, count);

    uint32_t *stack = room->counts, placed = 0;
    for (uint32_t last = count; last-- > 0;) {
        uint32_t height = 0;
        if (!room->nodes[last].placed)
            stack[height++] = last;
        while (height > 0) {
            node *top = &room->nodes[stack[height - 1]];
            const uint32_t next = next_producer(room, top);
            if (next != NO_INDEX) {
                stack[height++] = next;
            } else {
                top->placed = true;
                room->order[placed++] = stack[--height];
            }
        }
    }
}

/*
 * For several tracks: by level, counted back from the steps that nothing waits for. That spreads
 * steps more evenly than counting up from the tips, where a third of them are on the first level.
 */
static void order_by_level(scheduler *room, uint32_t count)
{
    uint32_t deepest = 0;
    for (uint32_t k = count; k-- > 0;) {
        const node *consumer = &room->nodes[k];
        deepest = larger(deepest, consumer->level);
        for (int side = 0; side < 2; side++) {
            if (consumer->producers[side] == NO_INDEX)
                continue;
            node *producer = &room->nodes[consumer->producers[side]];
            producer->level = larger(producer->level, consumer->level + 1);
        }
    }

    uint32_t *starts = room->counts;
    memset(starts, 0, (deepest + 2) * sizeof *starts);
    for (uint32_t k = 0; k < count; k++)
        starts[deepest - room->nodes[k].level + 1]++;
    for (uint32_t level = 1; level <= deepest; level++)
        starts[level] += starts[level - 1];
    for (uint32_t k = 0; k < count; k++)
        room->order[starts[deepest - room->nodes[k].level]++] = k;
}

/* Steps that hand on their results in one spare buffer must follow each other. */
static void order_as_given(scheduler *room, uint32_t count)
{
    for (uint32_t k = 0; k < count; k++)
        room->order[k] = room->nodes[k].level = k;
}

/* ---- Steps ---- */

void schedule_start(hmsx_state *state)
{
    for (uint32_t track = 0; track < state->layout.frame.tracks; track++)
        state->scheduler.latest_steps[track] = NO_INDEX;
}

static uint32_t spare_buffer(const hmsx_state *state, uint32_t track)
{
    return state->layout.first_spare + track;
}

static bool is_spare(const hmsx_state *state, uint32_t place)
{
    return place - state->layout.first_spare < state->layout.frame.tracks;
}

typedef struct operand {
    uint32_t form, index, matrix;
} operand;

static const operand absent = {.form = FORM_ABSENT};

/* The rows at a place, times the matrix at a place unless that is HMSX_NONE. */
static inline operand input(const hmsx_state *state, uint32_t place, uint32_t producer,
                            int32_t matrix)
{
    const address rows = address_of(state, place);
    const uint32_t form = rows.form | (producer == NO_INDEX ? FORM_OLD : 0);
    return matrix == HMSX_NONE ? (operand){form, rows.index, 0}
                               : (operand){form | FORM_MATRIX, rows.index, matrix};
}

static bool is_held(const hmsx_state *state, uint32_t track, uint32_t form, uint32_t buffer)
{
    const uint32_t latest = state->scheduler.latest_steps[track];
    return latest != NO_INDEX && !(form & (FORM_ABSENT | FORM_FREQUENCIES | FORM_STATES)) &&
           state->message.steps[latest].destination == buffer;
}

/* Names the matrix by its recipe, if the walk builds it. */
static inline operand with_recipe(const hmsx_state *state, operand given)
{
    if (!(given.form & FORM_MATRIX) || !state->message.walk_builds)
        return given;
    const uint32_t recipe = message_find_recipe(state, given.matrix);
    return recipe == NO_INDEX ? given : (operand){given.form | FORM_RECIPE, given.index, recipe};
}

/* Adds a step to the round that `track` steps have begun. A held operand comes first. */
static inline __attribute__((always_inline)) void add_step(hmsx_state *state, uint32_t track,
                                                           u8 action, uint32_t destination,
                                                           operand left, operand right)
{
    const bool swaps = is_held(state, track, right.form, right.index);
    operand first = with_recipe(state, swaps ? right : left);
    const operand second = with_recipe(state, swaps ? left : right);

    struct step *steps = state->message.steps;
    uint32_t *latest = &state->scheduler.latest_steps[track];
    if (is_held(state, track, first.form, first.index)) {
        first.form |= FORM_HELD;
        if (is_spare(state, first.index))
            steps[*latest].action = STEP_HOLD;
    }

    const uint32_t index = state->message.used.steps++;
    const bool holds = state->layout.program.family != FAMILY_GENERAL && action != STEP_TERM;
    *latest = holds ? index : NO_INDEX;
    steps[index] = (struct step){
        .action = action,
        .first_form = first.form,
        .second_form = second.form,
        .destination = destination,
        .first = first.index,
        .first_matrix = first.matrix,
        .second = second.index,
        .second_matrix = second.matrix,
    };
    steps[index - track].width = track + 1;
}

static inline operand input_of(const hmsx_state *state, const node *work, int side)
{
    const hmsx_partials_step *given = work->step;
    return input(state, side == 0 ? given->first : given->second, work->producers[side],
                 side == 0 ? given->first_matrix : given->second_matrix);
}

/* A pre-order step leaves parent * (matrix x sibling) in the track's spare buffer. */
static void add_node(hmsx_state *state, uint32_t track, const node *work)
{
    const hmsx_partials_step *given = work->step;
    if (given->kind == HMSX_STEP_ROOT_PREORDER) {
        add_step(state, track, STEP_STORE, given->destination,
                 (operand){FORM_FREQUENCIES, given->first, 0}, absent);
        return;
    }

    if (given->kind == HMSX_STEP_PREORDER) {
        add_step(state, track, STEP_STORE, spare_buffer(state, track),
                 input(state, given->first, work->producers[0], HMSX_NONE),
                 input_of(state, work, 1));
        return;
    }

    add_step(state, track, STEP_STORE, given->destination, input_of(state, work, 0),
             input_of(state, work, 1));
}

/* One round, and another for the second halves of its pre-order steps. */
static void add_rounds(hmsx_state *state, const uint32_t *members, uint32_t width)
{
    const node *nodes = state->scheduler.nodes;
    for (uint32_t track = 0; track < width; track++)
        add_node(state, track, &nodes[members[track]]);

    for (uint32_t k = 0, track = 0; state->scheduler.has_preorder && k < width; k++) {
        const hmsx_partials_step *given = nodes[members[k]].step;
        if (given->kind == HMSX_STEP_PREORDER)
            add_step(state, track++, STEP_STORE, given->destination,
                     (operand){FORM_MATRIX | FORM_TRANSPOSED, spare_buffer(state, k),
                               given->first_matrix},
                     absent);
    }
}

/* Of the round that starts at a position in the order. */
static uint32_t round_width(const hmsx_state *state, uint32_t first, uint32_t node_count)
{
    const scheduler *room = &state->scheduler;
    const uint32_t *members = &room->order[first];
    const uint32_t most = smaller(state->layout.frame.tracks, node_count - first);
    uint32_t width = 0;
    while (width < most && room->nodes[members[width]].level == room->nodes[members[0]].level)
        width++;
    return width;
}

void schedule_nodes(hmsx_state *state, uint32_t node_count)
{
    scheduler *room = &state->scheduler;
    const uint32_t tracks = state->layout.frame.tracks;
    if (state->lean.notes)
        order_as_given(room, node_count);
    else if (tracks == 1)
        order_by_depth(room, node_count);
    else
        order_by_level(room, node_count);

    for (uint32_t done = 0, width; done < node_count; done += width) {
        width = round_width(state, done, node_count);
        add_rounds(state, &room->order[done], width);
    }
}

static bool continues_path(const struct step *step)
{
    const uint32_t through_matrix = FORM_HELD | FORM_MATRIX;
    return step->width == 1 &&
           (step->first_form & (through_matrix | FORM_TRANSPOSED)) == through_matrix &&
           (step->second_form & FORM_MATRIX);
}

void schedule_paths(hmsx_state *state, const struct task *task)
{
    if (state->layout.program.family != FAMILY_FOUR || state->layout.streams)
        return;
    struct step *steps = state->message.steps + task->first_step;
    for (uint32_t k = task->step_count, length = 0; k-- > 0;) {
        length = continues_path(&steps[k]) ? smaller(length + 1, UINT8_MAX) : 0;
        if (length > 0) {
            steps[k].action |= STEP_ON_PATH;
            steps[k].width = length;
        }
    }
}

void schedule_component(hmsx_state *state, const hmsx_models *models,
                        const hmsx_component *component, uint32_t orders, uint32_t node_count)
{
    const scheduler *room = &state->scheduler;
    const int32_t matrices[SITE_ORDERS] = {component->matrix, component->first_derivative,
                                           component->second_derivative};
    const int32_t buffer = place_of_buffer(state, component->buffer);
    const operand parent = input(state, buffer, producer_of(room, buffer, node_count), HMSX_NONE);
    const operand model = {FORM_ABSENT, component->frequencies,
                           message_add_weights(state, models, component->weights)};
    if (component->child == HMSX_NONE) {
        add_step(state, 0, STEP_TERM, 0, parent, model);
        return;
    }

    /* An edge is a root whose partials are parent * (matrix x child). */
    const int32_t child = place_of_buffer(state, component->child);
    const operand root = {.index = spare_buffer(state, 0)};
    for (uint32_t order = 0; order < orders && order < SITE_ORDERS; order++) {
        add_step(state, 0, STEP_STORE, root.index, parent,
                 input(state, child, producer_of(room, child, node_count),
                       place_of_matrix(state, matrices[order])));
        add_step(state, 0, STEP_TERM, order, root, model);
    }
}
