#include "cases.h"

#include "catalogue.h"
#include "tools/common/allocate.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_CASES = 2048 };

/* A GPU may compile kernels for each pair of state and category count, so these are few. */
/* clang-format off */
static const sizes quick_shapes[] = {
    {4, 1, 9, 37}, {20, 1, 7, 37}, {61, 4, 5, 19}, {2, 1, 9, 37}, {2, 4, 9, 37}, {3, 3, 9, 37},
    {4, 2, 9, 37}, {4, 5, 9, 37}, {4, 8, 9, 37}, {4, 17, 7, 21}, {4, 40, 7, 21}, {5, 2, 9, 37},
    {8, 7, 7, 21}, {9, 1, 9, 37}, {16, 2, 7, 21}, {17, 3, 7, 21}, {21, 5, 5, 19}, {32, 1, 5, 19},
    {33, 2, 5, 19}, {64, 1, 5, 19}, {65, 2, 4, 9}, {130, 1, 4, 9},
};
/* clang-format on */

static const sizes dna = {4, 4, 6, 0}, protein = {20, 4, 4, 0}, codons = {61, 1, 4, 0};

static case_spec case_named(const char *family, case_spec spec)
{
    const problem_spec *size = &spec.problem;
    snprintf(spec.name, sizeof spec.name, "%s/s%d-c%d-t%d-p%d", family, size->states,
             size->categories, size->tips, size->patterns);
    return spec;
}

/* The kind of model and the form of the tips take turns down the list. */
static void add(case_list *list, special_case entry)
{
    size_t turn = list->count;
    case_spec spec = {
        .problem = {.tips = entry.size.tips,
                    .states = entry.size.states,
                    .patterns = entry.size.patterns,
                    .categories = entry.size.categories,
                    .shape = entry.shape,
                    .kind = (model_kind)(turn % (MODEL_COMPLEX + 1)),
                    .data = entry.data,
                    .form = (tip_form)(turn % (TIPS_MIXED + 1))},
        .lengths = entry.lengths,
        .partitions = entry.partitions,
        .traits = entry.traits,
        .process = entry.process,
        .tiny = entry.tiny,
        .factors = entry.factors,
    };
    if (entry.traits & SCALED_TIPS)
        spec.problem.form = TIPS_MIXED;
    else if (entry.traits & GRADED_TIPS)
        spec.problem.form = TIPS_AS_TIP_PARTIALS;
    else if (entry.lengths != LENGTHS_USUAL || entry.traits & (HALF_CONSERVED | ZERO_RATE))
        spec.problem.form = turn % 2 ? TIPS_AS_STATES : TIPS_AS_TIP_PARTIALS;
    spec = case_named(entry.family, spec);

    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, spec.name) == 0)
            return;
    }
    list->items[list->count++] = spec;
}

static void add_plain(case_list *list, const char *family, sizes size)
{
    add(list, (special_case){.family = family, .size = size, .data = DATA_RANDOM});
}

static void add_table(case_list *list, const special_case *table)
{
    for (; table->family != NULL; table++)
        add(list, *table);
}

/* The reference's work grows with the square of the states, so sizes are divided. */
static void add_hard_cases(case_list *list, int32_t states, int32_t categories, int32_t divisor)
{
    for (size_t i = 0; hard_cases[i].family != NULL; i++) {
        special_case entry = hard_cases[i];
        entry.size = (sizes){states, categories, entry.size.tips / divisor + 3,
                             entry.size.patterns / divisor + 2};
        add(list, entry);
    }
}

static void add_pattern_edges(case_list *list, sizes size, int32_t first, int32_t last)
{
    for (int32_t edge = first; edge <= last; edge *= 2) {
        for (size.patterns = edge - 1; size.patterns <= edge + 1; size.patterns++)
            add_plain(list, "edges", size);
    }
}

