#include "schedule.h"

#include "message.h"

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

    for (uint32_t k = first; k != NO_INDEX; k = room->next_steps[k], count++) {
        const hmsx_partials_step *step = &steps[k];
        node *added = &room->nodes[count];
        *added = (node){.step = step, .producers = {NO_INDEX, NO_INDEX}};
        if (step->kind == HMSX_STEP_ROOT_PREORDER) {
            needed.numbers += state->shape.state_count + 1;
        } else {
            added->producers[0] = producer_of(room, step->first, count);
            added->producers[1] = producer_of(room, step->second, count);
        }
        room->buffer_writers[step->destination] = count;
        needed.steps += step->kind == HMSX_STEP_PREORDER ? 2 : 1;
    }
    *node_count = count;
    return needed;
}

/* ---- Orders ---- */

/* For one lane: depth first, so that most steps take the result before them from registers. */
static void order_by_depth(scheduler *room, uint32_t count)
{
    uint32_t *stack = room->counts, placed = 0;
    for (uint32_t last = count; last-- > 0;) {
        uint32_t height = 0;
        if (!room->nodes[last].placed)
            stack[height++] = last;
        while (height > 0) {
            node *top = &room->nodes[stack[height - 1]];
            uint32_t waiting = NO_INDEX;
            for (int side = 1; side >= 0; side--)
                if (top->producers[side] != NO_INDEX && !room->nodes[top->producers[side]].placed)
                    waiting = top->producers[side];

            if (waiting != NO_INDEX) {
                stack[height++] = waiting;
            } else {
                top->placed = true;
                room->order[placed++] = stack[--height];
            }
        }
    }
}

/*
 * For several lanes: by level, counted back from the steps that nothing waits for. That spreads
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

/* ---- Steps ---- */

void schedule_start(hmsx_state *state)
{
    for (uint32_t lane = 0; lane < state->layout.lanes; lane++)
        state->scheduler.latest_steps[lane] = NO_INDEX;
}

static uint32_t spare_buffer(const hmsx_state *state, uint32_t lane)
{
    return (uint32_t)state->shape.buffer_count + lane;
}

static u8 form_of_input(const hmsx_state *state, int32_t buffer, uint32_t producer)
{
    return form_of_buffer(state, buffer) | (producer == NO_INDEX ? FORM_OLD : 0);
}

/* Changes an operand to come from the lane's registers, or from a recipe, where it can. */
static void shorten_operand(hmsx_state *state, uint32_t lane, u8 *form, uint32_t buffer,
                            uint32_t *matrix)
{
    const uint32_t latest = state->scheduler.latest_steps[lane];
    const bool in_buffer = !(*form & (FORM_ABSENT | FORM_FREQUENCIES | FORM_STATES));
    if (in_buffer && latest != NO_INDEX && state->message.steps[latest].destination == buffer) {
        *form |= FORM_HELD;
        if (buffer >= spare_buffer(state, 0))
            state->message.steps[latest].action = STEP_HOLD;
    }

    if ((*form & FORM_MATRIX) && state->message.walk_builds) {
        const uint32_t recipe = message_find_recipe(state, *matrix);
        if (recipe != NO_INDEX) {
            *form |= FORM_RECIPE;
            *matrix = recipe;
        }
    }
}

/* Adds a step to the round that `lane` steps have begun. */
static void add_step(hmsx_state *state, uint32_t lane, struct step step)
{
    shorten_operand(state, lane, &step.first_form, step.first, &step.first_matrix);
    shorten_operand(state, lane, &step.second_form, step.second, &step.second_matrix);

    const uint32_t index = state->message.used.steps;
    const bool holds = state->layout.program.family != FAMILY_GENERAL && step.action != STEP_TERM;
    state->scheduler.latest_steps[lane] = holds ? index : NO_INDEX;
    *message_add_step(state) = step;
    state->message.steps[index - lane].width = lane + 1;
}

