/*
 * A whole tree's gradients by its model. The plugin gives the derivatives by each branch's matrix
 * and by the root's frequencies, and all others follow from those.
 */
#include "common/matrix_step.h"
#include "libhmsx/backend/sized.h"
#include "libhmsx/calls/handles.h"
#include "libhmsx/calls/queries.h"
#include "libhmsx/model/adjoint.h"
#include "libhmsx/model/analysis.h"
#include "libhmsx/plan/steps.h"
#include "tree.h"

#include <inttypes.h>

/* ---- The client's arrays ---- */

typedef struct output {
    const char *name, *meaning;
    double *values;
    size_t count;
    size_t whole, summed; /* The counts that it may have. */
} output;

enum { OUTPUTS = 5 };

static void list_outputs(const instance *self, const hmsx_gradients *wanted, size_t node_count,
                         output outputs[OUTPUTS])
{
    const size_t states = self->shape.state_count, categories = self->shape.category_count;
    outputs[0] = (output){"gradients.lengths",  "nodes",    wanted->lengths,
                          wanted->length_count, node_count, node_count};
    outputs[1] =
        (output){"gradients.rate_matrix",      "states x states, or that for each category",
                 wanted->rate_matrix,          wanted->rate_matrix_count,
                 categories * states * states, states * states};
    outputs[2] = (output){"gradients.frequencies", "states, or that for each category",
                          wanted->frequencies,     wanted->frequency_count,
                          categories * states,     states};
    outputs[3] = (output){"gradients.category_rates",  "categories", wanted->category_rates,
                          wanted->category_rate_count, categories,   categories};
    outputs[4] = (output){"gradients.category_weights",  "categories", wanted->category_weights,
                          wanted->category_weight_count, categories,   categories};
}

static hmsx_status check_outputs(const output outputs[OUTPUTS])
{
    for (const output *each = outputs; each < outputs + OUTPUTS; each++) {
        const size_t expected = each->count == each->whole ? each->whole : each->summed;
        if (each->values || each->count > 0)
            TRY(check_array(each->name, each->values, each->count, expected, each->meaning));
    }
    return HMSX_OK;
}

static hmsx_status read_gradients(const hmsx_gradients *given, hmsx_gradients *wanted)
{
    TRY(check_struct("gradients", given, FIRST_GRADIENTS_SIZE));
    for (size_t at = sizeof *wanted; at < given->size; at++)
        if (((const char *)given)[at] != 0)
            return REFUSE("gradients asks for more than hmsx %s has; update the library",
                          hmsx_version());
    *wanted = (hmsx_gradients){.size = sizeof *wanted};
    copy_struct(wanted, given);
    return HMSX_OK;
}

static void fill_outputs(const output outputs[OUTPUTS], double value)
{
    for (const output *each = outputs; each < outputs + OUTPUTS; each++)
        fill(each->values, each->count, value);
}

/* ---- Asking the plugin ---- */

static hmsx_status check_models(const instance *self, int32_t model)
{
    const int32_t *slots = self->models.category_models[model];
    for (int32_t c = 0; c < (slots ? self->shape.category_count : 1); c++) {
        const int32_t slot = slots ? slots[c] : model;
        const generator *source = self->models.generators[slot];
        if (self->models.eigens[slot].version && !source->is_direct && !generator_conserves(source))
            return REFUSE("eigen system %" PRId32 " is not that of a rate matrix whose rows sum to "
                          "0; give Q with hmsx_set_rate_matrix",
                          slot);
    }
    return HMSX_OK;
}

static hmsx_status find_adjoints(instance *self, const rooted_tree *tree, hmsx_adjoint_query *query)
{
    const uint64_t count = (uint64_t)tree->node_count - 1;
    const uint64_t row = (uint64_t)self->shape.category_count * self->shape.state_count;
    const uint64_t doubles = row + count * row * self->shape.state_count;
    double *root =
        scratch_get(&self->table_space, doubles * sizeof *root + count * sizeof *query->edges);
    if (!root)
        return HMSX_ERROR_MEMORY;

    hmsx_adjoint_edge *edges = (hmsx_adjoint_edge *)(root + doubles);
    taint cause = buffer_taint(self, preorder_buffer(tree, tree->root));
    for (size_t edge = 0; edge < count; edge++) {
        const int32_t node = tree->order[edge + 1];
        edges[edge] = (hmsx_adjoint_edge){node, operation_above(tree, node)};
        cause = worse(cause, buffer_taint(self, preorder_buffer(tree, node)));
    }
    TRY(report_taint(self, cause));
    *query = (hmsx_adjoint_query){.weights = tree->model,
                                  .root_postorder = tree->root,
                                  .root_preorder = preorder_buffer(tree, tree->root),
                                  .edges = edges,
                                  .edge_count = count,
                                  .tables = root + row,
                                  .root = root};
    return queue_run(self, &(hmsx_plan){.adjoints = query});
}

/* ---- From its answer to the gradients ---- */

typedef struct derivation {
    instance *self;
    const rooted_tree *tree;
    const hmsx_adjoint_query *found;
    const hmsx_gradients *out;
    const double *rates, *weights; /* Of the categories. */
} derivation;

