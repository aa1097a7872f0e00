#include "planner.h"

#include "direction.h"
#include "effort.h"

#define END_OF_LIST SIZE_MAX

bool planner_init(struct planner *planner, const hmsx_shape *shape)
{
    return outlines_init(&planner->outlines, planner->account, shape,
                         planner->order->partition_count);
}

void planner_free(struct planner *planner)
{
    outlines_free(&planner->outlines, planner->account);
    account_free(planner->account, planner->lists.memory);
}

/* A program while it is being written. The lists lie in planner.lists. */
struct draft {
    struct planner *planner;
    const hmsx_plan *plan;
    enum cut cut;
    bool allows_trunk;

    struct assignment *assignments;
    size_t *first_step, *next_step; /* The plan's steps, linked by partition. */
    int32_t *waiting;               /* A stack of buffers, for bring_in(). */
    struct task *next_task;
    struct import *imports;
    size_t import_count;
    bool *next_direction;

    size_t partition; /* The one at hand, and its share of the outlines. */
    struct outline *outlines;
    struct recipe *recipes;
};

/* ---- The cut ---- */

static bool concerns_gradients(const hmsx_plan *plan)
{
    for (size_t i = 0; i < plan->partials_count; i++) {
        if (plan->partials[i].kind != HMSX_STEP_POSTORDER)
            return true;
    }
    return is_gradient(plan);
}

/* A new tree after a gradient is likely the next step of a trajectory, and gets one too. */
static enum cut choose_cut(struct planner *planner, const hmsx_plan *plan, bool is_gradient)
{
    if (is_gradient) {
        planner->has_had_gradient = planner->gradient_followed_tree = true;
        return GRADIENT_CUT;
    }
    if (plan->partials_count == 0)
        return planner->latest_cut;
    if (2 * plan->partials_count <= planner->tip_count * planner->order->partition_count)
        return ORDINARY_CUT;
    const bool expects_gradient = planner->gradient_followed_tree;
    planner->gradient_followed_tree = false;
    return expects_gradient ? GRADIENT_CUT : ORDINARY_CUT;
}

/* ---- Steps ---- */

static enum action choose_action(const struct draft *draft, const struct task *task)
{
    const struct planner *planner = draft->planner;
    const struct outline *heavy = &draft->outlines[task->first];
    if (!draft->allows_trunk || !planner->matrices->matrices[task->first_matrix].mixes)
        return PRUNE;
    if (heavy->tips >= planner->outlines.trunk_tips)
        return EXTEND_TRUNK;
    return chain_pays(&planner->chaining, heavy->tips, heavy->chained_tips + task->second_tips)
               ? EXTEND_CHAIN
               : PRUNE;
}

/* Its children are in the cut. */
static void add_postorder_task(struct draft *draft, int32_t destination,
                               const struct recipe *recipe)
{
    const int32_t children[2] = {recipe->first, recipe->second};
    const int32_t matrices[2] = {recipe->first_matrix, recipe->second_matrix};
    struct outline *outlines = draft->outlines;
    const int heavy = outlines[children[0]].tips < outlines[children[1]].tips;
    struct task task = {.destination = destination,
                        .first = children[heavy],
                        .first_matrix = matrices[heavy],
                        .second = children[!heavy],
                        .second_matrix = matrices[!heavy],
                        .second_tips = outlines[children[!heavy]].tips};
    task.action = choose_action(draft, &task);

    if (task.action != PRUNE)
        outlines[destination].height = outlines[task.first].height + 1;
    if (task.action == EXTEND_CHAIN)
        outlines[destination].chained_tips =
            (uint8_t)(outlines[task.first].chained_tips + task.second_tips);
    if (task.action == EXTEND_TRUNK) {
        size_t *debt = &draft->planner->outlines.descent_debts[draft->partition];
        *debt -= smaller(*debt, DESCENT_PASSES_PER_STEP);
    }
    *draft->next_task++ = task;
}

static bool inputs_last(const struct draft *draft, const struct recipe *recipe)
{
    const struct matrix *matrices = draft->planner->matrices->matrices;
    return recipe->matrix_version > 0 && draft->recipes[recipe->first].written < recipe->written &&
           draft->recipes[recipe->second].written < recipe->written &&
           matrices[recipe->first_matrix].version <= recipe->matrix_version &&
           matrices[recipe->second_matrix].version <= recipe->matrix_version;
}

