#include "cases.h"

#include "support/allocate.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_CASES = 2048 };

typedef struct sizes {
    int32_t states, categories, tips, patterns;
} sizes;

/* A case that is there for a reason of its own. */
typedef struct special_case {
    const char *family;
    sizes size;
    tree_shape shape;
    data_kind data;
    length_kind lengths;
    unsigned traits;
    int32_t partitions;
} special_case;

/* clang-format off */
static const special_case hard_cases[] = {
    {"short", {4, 4, 60, 40}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_SHORT, 0, 0},
    {"short-conflict", {4, 4, 60, 40}, TREE_RANDOM, DATA_RANDOM, LENGTHS_SHORT, 0, 0},
    {"long", {4, 4, 20, 20}, TREE_RANDOM, DATA_RANDOM, LENGTHS_LONG, 0, 0},
    {"wide", {4, 4, 40, 40}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_WIDE, 0, 0},
    {"wide-conflict", {4, 4, 12, 60}, TREE_RANDOM, DATA_RANDOM, LENGTHS_WIDE, 0, 0},
    {"equal", {4, 4, 256, 9}, TREE_LADDER, DATA_RANDOM, LENGTHS_EQUAL, HALF_CONSERVED, 0},
    {"polytomies", {4, 4, 300, 20}, TREE_LADDER, DATA_SIMULATED, LENGTHS_POLYTOMIES, 0, 0},
    {"polytomies-conflict", {4, 4, 100, 40}, TREE_LADDER, DATA_RANDOM, LENGTHS_POLYTOMIES,
     RUNS_OF_STATES, 0},
    {"near-polytomies", {4, 4, 300, 20}, TREE_LADDER, DATA_RANDOM, LENGTHS_NEAR_POLYTOMIES,
     RUNS_OF_STATES, 0},
    {"far-rates", {4, 4, 600, 8}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL,
     FAR_RATES | HALF_CONSERVED, 0},
    {"invariant", {4, 4, 200, 20}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, ZERO_RATE, 0},
    {"tiny-frequencies", {4, 4, 30, 40}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_SHORT,
     TINY_FREQUENCIES, 0},
    {"tiny-weights", {4, 4, 200, 12}, TREE_BALANCED, DATA_RANDOM, LENGTHS_USUAL,
     TINY_WEIGHTS | FAR_RATES, 0},
    {"scaled-tips", {4, 4, 30, 20}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, SCALED_TIPS, 0},
    {"scaled-matrices", {4, 4, 60, 20}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL,
     SCALED_MATRICES, 0},
    {"mixture", {4, 4, 12, 70}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, MIXTURE, 0},
    {"far-mixture", {4, 4, 600, 8}, TREE_BALANCED, DATA_RANDOM, LENGTHS_USUAL,
     MIXTURE | FAR_COMPONENTS | HALF_CONSERVED, 0},
    {"by-category", {4, 4, 9, 30}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, BY_CATEGORY, 0},
    {"partitions", {4, 4, 12, 150}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, 0, 5},
    {"partitioned-mixture", {4, 4, 12, 150}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL,
     MIXTURE, 3},
    /* Three in a row, so that each kind of model has one. */
    {"differences", {4, 4, 4, 12}, TREE_BALANCED, DATA_RANDOM, LENGTHS_USUAL, DIFFERENCES, 0},
    {"differences", {4, 4, 8, 12}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, DIFFERENCES, 0},
    {"differences", {4, 4, 12, 12}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL, DIFFERENCES, 0},
};

