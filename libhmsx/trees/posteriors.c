/*
 * Posterior probabilities of categories and of states. The plugin multiplies a node's two partials,
 * as an ordinary step with identity matrices, so that no state is lost to either row's exponent.
 */
#include "common/magnitude.h"
#include "common/sizes.h"
#include "libhmsx/calls/handles.h"
#include "libhmsx/calls/queries.h"
#include "libhmsx/plan/steps.h"
#include "tree.h"

/* Of the data with each category and state at one node, but for the category's weight. */
typedef struct joint {
    size_t categories, patterns, states;
    const double *weights;
    double *values;
    int32_t *exponents;
} joint;

static hmsx_status read_joint(instance *self, const rooted_tree *tree, int32_t node, int32_t spare,
                              joint *rows)
{
    const hmsx_shape *shape = &self->shape;
    const uint64_t count = (uint64_t)shape->category_count * shape->pattern_count;
    double *values = scratch_get(&self->table_space,
                                 count * (shape->state_count * sizeof *values + sizeof(int32_t)));
    if (!values)
        return HMSX_ERROR_MEMORY;
    *rows = (joint){shape->category_count,
                    shape->pattern_count,
                    shape->state_count,
                    self->models.weights.slots[tree->model].values,
                    values,
                    (int32_t *)(values + count * shape->state_count)};

    const hmsx_partials_step product = {.kind = HMSX_STEP_POSTORDER,
                                        .destination = spare,
                                        .first = preorder_buffer(tree, node),
                                        .first_matrix = tree->root,
                                        .second = node,
                                        .second_matrix = tree->root};
    TRY(record_whole_partials(self, product));
    TRY(report_taint(self, cause_of(&self->models.weights.records[tree->model].use)));
    return get_partials(self, spare, values, count * shape->state_count, rows->exponents, count);
}

static bool counts(const joint *rows, size_t category, size_t row)
{
    return rows->weights[category] != 0 &&
           largest_magnitude(rows->values + row * rows->states, rows->states) != 0;
}

/* Adds a pattern's terms to out[category * category_step + state * state_step], at one scale. */
static void add_terms(const joint *rows, size_t pattern, size_t category_step, size_t state_step,
                      double *out)
{
    int64_t top = INT64_MIN;
    for (size_t c = 0, row = pattern; c < rows->categories; c++, row += rows->patterns) {
        if (!counts(rows, c, row))
            continue;
        const int64_t exponent = (int64_t)rows->exponents[row] + ilogb(rows->weights[c]);
        top = exponent > top ? exponent : top;
    }
    for (size_t c = 0, row = pattern; c < rows->categories; c++, row += rows->patterns) {
        if (!counts(rows, c, row))
            continue;
        const double factor = times_power_of_two(rows->weights[c], rows->exponents[row] - top);
        for (size_t s = 0; s < rows->states; s++)
            out[c * category_step + s * state_step] +=
                factor * rows->values[row * rows->states + s];
    }
}

/* Writes [N][C], or [N][S]. The first pattern that counts and has none goes to *impossible. */
static void write_posteriors(const instance *self, const joint *rows, bool of_states, double *out,
                             size_t *impossible)
{
    const size_t width = of_states ? rows->states : rows->categories;
    for (size_t pattern = 0; pattern < rows->patterns; pattern++, out += width) {
        fill(out, width, 0);
        add_terms(rows, pattern, !of_states, of_states, out);
        double sum = 0;
        for (size_t k = 0; k < width; k++)
            sum += out[k];
        for (size_t k = 0; k < width; k++)
            out[k] = sum > 0 ? out[k] / sum : NAN;
        if (!(sum > 0) && self->models.pattern_weights[pattern] != 0)
            *impossible = smaller(*impossible, pattern);
    }
}

/* With `chosen` NULL, it is the categories that are wanted. */
typedef struct request {
    const int32_t *chosen;
    size_t chosen_count;
    double *posteriors;
    size_t count;
} request;

