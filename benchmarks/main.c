/* hmsx-bench: how fast is a likelihood on this machine? */
#include "likelihood.h"
#include "report.h"

#include <stdlib.h>

static const double timing_seconds = 0.6;

/* Every branch changes at every run, so that nothing computed earlier can be used again. */
static void evaluate_fully(void *likelihood, long run)
{
    likelihood_evaluate(likelihood, 1 + 1e-9 * (double)(run + 1));
}

static void benchmark(const struct problem *problem, const struct setup *setup)
{
    struct likelihood likelihood = likelihood_create(problem, setup);
    struct outcome outcome;
    outcome.log_likelihood = likelihood_evaluate(&likelihood, 1);
    outcome.full_evaluation = time_work(evaluate_fully, &likelihood, timing_seconds);
    outcome.details = likelihood_details(&likelihood);
    report_outcome(&outcome);
    likelihood_free(&likelihood);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct problem problem = problem_create(&options);
    report_problem(&problem, options.seed);
    benchmark(&problem, &options.setup);
    problem_free(&problem);
    return EXIT_SUCCESS;
}
