#include "spec_model.h"

#include "phylo/memory.h"
#include "reversible.h"

#include <math.h>
#include <string.h>

enum { SHARING_ROUNDS = 8 }; /* As in IQ-TREE. */

static void normalize(double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    for (int i = 0; i < count; i++)
        values[i] = sum > 0 ? values[i] / sum : 1.0 / count;
}

/* The eigen system divides by frequencies. The least is too small to show in a likelihood. */
static void normalize_above_zero(double *frequencies, int count)
{
    const double least = 1e-11;
    normalize(frequencies, count);
    for (int i = 0; i < count; i++)
        frequencies[i] = fmax(frequencies[i], least);
}

/* How often each number occurs in the alignment, for free(). */
static bool count_numbers(const struct alignment *alignment, double **counts,
                          struct phylo_error *error)
{
    if (!ALLOCATE(*counts, alignment->state_count + 1 + MAX_AMBIGUITIES, error))
        return false;
    for (size_t i = 0; i < (size_t)alignment->taxon_count * (size_t)alignment->site_count; i++)
        (*counts)[alignment->states[i]]++;
    return true;
}

/* An ambiguous character is shared among its states, by the frequencies of the round before. */
static bool count_frequencies(const struct alignment *alignment, double *frequencies,
                              struct phylo_error *error)
{
    int n = alignment->state_count;
    double *counts, *shares;
    if (!count_numbers(alignment, &counts, error) || !ALLOCATE(shares, n, error)) {
        free(counts);
        return false;
    }
    normalize(frequencies, n);
    for (int round = 0; round < SHARING_ROUNDS; round++) {
        memcpy(shares, counts, (size_t)n * sizeof *shares);
        for (int number = n; number <= n + alignment->ambiguity_count; number++) {
            double allowed = 0;
            for (int state = 0; state < n; state++)
                allowed += alignment_allows(alignment, number, state) * frequencies[state];
            for (int state = 0; state < n && allowed > 0; state++)
                if (alignment_allows(alignment, number, state))
                    shares[state] += counts[number] * frequencies[state] / allowed;
        }
        normalize(shares, n);
        memcpy(frequencies, shares, (size_t)n * sizeof *shares);
    }
    free(shares);
    free(counts);
    return true;
}

static bool count_bases(const struct alignment *alignment, const struct genetic_code *code,
                        bool by_position, double bases[3][4], struct phylo_error *error)
{
    double *counts;
    if (!count_numbers(alignment, &counts, error))
        return false;
    for (int position = 0; position < 3; position++) {
        for (int state = 0; state < code->state_count; state++)
            for (int counted = 0; counted < 3; counted++)
                if (counted == position || !by_position)
                    bases[position][codon_base(code, state, counted)] += counts[state];
        normalize_above_zero(bases[position], 4);
    }
    free(counts);
    return true;
}

static bool set_given_frequencies(const struct spec_values *given, int state_count,
                                  double *frequencies, struct phylo_error *error)
{
    if (given->count != state_count)
        return refuse_spec(error, "+F has %d values, and the data have %d states", given->count,
                           state_count);
    double sum = 0;
    for (int state = 0; state < state_count; state++)
        sum += frequencies[state] = given->at[state];
    if (fabs(sum - 1) > 0.011)
        return refuse_spec(error, "the values of +F sum to %g, not 1", sum);
    return true;
}

/* They are not normalized yet, so all zeros mean equal ones. */
static bool set_frequencies(const struct spec *spec, const struct alignment *alignment,
                            const struct genetic_code *code, double bases[3][4],
                            double *frequencies, struct phylo_error *error)
{
    int n = alignment->state_count;
    switch (spec->frequency_kind) {
    case FREQUENCIES_EQUAL:
        break;
    case FREQUENCIES_COUNTED:
        return count_frequencies(alignment, frequencies, error);
    case FREQUENCIES_GIVEN:
        return set_given_frequencies(&spec->frequencies, n, frequencies, error);
    case FREQUENCIES_OF_TABLE:
        memcpy(frequencies, spec->table + PROTEIN_PAIRS, AMINO_ACIDS * sizeof *frequencies);
        break;
    case FREQUENCIES_1X4:
    case FREQUENCIES_3X4:
        if (!count_bases(alignment, code, spec->frequency_kind == FREQUENCIES_3X4, bases, error))
            return false;
        for (int state = 0; state < n; state++)
            frequencies[state] = bases[0][codon_base(code, state, 0)] *
                                 bases[1][codon_base(code, state, 1)] *
                                 bases[2][codon_base(code, state, 2)];
        break;
    }
    return true;
}