static void add_studies(case_list *list)
{
    for (const study_case *entry = study_cases; entry->family != NULL; entry++) {
        const study_spec size = entry->spec;
        const case_spec spec = {.problem = {.tips = size.tips,
                                            .states = size.states,
                                            .patterns = size.patterns,
                                            .categories = size.categories},
                                .subject = SUBJECT_TREE_CALLS,
                                .study = size};
        list->items[list->count++] = case_named(entry->family, spec);
    }
}

static void add_basta(case_list *list)
{
    const size_t first = list->count;
    add_table(list, basta_cases);
    for (size_t i = first; i < list->count; i++)
        list->items[i].subject = SUBJECT_BASTA;
}

static void add_quick(case_list *list)
{
    /* The bounds grow with the tree, so the smallest trees are the sharpest tests. */
    for (int32_t tips = 2; tips <= 5; tips++)
        add_plain(list, "small", (sizes){4, 4, tips, 50});
    add_pattern_edges(list, dna, 2, 1024);
    add_table(list, hard_cases);
    add_pattern_edges(list, protein, 2, 64);
    add_hard_cases(list, protein.states, protein.categories, 4);
    add_pattern_edges(list, codons, 8, 32);
    add_table(list, large_cases);
    for (size_t i = 0; i < COUNT_OF(quick_shapes); i++) {
        sizes size = quick_shapes[i];
        add_plain(list, "shapes", size);
        /* Deep enough to be rescaled in single precision. */
        size.tips = size.states < 16 ? 70 : 12;
        size.patterns = 3;
        /* Far rates make a small tree rescale in double too, but floats cannot hold them all. */
        bool needs_far_rates = size.states >= 16 && size.categories > 1;
        add(list, (special_case){"rescaled", size, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL,
                                 .traits = needs_far_rates ? FAR_RATES : 0});
    }
    add_table(list, tiny_cases);
    add_studies(list);
    add_basta(list);
}

static void add_thorough(case_list *list)
{
    for (int32_t states = 2; states <= 64; states++) {
        add_plain(list, "states", (sizes){states, 1 + states % 4, 7, 67});
        add(list, (special_case){"rescaled",
                                 {states, 1 + states % 4, 120, 3},
                                 TREE_LADDER,
                                 DATA_RANDOM,
                                 LENGTHS_SHORT,
                                 .traits = 0});
    }
    for (int32_t categories = 1; categories <= 40; categories++) {
        add_plain(list, "categories", (sizes){4, categories, 9, 67});
        add(list, (special_case){"rescaled",
                                 {4, categories, 400, 5},
                                 TREE_RANDOM,
                                 DATA_RANDOM,
                                 LENGTHS_USUAL,
                                 .traits = FAR_RATES});
        if (categories % 8 == 0)
            add_plain(list, "categories", (sizes){20, categories, 5, 19});
    }
    add_pattern_edges(list, dna, 2048, 16384);
    add_pattern_edges(list, protein, 128, 1024);
    add_pattern_edges(list, codons, 2, 512);
    add_hard_cases(list, 2, 4, 1);
    add_hard_cases(list, 4, 5, 1);
    add_hard_cases(list, 7, 3, 1);
    add_hard_cases(list, 20, 4, 1);
    add_hard_cases(list, 61, 4, 4);
    add_table(list, thorough_cases);
}

case_list cases_list(bool thorough)
{
    case_list list = {NEW_ARRAY(case_spec, MOST_CASES), 0};
    add_quick(&list);
    if (thorough)
        add_thorough(&list);
    return list;
}

static bool has_shape_of(const case_list *list, const problem_spec *wanted)
{
    for (size_t i = 0; i < list->count; i++) {
        const problem_spec *each = &list->items[i].problem;
        if (each->states == wanted->states && each->categories == wanted->categories)
            return true;
    }
    return false;
}

void cases_limit_shapes(case_list *list, size_t most)
{
    case_list kept = {list->items, 0};
    size_t shapes = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (has_shape_of(&kept, &list->items[i].problem) || ++shapes <= most)
            kept.items[kept.count++] = list->items[i];
    }
    *list = kept;
}

void cases_keep_matching(case_list *list, const char *pattern)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (fnmatch(pattern, list->items[i].name, 0) == 0)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}
