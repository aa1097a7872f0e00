/* hmsx-precision: holds every device, kernel and precision to the reference plugin. */
#include "flags.h"
#include "report.h"
#include "targets.h"
#include "tools/precision/basta/trial.h"
#include "tools/precision/cases/cases.h"
#include "tools/precision/trees/trial.h"
#include "trial.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static case_list choose_cases(const options *wanted)
{
    case_list cases = cases_list(wanted->thorough);
    if (wanted->cases != NULL)
        cases_keep_matching(&cases, wanted->cases);
    cases_limit_shapes(&cases, wanted->most_shapes);
    return cases;
}

static bool selects_flags(const options *wanted)
{
    return wanted->cases == NULL || fnmatch(wanted->cases, FLAGS_CASE, 0) == 0;
}

static void announce(const options *wanted, const char *name)
{
    if (wanted->verbose)
        fprintf(stderr, "%s\n", name);
}

static bool run_case(const case_spec *spec, uint64_t seed, results *all)
{
    all->case_count++;
    switch (spec->subject) {
    case SUBJECT_TREE_CALLS:
        study_trial_run(spec, seed, all);
        return true;
    case SUBJECT_BASTA:
        basta_trial_run(spec, seed, all);
        return true;
    default:
        return trial_run(spec, seed, all);
    }
}

/* Findings are printed as they come, since a faulty driver may end the process at any time. */
static int run(const options *wanted, const case_list *cases)
{
    results all = {0};
    targets_choose(wanted, &all);
    /* A missing front is better found before the long part than after it. */
    front beagle = selects_flags(wanted) ? front_open(wanted->front) : (front){0};

    bool complete = true;
    for (size_t i = 0; i < cases->count; i++) {
        size_t known = all.finding_count;
        announce(wanted, cases->items[i].name);
        complete &= run_case(&cases->items[i], wanted->seed, &all);
        if (!wanted->json)
            report_findings(wanted, &all, known);
    }
    if (selects_flags(wanted)) {
        size_t known = all.finding_count;
        announce(wanted, FLAGS_CASE);
        complete &= flags_run(&beagle, wanted, &all);
        front_close(&beagle);
        if (!wanted->json)
            report_findings(wanted, &all, known);
    }
    if (complete && all.case_count == 0 && !all.flags.tried)
        give_up("the BEAGLE front does not offer %s, so there is nothing to test", wanted->devices);

    if (wanted->json)
        report_json(wanted, &all);
    else
        report_table(wanted, &all);
    int status = results_pass(&all) ? EXIT_SUCCESS : EXIT_WRONG;
    results_free(&all);
    return complete ? status : EXIT_TROUBLE;
}

int main(int count, char **arguments)
{
    options wanted = options_read(count, arguments);
    case_list cases = choose_cases(&wanted);
    if (cases.count == 0 && !selects_flags(&wanted))
        give_up("no case matches \"%s\"; --list names them, and --thorough has more", wanted.cases);

    int status = EXIT_SUCCESS;
    if (wanted.list) {
        for (size_t i = 0; i < cases.count; i++)
            puts(cases.items[i].name);
        if (selects_flags(&wanted))
            puts(FLAGS_CASE);
    } else {
        status = run(&wanted, &cases);
    }
    free(cases.items);
    if (fflush(stdout) != 0 || ferror(stdout))
        give_up("cannot write the results");
    return status;
}