static inline bool is_in_cut(const struct draft *draft, int32_t buffer)
{
    return draft->outlines[buffer].is_in[draft->cut];
}

/*
 * Computing a value again is quicker than copying it, and keeps the shape that a sweep needs.
 * A ladder is too deep for recursion.
 */
static void bring_in(struct draft *draft, int32_t wanted)
{
    size_t depth = 0;
    draft->waiting[depth++] = wanted;
    while (depth > 0) {
        const int32_t buffer = draft->waiting[depth - 1];
        const struct recipe *recipe = &draft->recipes[buffer];
        if (!inputs_last(draft, recipe)) {
            draft->imports[draft->import_count++] =
                (struct import){buffer, (int32_t)draft->partition};
        } else if (is_in_cut(draft, recipe->first) && is_in_cut(draft, recipe->second)) {
            add_postorder_task(draft, buffer, recipe);
        } else {
            draft->waiting[depth++] =
                is_in_cut(draft, recipe->first) ? recipe->second : recipe->first;
            continue;
        }
        draft->outlines[buffer].is_in[draft->cut] = true;
        depth--;
    }
}

static inline void need(struct draft *draft, int32_t buffer)
{
    if (!is_in_cut(draft, buffer))
        bring_in(draft, buffer);
}

static void add_step(struct draft *draft, const hmsx_partials_step *step)
{
    if (step->kind != HMSX_STEP_ROOT_PREORDER) {
        need(draft, step->first);
        need(draft, step->second);
    }
    struct outline *outline = &draft->outlines[step->destination];
    struct recipe *recipe = &draft->recipes[step->destination];
    *outline = (struct outline){.tips = 1};
    outline->is_in[draft->cut] = true;
    *recipe = (struct recipe){++draft->planner->outlines.clock,
                              0,
                              step->first,
                              step->first_matrix,
                              step->second,
                              step->second_matrix};

    if (step->kind != HMSX_STEP_POSTORDER) {
        *draft->next_task++ =
            (struct task){step->kind == HMSX_STEP_PREORDER ? NOTE_PREORDER : SET_ROOT_PREORDER,
                          step->destination,
                          step->first,
                          step->first_matrix,
                          step->second,
                          step->second_matrix,
                          0};
        return;
    }
    outline->tips = (uint32_t)smaller(
        (size_t)draft->outlines[step->first].tips + draft->outlines[step->second].tips, INT32_MAX);
    recipe->matrix_version = draft->planner->matrices->version;
    add_postorder_task(draft, step->destination, recipe);
}

/* ---- Queries ---- */

static void add_likelihood(struct draft *draft, struct assignment *assignment)
{
    const hmsx_likelihood_query *query = assignment->query;
    assignment->descends = draft->next_direction;
    assignment->chaining = &draft->planner->chaining;
    for (size_t m = 0; m < query->component_count; m++) {
        const hmsx_component *component = &query->components[m];
        need(draft, component->buffer);
        if (component->child != HMSX_NONE)
            need(draft, component->child);
        *draft->next_direction++ =
            draft->cut == ORDINARY_CUT && query->order == 0 &&
            choose_descent(&draft->planner->outlines, draft->partition, component,
                           draft->plan->models, draft->planner->matrices);
    }
}

static void need_edges(struct draft *draft)
{
    const hmsx_derivative_query *derivatives = draft->plan->derivatives;
    for (size_t e = 0; derivatives && e < derivatives->edge_count; e++) {
        need(draft, derivatives->edges[e].postorder);
        need(draft, derivatives->edges[e].preorder);
    }
    const hmsx_cross_product_query *cross = draft->plan->cross_products;
    for (size_t e = 0; cross && e < cross->edge_count; e++) {
        need(draft, cross->edges[e].postorder);
        need(draft, cross->edges[e].preorder);
    }
    const hmsx_adjoint_query *adjoints = draft->plan->adjoints;
    if (!adjoints)
        return;
    need(draft, adjoints->root_postorder);
    need(draft, adjoints->root_preorder);
    for (size_t e = 0; e < adjoints->edge_count; e++) {
        need(draft, adjoints->edges[e].postorder);
        need(draft, adjoints->edges[e].above.destination);
        need(draft, adjoints->edges[e].above.parent);
        need(draft, adjoints->edges[e].above.sibling);
    }
}

/* ---- The program ---- */

