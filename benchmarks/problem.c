#include "problem.h"

#include "failure.h"
#include "phylo/data/encoding.h"
#include "phylo/data/quick_tree.h"
#include "phylo/data/zero_lengths.h"
#include "phylo/model/spec_model.h"
#include "phylo/simulate/gtr.h"
#include "phylo/simulate/sites.h"
#include "phylo/simulate/trees.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SIMULATED_CHARACTERS = 1000000000, DEFAULT_MK_STATES = 2 };

static const char *const default_models[] = {
    [DATA_DNA] = "HKY+F+G4",
    [DATA_PROTEIN] = "LG+G4",
    [DATA_CODON] = "GY+F3X4",
    [DATA_STANDARD] = "MK+G4",
};

static const enum read_data_type file_types[] = {
    [DATA_ANY] = READ_UNKNOWN, [DATA_DNA] = READ_DNA,           [DATA_PROTEIN] = READ_PROTEIN,
    [DATA_CODON] = READ_DNA,   [DATA_STANDARD] = READ_STANDARD,
};

static void take_tree(struct problem *problem, const struct read_tree *file,
                      const struct read_alignment *taxa)
{
    struct phylo_error error;
    struct read_binary_tree binary;
    require_success(read_match_tree(file, taxa, &binary, &error), &error);
    require_success(tree_create(binary.tip_count, &problem->tree, &error), &error);
    tree_set(&problem->tree, binary.parents, binary.lengths);
    problem->tree_source = TREE_FROM_FILE;
    problem->guessed_lengths = binary.missing_lengths;
    problem->negative_lengths = file->negative_lengths;
    problem->renamed_tips = binary.renamed_tips;
    if (binary.note[0] != '\0')
        append_text(&problem->tree_note, "%s", binary.note);
    read_binary_tree_free(&binary);
}

/*
 * Lengths of 0 stay as they are, unless they make the data impossible. Then they were rounded, and
 * those of the file are raised. Those that resolve its polytomies never are.
 */
static void raise_rounded_lengths(struct problem *problem, struct read_tree *file,
                                  const struct read_alignment *taxa)
{
    struct phylo_error error;
    bool conflict;
    require_success(zero_lengths_conflict(&problem->tree, &problem->alignment, &conflict, &error),
                    &error);
    if (!conflict)
        return;
    for (int node = 1; node < file->node_count; node++) {
        if (file->lengths[node] == 0) {
            file->lengths[node] = LENGTH_FOR_ZERO;
            problem->raised_lengths++;
        }
    }
    struct read_binary_tree raised;
    require_success(read_match_tree(file, taxa, &raised, &error), &error);
    for (int node = 0; node < raised.node_count; node++)
        if (problem->tree.lengths[node] == 0)
            problem->tree.lengths[node] = raised.lengths[node];
    read_binary_tree_free(&raised);
}

static void take_profiles(struct problem *problem, const struct spec *spec,
                          const struct alignment *alignment, const struct options *options)
{
    struct phylo_error error;
    struct profiles profiles;
    require_success(
        read_profiles(options->profiles_path, alignment->state_count, &profiles, &error), &error);
    require_success(
        spec_mixture(spec, &profiles, alignment, &options->code, &problem->model, &error), &error);
    append_text(&problem->model_text, ", with %d profiles for its frequencies", profiles.count);
    free(profiles.items);
}

/* Without a spec, it takes the usual one for the type of data. */
static void take_model(struct problem *problem, const struct spec *spec,
                       const struct alignment *alignment, const struct options *options)
{
    struct phylo_error error;
    struct spec usual;
    if (spec == NULL) {
        require_success(spec_parse(default_models[problem->type], &usual, &error), &error);
        spec = &usual;
    }
    append_text(&problem->model_text, "%s", spec->text);
    if (options->profiles_path != NULL)
        take_profiles(problem, spec, alignment, options);
    else
        require_success(spec_model(spec, alignment, &options->code, &problem->model, &error),
                        &error);
    problem->model_has_defaults = spec->has_defaults;
}

/* ---- From an alignment's file ---- */

static void settle_type(struct problem *problem, const struct read_alignment *file,
                        const struct spec *spec)
{
    enum data_type found = file->type == READ_DNA       ? DATA_DNA
                           : file->type == READ_PROTEIN ? DATA_PROTEIN
                                                        : DATA_STANDARD;
    if (spec == NULL && problem->type == DATA_ANY)
        problem->type = found;
    if (spec != NULL && file_types[problem->type] != file->type)
        fail(EXIT_USAGE, "%s: holds %s data, and %s is for %s data%s", file->path,
             data_type_name(found), spec->family.name, data_type_name(problem->type),
             file->type_declared ? "" : "; if the file was misjudged, say so with --type");
}

