/* The files and the report of a run that is summarised, verified or recorded. */
#ifndef HMSX_RUN_WATCHING_H
#define HMSX_RUN_WATCHING_H

#include "common/system/child.h"
#include "libhmsx/beagle/summary/summary.h"
#include "options.h"

struct watch {
    const struct options *options;
    ledger *counts;
    char *ledger_path;
    char summary_path[PATH_MAX], record_path[PATH_MAX]; /* This rank's, or "". */
};

bool needs_a_parent(const struct options *options);

/* Fails now for a file that could not be written later. The ledger goes in the folder. It is
 * NULL if that fails and no option needs it. */
struct watch begin_watch(const struct options *options, const char *folder);

/* Prints and writes what was asked for. Returns false if a file could not be written. */
bool report_watch(struct watch *watch, const struct child *client, bool has_failed);

/* Runs the command to its end. */
_Noreturn void run_watched(const struct options *options);

#endif
