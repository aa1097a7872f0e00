#include "twin.h"

#include <unistd.h>

const problem_spec small_problem = {
    .tips = 5,
    .states = STATES,
    .patterns = PATTERNS,
    .categories = CATEGORIES,
    .shape = TREE_LADDER,
    .form = TIPS_MIXED,
};

static void load_model(const twin *self, int slot, long flags)
{
    const model *source = &self->data.models[slot];
    int states = source->states;
    double *values = NEW_ARRAY(double, 2 * states), *inverse = NEW_ARRAY(double, states *states);
    for (int i = 0; i < states; i++) {
        values[i] = source->real[i];
        /* A real instance must not read these. */
        values[states + i] = source->imaginary ? source->imaginary[i] : NAN;
        for (int j = 0; j < states; j++) {
            int place = flags & BEAGLE_FLAG_INVEVEC_TRANSPOSED ? j * states + i : i * states + j;
            inverse[place] = source->inverse[i * states + j];
        }
    }
    assert_success(
        beagleSetEigenDecomposition(self->instance, slot, source->vectors, inverse, values));
    assert_success(beagleSetStateFrequencies(self->instance, slot, source->frequencies));
    assert_success(beagleSetCategoryWeights(self->instance, slot, source->weights));
    assert_success(beagleSetCategoryRatesWithIndex(self->instance, slot, source->rates));
    free(values);
    free(inverse);
}

static int load_tip(int instance, int number, const tip *source)
{
    if (source->form == TIPS_AS_STATES)
        return beagleSetTipStates(instance, number, source->states);
    if (source->form == TIPS_AS_TIP_PARTIALS)
        return beagleSetTipPartials(instance, number, source->partials);
    return beagleSetPartials(instance, number, source->partials);
}

BeagleOperation twin_operation(const twin *self, int slot, int node)
{
    const problem *data = &self->data;
    int left = data->tree.left[node], right = data->tree.right[node];
    return (BeagleOperation){
        .destinationPartials = problem_buffer(data, slot, node),
        .destinationScaleWrite = 0,
        .destinationScaleRead = NONE,
        .child1Partials = problem_buffer(data, slot, left),
        .child1TransitionMatrix = problem_matrix(data, slot, left),
        .child2Partials = problem_buffer(data, slot, right),
        .child2TransitionMatrix = problem_matrix(data, slot, right),
    };
}

static void update(const twin *self, int slot)
{
    const tree *phylogeny = &self->data.tree;
    int edges = phylogeny->root, tips = phylogeny->tip_count;
    int *matrices = NEW_ARRAY(int, edges), *slots = NEW_ARRAY(int, edges);
    BeagleOperation *operations = NEW_ARRAY(BeagleOperation, tips - 1);
    for (int node = 0; node < edges; node++) {
        matrices[node] = problem_matrix(&self->data, slot, node);
        slots[node] = slot;
    }
    for (int node = tips; node <= phylogeny->root; node++)
        operations[node - tips] = twin_operation(self, slot, node);
    assert_success(beagleUpdateTransitionMatricesWithMultipleModels(
        self->instance, slots, slots, matrices, NULL, NULL, phylogeny->lengths, edges));
    assert_success(beagleUpdatePartials(self->instance, operations, tips - 1, 1));
    free(matrices);
    free(slots);
    free(operations);
}

twin twin_create(problem_spec spec, long required)
{
    twin self = {.data = problem_create(spec, 7)};
    self.spare = problem_spare_matrix(&self.data);
    assert_ok(problem_load(&self.data, &reference_backend, &self.oracle));
    self.instance =
        beagleCreateInstance(spec.tips, PROBLEM_MODELS * self.data.tree.node_count, 0, spec.states,
                             spec.patterns, PROBLEM_MODELS, self.spare + SPARE_MATRICES,
                             spec.categories, TWIN_SCALES, NULL, 0, 0, required, NULL);
    ck_assert_int_ge(self.instance, 0);

    assert_success(beagleSetPatternWeights(self.instance, self.data.pattern_weights));
    for (int t = 0; t < spec.tips; t++)
        assert_success(load_tip(self.instance, t, &self.data.tips[t]));
    for (int slot = 0; slot < PROBLEM_MODELS; slot++) {
        load_model(&self, slot, required);
        update(&self, slot);
        assert_ok(problem_update(&self.data, self.oracle, slot));
    }
    return self;
}

void twin_free(twin *self)
{
    assert_success(beagleFinalizeInstance(self->instance));
    assert_ok(hmsx_destroy(self->oracle));
    problem_free(&self->data);
}

int twin_root(const twin *self, int slot)
{
    return problem_buffer(&self->data, slot, self->data.tree.root);
}

int twin_log_likelihood(const twin *self, double *value)
{
    return beagleCalculateRootLogLikelihoods(self->instance, INTS(twin_root(self, 0)), INTS(0),
                                             INTS(0), INTS(1), 1, value);
}

double twin_expected(const twin *self)
{
    double value;
    assert_ok(hmsx_root_log_likelihood(self->oracle, 0, twin_root(self, 0), &value));
    return value;
}

void assert_all_near(const double *found, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ck_assert_msg(fabs(found[i] - expected[i]) <= 1e-10 * fabs(expected[i]) + 1e-13,
                      "entry %zu is %.17g, not %.17g", i, found[i], expected[i]);
    }
}

static FILE *capture;
static int real_stderr;

void capture_stderr(void)
{
    capture = tmpfile();
    ck_assert_ptr_nonnull(capture);
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

const char *captured_text(void)
{
    static char text[1 << 14];
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(capture);
    text[fread(text, 1, sizeof text - 1, capture)] = '\0';
    fclose(capture);
    return text;
}

void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part);
}

int create_with(int *resources, int count, long preferred, long required,
                BeagleInstanceDetails *details)
{
    return beagleCreateInstance(4, 7, 4, 4, 10, 1, 7, 2, 0, resources, count, preferred, required,
                                details);
}