/* A pre-order step leaves parent * (matrix x sibling) in the lane's spare buffer. */
static void add_node(hmsx_state *state, const hmsx_models *models, uint32_t lane, const node *work)
{
    const hmsx_partials_step *given = work->step;
    struct step step = {.action = STEP_STORE, .destination = given->destination};
    if (given->kind == HMSX_STEP_ROOT_PREORDER) {
        step.first_form = FORM_FREQUENCIES;
        step.first = message_add_frequencies(state, models, given->first);
        step.second_form = FORM_ABSENT;
    } else {
        step.first_form = form_of_input(state, given->first, work->producers[0]);
        step.first = given->first;
        step.second_form = form_of_input(state, given->second, work->producers[1]) | FORM_MATRIX;
        step.second = given->second;
        step.second_matrix = given->second_matrix;
    }

    if (given->kind == HMSX_STEP_PREORDER) {
        step.destination = spare_buffer(state, lane);
    } else if (given->kind == HMSX_STEP_POSTORDER) {
        step.first_form |= FORM_MATRIX;
        step.first_matrix = given->first_matrix;
    }
    add_step(state, lane, step);
}

/* One round, and another for the second halves of its pre-order steps. */
static void add_rounds(hmsx_state *state, const hmsx_models *models, const uint32_t *members,
                       uint32_t width)
{
    const node *nodes = state->scheduler.nodes;
    for (uint32_t lane = 0; lane < width; lane++)
        add_node(state, models, lane, &nodes[members[lane]]);

    for (uint32_t k = 0, lane = 0; k < width; k++) {
        const hmsx_partials_step *given = nodes[members[k]].step;
        if (given->kind == HMSX_STEP_PREORDER)
            add_step(state, lane++,
                     (struct step){.action = STEP_STORE,
                                   .destination = given->destination,
                                   .first_form = FORM_MATRIX | FORM_TRANSPOSED,
                                   .first = spare_buffer(state, k),
                                   .first_matrix = given->first_matrix,
                                   .second_form = FORM_ABSENT});
    }
}

void schedule_nodes(hmsx_state *state, const hmsx_models *models, uint32_t node_count)
{
    scheduler *room = &state->scheduler;
    const uint32_t lanes = state->layout.lanes;
    if (lanes == 1)
        order_by_depth(room, node_count);
    else
        order_by_level(room, node_count);

    for (uint32_t done = 0, width; done < node_count; done += width) {
        const uint32_t *members = &room->order[done];
        const uint32_t most = smaller(lanes, node_count - done);
        for (width = 1; width < most; width++)
            if (room->nodes[members[width]].level != room->nodes[members[0]].level)
                break;
        add_rounds(state, models, members, width);
    }
}

void schedule_component(hmsx_state *state, const hmsx_models *models,
                        const hmsx_component *component, uint32_t orders, uint32_t node_count)
{
    const scheduler *room = &state->scheduler;
    const int32_t matrices[SITE_ORDERS] = {component->matrix, component->first_derivative,
                                           component->second_derivative};
    const int32_t buffer = component->buffer, child = component->child;
    const u8 buffer_form = form_of_input(state, buffer, producer_of(room, buffer, node_count));

    for (uint32_t order = 0; order < orders && order < SITE_ORDERS; order++) {
        struct step term = {
            .action = STEP_TERM,
            .destination = order,
            .first_form = buffer_form,
            .first = buffer,
            .second_form = FORM_ABSENT,
            .second = message_add_frequencies(state, models, component->frequencies),
        };
        term.second_matrix = message_add_weights(state, models, component->weights);

        /* An edge is a root whose partials are buffer * (matrix x child). */
        if (child != HMSX_NONE) {
            const u8 child_form = form_of_input(state, child, producer_of(room, child, node_count));
            add_step(state, 0,
                     (struct step){.action = STEP_STORE,
                                   .destination = spare_buffer(state, 0),
                                   .first_form = buffer_form,
                                   .first = buffer,
                                   .second_form = child_form | FORM_MATRIX,
                                   .second = child,
                                   .second_matrix = matrices[order]});
            term.first_form = 0;
            term.first = spare_buffer(state, 0);
        }
        add_step(state, 0, term);
    }
}
