#include "run.h"

#include <errno.h>
#include <unistd.h>

#include "common/clock.h"
#include "libhmsx/beagle/instance.h"
#include "libhmsx/beagle/summary/summary.h"
#include "libhmsx/beagle/variables.h"

static ledger own, *counts = &own;
static int64_t start_microseconds;
static pid_t loader;

ledger *run_ledger(void)
{
    return counts;
}

double run_seconds(void)
{
    const int64_t passed = calendar_microseconds() - start_microseconds;
    return passed > 0 ? 1e-6 * (double)passed : 0;
}

__attribute__((constructor)) static void begin_run(void)
{
    const char *start = variable(START_VARIABLE), *path = variable(LEDGER_VARIABLE);
    start_microseconds = start ? strtoll(start, NULL, 10) : calendar_microseconds();
    loader = getpid();
    ledger *shared = path ? ledger_open(path) : NULL;
    if (shared)
        counts = shared;
    own.wants_times = switch_variable(SUMMARY_VARIABLE);
    counts->loads++;
}

static void write_json(const run_summary *run, const char *path)
{
    char numbered[PATH_MAX];
    const char *problem = numbered_path(numbered, path, run->rank)
                              ? write_summary_file(run, numbered)
                              : strerror(ENAMETOOLONG);
    if (problem)
        front_report(0, SUMMARY_VARIABLE, "cannot write %s: %s", numbered, problem);
}

static void summarise(const char *destination)
{
    const run_summary run = {.counts = counts,
                             .version = hmsx_version(),
                             .rank = launcher_rank(),
                             .seconds = run_seconds(),
                             .process_peak_bytes = system_usage().peak_bytes};
    if (strcmp(destination, "1") == 0)
        print_summary_text(&run, stderr);
    else
        write_json(&run, destination);
}

/* A tool that holds the ledger speaks for itself. Without one, hmsx-run has become the client. */
__attribute__((destructor)) static void end_run(void)
{
    if (getpid() != loader || counts != &own)
        return;
    FRONT_COMPUTE();
    const char *summary = switch_variable(SUMMARY_VARIABLE);
    const char *program = system_program_name();
    if (summary)
        summarise(summary);
    if (!summary || strcmp(summary, "1") != 0)
        print_brief_summary(counts, stderr);
    if (!ledger_shows_use(counts) &&
        (summary || (variable(START_VARIABLE) && cause_of_disuse(program))))
        print_disuse(counts, cause_of_disuse(program), stderr);
}