/* The root comes first, while a tip's pre-order buffer is spare. Then the root's own is. */
static hmsx_status find_posteriors(instance *self, const rooted_tree *tree, const request *asked,
                                   size_t *impossible)
{
    const int32_t root_preorder = preorder_buffer(tree, tree->root);
    const size_t length = (size_t)self->shape.pattern_count * self->shape.state_count;
    joint rows;
    TRY(tree_record_postorder(self, tree));
    TRY(tree_record_spare_matrix(self, tree, 0));
    TRY(record_root_preorder(self, root_preorder, tree->model));
    TRY(read_joint(self, tree, tree->root, preorder_buffer(tree, 0), &rows));
    if (!asked->chosen) {
        write_posteriors(self, &rows, false, asked->posteriors, impossible);
        return HMSX_OK;
    }
    for (size_t k = 0; k < asked->chosen_count; k++)
        if (asked->chosen[k] == tree->root)
            write_posteriors(self, &rows, true, asked->posteriors + k * length, impossible);

    TRY(tree_record_preorder(self, tree));
    for (size_t k = 0; k < asked->chosen_count; k++) {
        if (asked->chosen[k] == tree->root)
            continue;
        TRY(read_joint(self, tree, asked->chosen[k], root_preorder, &rows));
        write_posteriors(self, &rows, true, asked->posteriors + k * length, impossible);
    }
    return record_root_preorder(self, root_preorder, tree->model);
}

static hmsx_status answer(instance *self, const given_tree *given, const request *asked)
{
    if (self->shape.tip_count < 2)
        return REFUSE("posteriors need a tree of two tips or more");
    rooted_tree tree;
    size_t impossible = SIZE_MAX;
    hmsx_status status = tree_read(self, given, BOTH_ORDERS, &tree);
    if (status == HMSX_OK)
        status = find_posteriors(self, &tree, asked, &impossible);
    if (status != HMSX_OK && status != HMSX_ERROR_ARGUMENT)
        fill(asked->posteriors, asked->count, NAN);
    if (status == HMSX_OK && impossible != SIZE_MAX)
        return FAIL(HMSX_ERROR_NOT_FINITE,
                    "pattern %zu has no posteriors, since its likelihood is not above 0",
                    impossible);
    return status;
}

static hmsx_status category_posteriors(instance *self, const given_tree *given, double *posteriors,
                                       size_t count)
{
    TRY(tree_check(self, given, BOTH_ORDERS));
    TRY(check_array("posteriors", posteriors, count,
                    (size_t)self->shape.pattern_count * self->shape.category_count,
                    "patterns x categories"));
    return answer(self, given, &(request){NULL, 0, posteriors, count});
}

hmsx_status hmsx_tree_category_posteriors(hmsx_instance handle, int32_t model,
                                          const int32_t *parents, const double *lengths,
                                          size_t node_count, double *posteriors, size_t count)
{
    const given_tree given = {model, parents, lengths, node_count};
    RETURN_CALL(handle, category_posteriors, &given, posteriors, count);
}

static hmsx_status state_posteriors(instance *self, const given_tree *given, const request *asked)
{
    const size_t length = (size_t)self->shape.pattern_count * self->shape.state_count;
    TRY(tree_check(self, given, BOTH_ORDERS));
    TRY(check_list("chosen", asked->chosen, asked->chosen_count));
    for (size_t k = 0; k < asked->chosen_count; k++)
        TRY(check_entry("chosen", k, "", asked->chosen[k], (int32_t)given->node_count));
    if (asked->chosen_count == 0 && asked->count == 0)
        return HMSX_OK;
    TRY(check_array("posteriors", asked->posteriors, asked->count,
                    size_product(asked->chosen_count, length), "chosen nodes x patterns x states"));
    return answer(self, given, asked);
}

hmsx_status hmsx_tree_state_posteriors(hmsx_instance handle, int32_t model, const int32_t *parents,
                                       const double *lengths, size_t node_count,
                                       const int32_t *chosen, size_t chosen_count,
                                       double *posteriors, size_t count)
{
    const given_tree given = {model, parents, lengths, node_count};
    const request asked = {chosen, chosen_count, posteriors, count};
    RETURN_CALL(handle, state_posteriors, &given, &asked);
}