static const special_case large_cases[] = {
    {"ladder", {4, 4, 10000, 3}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"balanced", {4, 4, 10000, 3}, TREE_BALANCED, DATA_SIMULATED, LENGTHS_USUAL, 0, 0},
    {"far-rates", {4, 4, 10000, 2}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL,
     FAR_RATES | HALF_CONSERVED | NO_GRADIENTS, 0},
    {"many-patterns", {4, 4, 6, 9001}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"many-patterns", {4, 1, 6, 70001}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL,
     NO_GRADIENTS, 0},
    {"many-partitions", {4, 4, 24, 2500}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL,
     NO_GRADIENTS, 70},
    {"rescaled-patterns", {4, 4, 96, 1100}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL,
     NO_GRADIENTS, 0},
    {"many-patterns", {20, 4, 5, 700}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"many-patterns", {61, 1, 5, 530}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"ladder", {20, 1, 2000, 1}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"balanced", {61, 1, 180, 1}, TREE_BALANCED, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
};

static const special_case thorough_cases[] = {
    {"ladder", {4, 4, 10000, 33}, TREE_LADDER, DATA_SIMULATED, LENGTHS_USUAL, ZERO_RATE, 0},
    {"ladder", {20, 2, 10000, 2}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"balanced", {20, 2, 10000, 2}, TREE_BALANCED, DATA_SIMULATED, LENGTHS_USUAL, 0, 0},
    {"ladder", {61, 1, 1000, 3}, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"equal", {4, 4, 10000, 5}, TREE_LADDER, DATA_RANDOM, LENGTHS_EQUAL, HALF_CONSERVED, 0},
    {"short", {4, 4, 10000, 9}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_SHORT, 0, 0},
    {"near-polytomies", {4, 4, 10000, 9}, TREE_LADDER, DATA_SIMULATED, LENGTHS_NEAR_POLYTOMIES,
     0, 0},
    {"polytomies", {4, 4, 10000, 9}, TREE_LADDER, DATA_SIMULATED, LENGTHS_POLYTOMIES, 0, 0},
    {"many-patterns", {4, 4, 8, 140001}, TREE_RANDOM, DATA_SIMULATED, LENGTHS_USUAL, 0, 3},
    {"many-patterns", {20, 4, 8, 5001}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"many-patterns", {61, 4, 6, 1501}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"rescaled-patterns", {4, 4, 500, 1100}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"states", {127, 2, 4, 17}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"states", {256, 1, 4, 17}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
    {"states", {400, 1, 3, 5}, TREE_RANDOM, DATA_RANDOM, LENGTHS_USUAL, 0, 0},
};

/* A GPU may compile kernels for each pair of state and category count, so these are few. */
static const sizes quick_shapes[] = {
    {4, 1, 9, 37}, {20, 1, 7, 37}, {61, 4, 5, 19}, {2, 1, 9, 37}, {2, 4, 9, 37}, {3, 3, 9, 37},
    {4, 2, 9, 37}, {4, 5, 9, 37}, {4, 8, 9, 37}, {4, 17, 7, 21}, {4, 40, 7, 21}, {5, 2, 9, 37},
    {8, 7, 7, 21}, {9, 1, 9, 37}, {16, 2, 7, 21}, {17, 3, 7, 21}, {21, 5, 5, 19}, {32, 1, 5, 19},
    {33, 2, 5, 19}, {64, 1, 5, 19}, {65, 2, 4, 9}, {130, 1, 4, 9},
};
/* clang-format on */

static const sizes dna = {4, 4, 6, 0}, protein = {20, 4, 4, 0}, codons = {61, 1, 4, 0};

case_spec case_named(const char *family, case_spec spec)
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
    };
    if (entry.traits & SCALED_TIPS)
        spec.problem.form = TIPS_MIXED;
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

static void add_table(case_list *list, const special_case *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(list, table[i]);
}

/* The reference's work grows with the square of the states, so sizes are divided. */
static void add_hard_cases(case_list *list, int32_t states, int32_t categories, int32_t divisor)
{
    for (size_t i = 0; i < COUNT_OF(hard_cases); i++) {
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

static void add_quick(case_list *list)
{
    /* The bounds grow with the tree, so the smallest trees are the sharpest tests. */
    for (int32_t tips = 2; tips <= 5; tips++)
        add_plain(list, "small", (sizes){4, 4, tips, 50});
    add_pattern_edges(list, dna, 2, 1024);
    add_table(list, hard_cases, COUNT_OF(hard_cases));
    add_pattern_edges(list, protein, 2, 64);
    add_hard_cases(list, protein.states, protein.categories, 4);
    add_pattern_edges(list, codons, 8, 32);
    add_table(list, large_cases, COUNT_OF(large_cases));
    for (size_t i = 0; i < COUNT_OF(quick_shapes); i++) {
        sizes size = quick_shapes[i];
        add_plain(list, "shapes", size);
        /* Deep enough to be rescaled in single precision. */
        size.tips = size.states < 16 ? 70 : 12;
        size.patterns = 3;
        add(list, (special_case){"rescaled", size, TREE_LADDER, DATA_RANDOM, LENGTHS_USUAL,
                                 size.categories > 1 ? FAR_RATES : 0, 0});
    }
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
                                 0,
                                 0});
    }
    for (int32_t categories = 1; categories <= 40; categories++) {
        add_plain(list, "categories", (sizes){4, categories, 9, 67});
        add(list, (special_case){"rescaled",
                                 {4, categories, 400, 5},
                                 TREE_RANDOM,
                                 DATA_RANDOM,
                                 LENGTHS_USUAL,
                                 FAR_RATES,
                                 0});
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
    add_table(list, thorough_cases, COUNT_OF(thorough_cases));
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