static double codon_exchangeability(const struct spec *spec, const struct genetic_code *code,
                                    double bases[3][4], const double *frequencies, int from, int to)
{
    int position = codon_changed_position(code, from, to);
    if (position < 0)
        return 0;
    double rate = 1;
    if (code->amino_acids[from] != code->amino_acids[to])
        rate *= spec->rates.at[0];
    int target = codon_base(code, to, position);
    bool is_transition = abs(codon_base(code, from, position) - target) == 2;
    if (is_transition && spec->rates.count > 1)
        rate *= spec->rates.at[1];
    return spec->family.by_target_base ? rate * bases[position][target] / frequencies[to] : rate;
}

static void set_exchangeabilities(const struct spec *spec, const struct genetic_code *code,
                                  double bases[3][4], const double *frequencies, int n,
                                  double *rates)
{
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            int pair = pair_index(n, i, j);
            if (spec->family.type == DATA_CODON)
                rates[pair] = codon_exchangeability(spec, code, bases, frequencies, i, j);
            else if (spec->has_table)
                rates[pair] = spec->table[j * (j - 1) / 2 + i];
            else if (spec->family.type == DATA_DNA && spec->family.classes[pair] != '0')
                rates[pair] = spec->rates.at[spec->family.classes[pair] - '1'];
            else
                rates[pair] = 1;
        }
    }
}

/* With `profile` not NULL, those frequencies replace the spec's. */
static bool make_model(const struct spec *spec, const struct alignment *alignment,
                       const struct genetic_code *code, const double *profile, struct model *model,
                       struct phylo_error *error)
{
    int n = alignment->state_count;
    double bases[3][4] = {{0}};
    double *frequencies, *rates = NULL;
    bool made = ALLOCATE(frequencies, n, error) && ALLOCATE(rates, pair_count(n), error) &&
                set_frequencies(spec, alignment, code, bases, frequencies, error);
    if (made) {
        if (profile != NULL)
            memcpy(frequencies, profile, (size_t)n * sizeof *frequencies);
        normalize_above_zero(frequencies, n);
        set_exchangeabilities(spec, code, bases, frequencies, n, rates);
        const struct model_parameters parameters = {
            .state_count = n,
            .exchangeabilities = rates,
            .frequencies = frequencies,
            .category_count = spec->category_count,
            .gamma_shape = spec->gamma_shape,
            .invariant_share = spec->invariant_share,
        };
        made = reversible_model(&parameters, model, error);
    }
    free(rates);
    free(frequencies);
    return made;
}

bool spec_model(const struct spec *spec, const struct alignment *alignment,
                const struct genetic_code *code, struct model *model, struct phylo_error *error)
{
    return make_model(spec, alignment, code, NULL, model, error);
}

static void join_categories(const struct profiles *profiles, struct model *mixture)
{
    for (int32_t category = 0; category < mixture->categories; category++) {
        const int32_t index = profile_of_category(mixture, category);
        const struct model *member = &mixture->profiles[index];
        mixture->rates[category] = member->rates[category % member->categories];
        mixture->weights[category] =
            profiles->items[index].weight * member->weights[category % member->categories];
    }
    for (int32_t index = 0; index < mixture->profile_count; index++)
        for (int32_t state = 0; state < mixture->states; state++)
            mixture->frequencies[state] +=
                profiles->items[index].weight * mixture->profiles[index].frequencies[state];
}

bool spec_mixture(const struct spec *spec, const struct profiles *profiles,
                  const struct alignment *alignment, const struct genetic_code *code,
                  struct model *mixture, struct phylo_error *error)
{
    const int categories = profiles->count * (spec->category_count + (spec->invariant_share > 0));
    if (categories > HMSX_MAX_CATEGORIES)
        return phylo_refuse(error, "%d profiles make %d categories; the limit is %d",
                            profiles->count, categories, HMSX_MAX_CATEGORIES);
    if (!model_create(alignment->state_count, categories, mixture, error))
        return false;
    bool made = ALLOCATE(mixture->profiles, profiles->count, error);
    for (int index = 0; made && index < profiles->count; index++) {
        made = make_model(spec, alignment, code, profiles->items[index].frequencies,
                          &mixture->profiles[index], error);
        mixture->profile_count += made;
    }
    if (made)
        join_categories(profiles, mixture);
    else
        model_free(mixture);
    return made;
}