static void derive_at_root(const derivation *work)
{
    const size_t states = work->self->shape.state_count;
    const root_frequencies frequencies =
        frequencies_in(&work->self->models.view, work->tree->model);
    const hmsx_gradients *out = work->out;
    const size_t step = out->frequency_count > states ? states : 0;
    for (size_t c = 0; c < (size_t)work->self->shape.category_count; c++) {
        for (size_t s = 0; s < states; s++) {
            const double sum = work->found->root[c * states + s];
            const double frequency = frequencies.values[c * frequencies.step + s];
            if (out->frequencies && work->weights[c] != 0)
                out->frequencies[c * step + s] += work->weights[c] * sum;
            if (out->category_weights && frequency != 0)
                out->category_weights[c] += frequency * sum;
        }
    }
}

static void derive_category(const derivation *work, adjoint *exponential, size_t category)
{
    const hmsx_shape *shape = &work->self->shape;
    const size_t square = (size_t)shape->state_count * shape->state_count;
    const double rate = work->rates[category], weight = work->weights[category];
    for (size_t edge = 0; weight != 0 && edge < work->found->edge_count; edge++) {
        const int32_t node = work->found->edges[edge].postorder;
        if (node >= work->tree->given_count)
            continue;
        const double length = plain_length(work->tree->branches[node].length);
        const double *table =
            work->found->tables + (edge * shape->category_count + category) * square;
        const double slope = weight * adjoint_add(exponential, table, rate, length, weight);
        if (work->out->lengths && rate != 0)
            work->out->lengths[node] += rate * slope;
        if (work->out->category_rates && length != 0)
            work->out->category_rates[category] += length * slope;
    }
}

/* For the categories from `first` to `end`, which share a generator with jumps. */
static hmsx_status derive_categories(const derivation *work, const generator *source, size_t first,
                                     size_t end)
{
    void *space = scratch_get(&work->self->call_space, adjoint_bytes(source));
    if (!space)
        return HMSX_ERROR_MEMORY;
    adjoint exponential = adjoint_start(source, space);
    const size_t square = source->states * source->states;
    const size_t step = work->out->rate_matrix_count > square ? square : 0;
    for (size_t c = first; c < end; c++) {
        derive_category(work, &exponential, c);
        if (work->out->rate_matrix && (step > 0 || c + 1 == end))
            adjoint_finish(&exponential, work->out->rate_matrix + c * step);
    }
    return HMSX_OK;
}

/* Returns a reference to a generator of the same Q that has jumps, or NULL. */
static generator *with_jumps(generator *source)
{
    if (source->view.jumps)
        return generator_retain(source);
    const size_t states = source->states;
    generator *copy = generator_create(states, analysis_working_bytes(states));
    if (copy) {
        memcpy(copy->vectors, source->rates, states * states * sizeof *copy->vectors);
        generator_adopt(copy);
    }
    return copy;
}

static hmsx_status derive_on_branches(const derivation *work)
{
    const size_t categories = work->self->shape.category_count;
    for (size_t first = 0, end; first < categories && work->found->edge_count > 0; first = end) {
        const int32_t slot = model_of_category(work->tree, first);
        for (end = first + 1; end < categories && model_of_category(work->tree, end) == slot;)
            end++;
        generator *source = with_jumps(work->self->models.generators[slot]);
        const hmsx_status status =
            source ? derive_categories(work, source, first, end) : HMSX_ERROR_MEMORY;
        generator_release(source);
        TRY(status);
    }
    return HMSX_OK;
}

static hmsx_status derive_all(instance *self, const rooted_tree *tree, const hmsx_gradients *wanted,
                              const output outputs[OUTPUTS])
{
    hmsx_adjoint_query found;
    TRY(find_adjoints(self, tree, &found));
    const derivation work = {self,
                             tree,
                             &found,
                             wanted,
                             self->models.rates.slots[tree->model].values,
                             self->models.weights.slots[tree->model].values};
    fill_outputs(outputs, 0);
    derive_at_root(&work);
    TRY(derive_on_branches(&work));
    for (const output *each = outputs; each < outputs + OUTPUTS; each++)
        if (!all_finite(each->values, each->count))
            return FAIL(HMSX_ERROR_NOT_FINITE, "a derivative in %s overflowed", each->name);
    return HMSX_OK;
}

static hmsx_status model_gradient(instance *self, const given_tree *given, double *log_likelihood,
                                  const hmsx_gradients *gradients)
{
    hmsx_gradients wanted;
    output outputs[OUTPUTS];
    TRY(check_pointer("log_likelihood", log_likelihood));
    TRY(read_gradients(gradients, &wanted));
    TRY(tree_check(self, given, BOTH_ORDERS));
    list_outputs(self, &wanted, given->node_count, outputs);
    TRY(check_outputs(outputs));
    TRY(check_models(self, given->model));

    rooted_tree tree;
    hmsx_status status = tree_read(self, given, BOTH_ORDERS, &tree);
    if (status != HMSX_ERROR_ARGUMENT) {
        *log_likelihood = NAN;
        fill_outputs(outputs, NAN);
    }
    TRY(status);
    TRY(tree_record_postorder(self, &tree));
    TRY(tree_record_preorder(self, &tree));
    TRY(root_log_likelihood(self, tree.model, tree.root, log_likelihood));
    if (*log_likelihood == -INFINITY)
        return HMSX_OK;

    status = derive_all(self, &tree, &wanted, outputs);
    if (status != HMSX_OK)
        fill_outputs(outputs, NAN);
    return status;
}

hmsx_status hmsx_tree_model_gradient(hmsx_instance handle, int32_t model, const int32_t *parents,
                                     const double *lengths, size_t node_count,
                                     double *log_likelihood, const hmsx_gradients *gradients)
{
    const given_tree given = {model, parents, lengths, node_count};
    RETURN_CALL(handle, model_gradient, &given, log_likelihood, gradients);
}
