#include "report.h"

#include "failure.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *plural(long count)
{
    return count == 1 ? "" : "s";
}

void report_problem(const struct problem *problem, uint64_t seed)
{
    const struct alignment *alignment = &problem->alignment;
    printf("Alignment:       %d taxa, %d site%s, %d pattern%s (simulated, seed %" PRIu64 ")\n",
           alignment->taxon_count, alignment->site_count, plural(alignment->site_count),
           problem->patterns.count, plural(problem->patterns.count), seed);
    printf("Model:           GTR+G%d, %d states\n", problem->model.category_count,
           problem->model.state_count);
    finish_output();
}

static void print_timing(const struct timing *timing)
{
    static const char *const units[] = {"s", "ms", "us"};
    int unit = 0;
    double scale = 1;
    for (; unit < 2 && timing->median * scale < 1; unit++)
        scale *= 1000;
    printf("%.4g %s (median; quartiles %.4g to %.4g; %ld run%s)\n", timing->median * scale,
           units[unit], timing->lower_quartile * scale, timing->upper_quartile * scale,
           timing->run_count, plural(timing->run_count));
}

void report_outcome(const struct outcome *outcome)
{
    const hmsx_details *details = &outcome->details;
    printf("Device:          %s (%s)\n", details->device, details->description);
    if (details->note[0] != '\0')
        printf("Note:            %s\n", details->note);
    printf("Kernel:          %s, %s precision, %d thread%s\n", details->kernel,
           details->precision == HMSX_SINGLE ? "single" : "double", (int)details->thread_count,
           plural(details->thread_count));
    printf("Memory:          %.1f MiB\n", (double)details->memory_bytes / (1 << 20));
    printf("Log-likelihood:  %.6f\n", outcome->log_likelihood);
    printf("Full evaluation: ");
    print_timing(&outcome->full_evaluation);
    finish_output();
}

void finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_CANNOT_RUN, "cannot write the output: %s", strerror(errno));
}
