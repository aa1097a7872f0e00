#include "watching.h"

#include "common/sizes.h"
#include "environment.h"
#include "failure.h"
#include "libhmsx/beagle/clients.h"
#include "libhmsx/beagle/variables.h"
#include "recordings.h"

#include <errno.h>
#include <unistd.h>

static void name_for_rank(char numbered[PATH_MAX], const char *path)
{
    if (!numbered_path(numbered, path, launcher_rank()))
        fail(EXIT_OWN_FAULT, "%.64s...: %s", path, strerror(ENAMETOOLONG));
}

static bool is_asked_to_watch(const struct options *options)
{
    return options->summarises || options->summary_path || options->verifies ||
           options->record_path;
}

/* BEAST 2 may fall back to Java before it loads the library, which then cannot say so. */
bool needs_a_parent(const struct options *options)
{
    return is_asked_to_watch(options) ||
           (is_beast(base_name(options->command[0])) && !options->only_asks &&
            access(system_temporary_folder(), W_OK) == 0);
}

struct watch begin_watch(const struct options *options, const char *folder)
{
    struct watch watch = {options, .ledger_path = format_text("%s/hmsx-ledger.XXXXXX", folder)};
    if (options->record_path) {
        name_for_rank(watch.record_path, options->record_path);
        check_recording_path(watch.record_path);
    }
    if (options->summary_path) {
        name_for_rank(watch.summary_path, options->summary_path);
        const char *problem = strcmp(watch.summary_path, watch.record_path) == 0
                                  ? "it is the recording"
                                  : check_summary_file(watch.summary_path);
        if (problem)
            fail(EXIT_OWN_FAULT, "cannot write %s: %s", watch.summary_path, problem);
    }
    watch.counts = ledger_create(watch.ledger_path, options->summarises || options->summary_path);
    if (!watch.counts && is_asked_to_watch(options))
        fail(EXIT_OWN_FAULT,
             "cannot make a file in %s: %s; set " TEMPORARY_VARIABLE " to another folder", folder,
             strerror(errno));
    return watch;
}

bool report_watch(struct watch *watch, const struct child *client, bool has_failed)
{
    const ledger *counts = watch->counts;
    unlink(watch->ledger_path);
    const run_summary run = {counts, PACKAGE_VERSION_TEXT, launcher_rank(), client->seconds,
                             larger(client->peak_bytes, counts->process_peak_bytes)};
    const char *problem =
        *watch->summary_path ? write_summary_file(&run, watch->summary_path) : NULL;
    if (problem)
        fprintf(stderr, "hmsx-run: cannot write %s: %s\n", watch->summary_path, problem);
    if (watch->options->summarises)
        print_summary_text(&run, stderr);
    else
        print_brief_summary(counts, stderr);

    if (!ledger_shows_use(counts) && has_failed)
        fputs("hmsx: the program failed before it had computed a likelihood on hmsx.\n", stderr);
    else if (!ledger_shows_use(counts))
        print_disuse(counts, cause_of_disuse(watch->options->command[0]), stderr);
    return !problem;
}

/* The command may change its folder. */
static void ask_for_recording(const char *path)
{
    char *here = is_absolute(path) ? NULL : getcwd(NULL, 0);
    set_variable(RECORD_VARIABLE, "%s%s%s", here ? here : "", here ? "/" : "", path);
    free(here);
}

static void set_client_variables(const void *context)
{
    const struct watch *watch = context;
    prepare_environment(watch->options);
    set_variable(LEDGER_VARIABLE, "%s", watch->ledger_path);
    if (watch->options->record_path)
        ask_for_recording(watch->options->record_path);
}

_Noreturn void run_watched(const struct options *options)
{
    catch_signals();
    struct watch watch = begin_watch(options, system_temporary_folder());
    if (!watch.counts) {
        prepare_environment(options);
        become(options->command);
    }
    watch.counts->wants_counts = is_asked_to_watch(options);
    watch.counts->verifies = options->verifies;
    const int moved = options->record_path ? set_recordings_aside(watch.record_path) : 0;
    struct child client =
        start_child(&(struct launch){options->command, set_client_variables, .context = &watch});
    wait_for_child(&client);
    settle_recordings(watch.record_path, moved, watch.counts->recordings > 0);
    const bool is_reported = report_watch(&watch, &client, client.status != 0);
    /* BEAST may exit with 0 after an exception. */
    if (client.status == 0 && watch.counts->mismatches > 0)
        exit(EXIT_MISMATCH);
    if (client.status == 0 && !is_reported)
        exit(EXIT_OWN_FAULT);
    end_like(client.status);
}