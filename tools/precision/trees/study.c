#include "study.h"

#include "common/try.h"
#include "phylo/random.h"
#include "tools/common/allocate.h"

static double *doubles(size_t count)
{
    return NEW_ARRAY(double, count);
}

static void draw_tree(rng *random, study *self)
{
    const int32_t tips = self->spec.tips;
    int32_t *loose = NEW_ARRAY(int32_t, tips), count = tips, next = tips;
    for (int32_t taxon = 0; taxon < tips; taxon++)
        loose[taxon] = taxon;
    for (; count > 1; loose[count++] = next++) {
        for (int children = 2 + rng_below(random, self->spec.most_children - 1);
             children > 0 && count > 0; children--) {
            const int32_t pick = rng_below(random, count);
            self->parents[loose[pick]] = next;
            self->lengths[loose[pick]] = self->spec.length * rng_between(random, 0.2, 2);
            loose[pick] = loose[--count];
        }
    }
    self->parents[loose[0]] = HMSX_NONE;
    self->node_count = next;
    free(loose);
}

static double draw_rate(rng *random, rates_kind kind, int32_t from, int32_t to, int32_t states)
{
    if (kind == RATES_DEFECTIVE)
        return to == from + 1;
    if (kind == RATES_STEPWISE)
        return abs(to - from) == 1 ? rng_between(random, 0.3, 1) : 0;
    return (kind == RATES_EQUAL ? 1 : rng_between(random, 0.1, 2)) / states;
}

static void draw_model(rng *random, study_spec spec, double *q, double *frequencies)
{
    for (int32_t i = 0; i < spec.states; i++, q += spec.states) {
        double leaving = 0;
        for (int32_t j = 0; j < spec.states; j++)
            leaving += q[j] = i == j ? 0 : draw_rate(random, spec.kind, i, j, spec.states);
        q[i] = -leaving + (spec.kind == RATES_LEAKING ? rng_between(random, -0.5, 0.2) : 0);
        frequencies[i] = rng_between(random, 0.2, 2) / spec.states;
    }
}

/* States drift down the tree, so that clades repeat their patterns. Only odd tips have sets. */
static void draw_pattern(rng *random, study *self, int32_t pattern)
{
    const int32_t states = self->spec.states;
    int32_t *at = NEW_ARRAY(int32_t, self->node_count);
    for (size_t node = self->node_count; node-- > 0;) {
        const int32_t parent = self->parents[node];
        at[node] = parent == HMSX_NONE ? rng_below(random, states) : at[parent];
        at[node] = (at[node] + (rng_below(random, 6) == 0)) % states;
    }
    for (int32_t taxon = 0; taxon < self->spec.tips; taxon++) {
        uint64_t set = UINT64_C(1) << at[taxon];
        if (rng_below(random, 8) == 0)
            set |=
                taxon % 2 ? UINT64_C(1) << rng_below(random, states) : UINT64_MAX >> (64 - states);
        self->sets[(size_t)taxon * self->spec.patterns + pattern] = set;
    }
    self->pattern_weights[pattern] = pattern % 7 == 6 ? 0 : 1 + rng_below(random, 3);
    free(at);
}

study study_draw(study_spec spec, uint64_t seed)
{
    spec.most_children = spec.most_children ? spec.most_children : 2;
    spec.length = spec.length ? spec.length : 0.15;
    const size_t states = spec.states, models = spec.is_mixture ? spec.categories : 1;
    study self = {
        .spec = spec,
        .model_count = models,
        .parents = NEW_ARRAY(int32_t, 2 * (size_t)spec.tips),
        .lengths = doubles(2 * (size_t)spec.tips),
        .q = doubles(models * states * states),
        .frequencies = doubles(models * states),
        .rates = doubles(spec.categories),
        .weights = doubles(spec.categories),
        .pattern_weights = doubles(spec.patterns),
        .sets = NEW_ARRAY(uint64_t, (size_t)spec.tips * spec.patterns),
    };
    rng random = {seed};
    draw_tree(&random, &self);
    for (size_t m = 0; m < models; m++)
        draw_model(&random, spec, self.q + m * states * states, self.frequencies + m * states);
    for (int32_t c = 0; c < spec.categories; c++) {
        self.rates[c] = spec.has_invariant_sites && c == 0 ? 0 : rng_between(&random, 0.2, 2);
        self.weights[c] = spec.has_idle_category && c == 1 ? 0 : rng_between(&random, 0.1, 1);
    }
    for (int32_t pattern = 0; pattern < spec.patterns; pattern++)
        draw_pattern(&random, &self, pattern);
    return self;
}

void study_free(study *self)
{
    void *arrays[] = {self->parents, self->lengths, self->q,    self->frequencies,
                      self->rates,   self->weights, self->sets, self->pattern_weights};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

hmsx_status study_set_models(const study *self, hmsx_instance instance)
{
    const size_t states = self->spec.states, categories = self->spec.categories;
    int32_t slots[categories];
    for (size_t m = 0; m < self->model_count; m++) {
        slots[m] = (int32_t)m;
        TRY(hmsx_set_rate_matrix(instance, slots[m], self->q + m * states * states,
                                 states * states));
    }
    if (self->spec.is_mixture) {
        TRY(hmsx_set_category_models(instance, 0, slots, categories));
        TRY(hmsx_set_category_frequencies(instance, 0, self->frequencies, categories * states));
    } else {
        TRY(hmsx_set_frequencies(instance, 0, self->frequencies, states));
    }
    TRY(hmsx_set_category_rates(instance, 0, self->rates, categories));
    return hmsx_set_category_weights(instance, 0, self->weights, categories);
}

/* Some tips come before the models and some after, since a leaking Q changes how they are held. */
hmsx_status study_load(const study *self, const backend *target, hmsx_instance *instance)
{
    const study_spec spec = self->spec;
    const hmsx_config config = {.tip_count = spec.tips,
                                .state_count = spec.states,
                                .pattern_count = spec.patterns,
                                .category_count = spec.categories,
                                .model_count = (int32_t)self->model_count};
    TRY(backend_create(target, config, instance));
    TRY(hmsx_set_pattern_weights(*instance, self->pattern_weights, spec.patterns));
    for (int32_t taxon = 0; taxon < spec.tips; taxon++) {
        if (taxon == spec.tips / 2)
            TRY(study_set_models(self, *instance));
        TRY(hmsx_set_tip_sets(*instance, taxon, self->sets + (size_t)taxon * spec.patterns,
                              spec.patterns));
    }
    return HMSX_OK;
}

hmsx_gradients gradients_create(const study *self)
{
    const size_t states = self->spec.states, categories = self->spec.categories;
    const size_t frequencies = self->model_count * states, rates = frequencies * states;
    return (hmsx_gradients){
        .size = sizeof(hmsx_gradients),
        .lengths = doubles(self->node_count),
        .length_count = self->node_count,
        .rate_matrix = doubles(rates),
        .rate_matrix_count = rates,
        .frequencies = doubles(frequencies),
        .frequency_count = frequencies,
        .category_rates = doubles(categories),
        .category_rate_count = categories,
        .category_weights = doubles(categories),
        .category_weight_count = categories,
    };
}

void gradients_free(hmsx_gradients *found)
{
    double *arrays[] = {found->lengths, found->rate_matrix, found->frequencies,
                        found->category_rates, found->category_weights};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
