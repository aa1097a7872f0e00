#include "problem.h"

#include "simulation.h"

struct problem problem_create(const struct options *options)
{
    struct random random = {options->seed};
    struct problem problem;
    problem.tree = simulate_tree(options->taxon_count, &random);
    problem.model = simulate_model(options->state_count, &random);
    problem.alignment =
        simulate_alignment(&problem.model, &problem.tree, options->site_count, &random);
    problem.patterns = patterns_find(&problem.alignment);
    return problem;
}

void problem_free(struct problem *problem)
{
    patterns_free(&problem->patterns);
    alignment_free(&problem->alignment);
    model_free(&problem->model);
    tree_free(&problem->tree);
}