static size_t lay_out_lists(struct draft *draft, char *start, bool may_bring_in)
{
    const hmsx_plan *plan = draft->plan;
    const size_t partitions = draft->planner->order->partition_count;
    const size_t buffers = may_bring_in ? draft->planner->outlines.buffer_count : 0;
    size_t components = 0;
    for (size_t i = 0; i < plan->likelihood_count; i++)
        components += plan->likelihoods[i].component_count;

    struct carver carver = {start, 0};
    draft->assignments = carve(&carver, partitions * sizeof(struct assignment));
    draft->first_step = carve(&carver, partitions * sizeof(size_t));
    draft->next_direction = carve(&carver, components * sizeof(bool));
    draft->next_step = carve(&carver, plan->partials_count * sizeof(size_t));
    draft->next_task =
        carve(&carver, (plan->partials_count + partitions * buffers) * sizeof(struct task));
    draft->imports = carve(&carver, partitions * buffers * sizeof(struct import));
    draft->waiting = carve(&carver, buffers * sizeof(int32_t));
    return carver.used;
}

static void sort_by_partition(struct draft *draft)
{
    const hmsx_plan *plan = draft->plan;
    for (size_t k = 0; k < draft->planner->order->partition_count; k++) {
        draft->first_step[k] = END_OF_LIST;
        draft->assignments[k] = (struct assignment){0};
    }
    for (size_t i = plan->partials_count; i-- > 0;) {
        size_t *first = &draft->first_step[plan->partials[i].partition];
        draft->next_step[i] = *first;
        *first = i;
    }
    for (size_t i = 0; i < plan->likelihood_count; i++)
        draft->assignments[plan->likelihoods[i].partition].query = &plan->likelihoods[i];
}

static void assign_partition(struct draft *draft, size_t partition)
{
    const struct outlines *all = &draft->planner->outlines;
    struct assignment *assignment = &draft->assignments[partition];
    draft->partition = partition;
    draft->outlines = all->items + outline_index(all, partition, 0);
    draft->recipes = all->recipes + outline_index(all, partition, 0);

    assignment->tasks = draft->next_task;
    for (size_t i = draft->first_step[partition]; i != END_OF_LIST; i = draft->next_step[i])
        add_step(draft, &draft->plan->partials[i]);
    if (assignment->query)
        add_likelihood(draft, assignment);
    need_edges(draft);
    assignment->task_count = (size_t)(draft->next_task - assignment->tasks);
}

bool make_program(struct planner *planner, const hmsx_plan *plan, bool trunk_has_room,
                  struct program *program)
{
    const bool is_gradient = concerns_gradients(plan);
    const bool may_bring_in = is_gradient || planner->has_had_gradient;
    struct draft draft = {.planner = planner, .plan = plan};
    char *lists =
        account_grow(planner->account, &planner->lists, lay_out_lists(&draft, NULL, may_bring_in));
    if (!lists)
        return false;
    lay_out_lists(&draft, lists, may_bring_in);

    draft.cut = planner->latest_cut = choose_cut(planner, plan, is_gradient);
    draft.allows_trunk = draft.cut == ORDINARY_CUT && trunk_has_room;
    sort_by_partition(&draft);
    for (size_t k = 0; k < planner->order->partition_count; k++) {
        if (planner->order->partitions[k].pattern_count > 0)
            assign_partition(&draft, k);
    }

    const hmsx_derivative_query *derivatives = plan->derivatives;
    *program = (struct program){
        .cut = draft.cut,
        .imports = draft.imports,
        .import_count = draft.import_count,
        .assignments = draft.assignments,
        .tries_sweep = !derivatives || !(derivatives->squares || derivatives->by_pattern),
    };
    return true;
}

static void forget_value(struct outline *outline, enum cut cut)
{
    outline->is_in[cut] = false;
    if (cut == ORDINARY_CUT)
        outline->height = outline->chained_tips = 0;
}

void forget_program(struct planner *planner, const struct program *program)
{
    const struct outlines *outlines = &planner->outlines;
    for (size_t i = 0; i < program->import_count; i++) {
        const struct import *import = &program->imports[i];
        forget_value(outline_of(outlines, (size_t)import->partition, import->buffer), program->cut);
    }
    for (size_t k = 0; k < outlines->partition_count; k++) {
        const struct assignment *assignment = &program->assignments[k];
        for (size_t i = 0; i < assignment->task_count; i++)
            forget_value(outline_of(outlines, k, assignment->tasks[i].destination), program->cut);
    }
}