static void load(struct problem *problem, const struct options *options, const struct spec *spec,
                 rng *random)
{
    struct phylo_error error;
    struct read_alignment file;
    require_success(
        read_alignment(options->alignment_path, file_types[options->type], &file, &error), &error);
    if (file.taxon_count < 2)
        fail(EXIT_USAGE, "%s: has one sequence, and a tree needs two", file.path);
    settle_type(problem, &file, spec);
    if (file.note[0] != '\0')
        append_text(&problem->alignment_note, "%s", file.note);
    bool encoded = problem->type == DATA_CODON
                       ? encode_codons(&file, &options->code, &problem->alignment, &error)
                       : encode_characters(&file, &problem->alignment, &error);
    require_success(encoded, &error);
    take_model(problem, spec, &problem->alignment, options);

    if (options->tree_path != NULL) {
        struct read_tree tree;
        require_success(read_tree(options->tree_path, &tree, &error), &error);
        take_tree(problem, &tree, &file);
        raise_rounded_lengths(problem, &tree, &file);
        read_tree_free(&tree);
        if (problem->guessed_lengths > 0)
            require_success(
                fill_missing_lengths(&problem->tree, &problem->alignment, random, &error), &error);
    } else {
        require_success(quick_tree(&problem->alignment, random, &problem->tree, &error), &error);
        problem->tree_source = TREE_BUILT;
    }
    read_alignment_free(&file);
}

/* ---- By simulation ---- */

/* A tree's file, whose tips are the taxa. */
struct lone_tree {
    struct read_tree file;
    struct read_alignment taxa;
};

static void load_tree_alone(struct problem *problem, const struct options *options,
                            struct lone_tree *lone)
{
    struct phylo_error error;
    struct read_tree *tree = &lone->file;
    require_success(read_tree(options->tree_path, tree, &error), &error);
    lone->taxa = (struct read_alignment){
        .path = tree->path, .names = allocate((size_t)tree->tip_count, sizeof(char *))};
    for (int node = 0; node < tree->node_count; node++)
        if (tree->names[node] != NULL)
            lone->taxa.names[lone->taxa.taxon_count++] = tree->names[node];
    take_tree(problem, tree, &lone->taxa);
    for (int node = 0; node < problem->tree.node_count; node++)
        if (isnan(problem->tree.lengths[node]))
            problem->tree.lengths[node] = options->branch_length;
}

static int simulated_state_count(enum data_type type, const struct options *options)
{
    int asked = options->state_count;
    int count = type == DATA_DNA       ? 4
                : type == DATA_PROTEIN ? AMINO_ACIDS
                : type == DATA_CODON   ? options->code.state_count
                : asked > 0            ? asked
                : type == DATA_ANY     ? 4
                                       : DEFAULT_MK_STATES;
    if (asked > 0 && asked != count)
        fail(EXIT_USAGE, "--states is %d, but %s data have %d", asked, data_type_name(type), count);
    return count;
}

static void simulate(struct problem *problem, const struct options *options,
                     const struct spec *spec, rng *random)
{
    struct phylo_error error;
    struct lone_tree lone = {0};
    if (options->tree_path != NULL)
        load_tree_alone(problem, options, &lone);
    int taxon_count = options->tree_path ? problem->tree.tip_count : options->taxon_count;
    long long character_count = (long long)taxon_count * options->site_count;
    if (character_count > MAX_SIMULATED_CHARACTERS)
        fail(EXIT_USAGE, "taxa times --sites is %lld, and may be at most %d", character_count,
             MAX_SIMULATED_CHARACTERS);
    if (options->tree_path == NULL) {
        require_success(
            simulate_tree(random, taxon_count, options->branch_length, &problem->tree, &error),
            &error);
        problem->tree_source = TREE_SIMULATED;
    }

    int state_count = simulated_state_count(problem->type, options);
    if (problem->type == DATA_ANY) {
        require_success(simulate_gtr(random, state_count, &problem->model, &error), &error);
        append_text(&problem->model_text, "GTR+G4 with random parameters");
    } else {
        /* With nothing to count yet, counted frequencies are equal. */
        struct alignment nothing = {.state_count = state_count};
        take_model(problem, spec, &nothing, options);
    }
    bool drawn = options->random_tips
                     ? simulate_noise(random, state_count, taxon_count, options->site_count,
                                      &problem->alignment, &error)
                     : simulate_alignment(random, &problem->model, &problem->tree,
                                          options->site_count, &problem->alignment, &error);
    require_success(drawn, &error);
    if (options->tree_path != NULL) {
        raise_rounded_lengths(problem, &lone.file, &lone.taxa);
        free(lone.taxa.names);
        read_tree_free(&lone.file);
    }
}

struct problem problem_create(const struct options *options)
{
    rng random = {options->seed};
    struct problem problem = {.type = options->type};
    struct phylo_error error;
    struct spec parsed;
    const struct spec *spec = NULL;
    if (options->model != NULL) {
        require_success(spec_parse(options->model, &parsed, &error), &error);
        spec = &parsed;
        problem.type = spec->family.type;
        if (options->type != DATA_ANY && options->type != problem.type)
            fail(EXIT_USAGE, "--type says %s, but %s is for %s data", data_type_name(options->type),
                 spec->family.name, data_type_name(problem.type));
    }

    if (options->profiles_path != NULL && options->alignment_path == NULL &&
        problem.type == DATA_ANY)
        fail(EXIT_USAGE, "--profiles needs --model, --type or --alignment, to know the states");

    if (options->alignment_path != NULL)
        load(&problem, options, spec, &random);
    else
        simulate(&problem, options, spec, &random);
    require_success(patterns_find(&problem.alignment, &problem.patterns, &error), &error);
    return problem;
}

void problem_free(struct problem *problem)
{
    patterns_free(&problem->patterns);
    alignment_free(&problem->alignment);
    model_free(&problem->model);
    tree_free(&problem->tree);
    free(problem->alignment_note);
    free(problem->tree_note);
    free(problem->model_text);
}
