#include "rehearsal.h"

#include "common/clock.h"
#include "common/system/programs.h"
#include "libhmsx/beagle/variables.h"
#include "stage.h"
#include "tools/run/environment.h"
#include "tools/run/failure.h"
#include "tools/run/recordings.h"
#include "tools/run/watching.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define REHEARSAL_RECORD_LIMIT "512M"

enum { POLL_MICROSECONDS = 20000, LEAST_EVALUATIONS = 50, SHOWN_OUTPUT_BYTES = 1500 };

struct scratch_files {
    const char *folder;
    char *output, *recording;
};

struct client_setting {
    const struct watch *watch;
    const struct stage *stage;
    const struct scratch_files *files;
};

static void set_client_variables(const void *context)
{
    const struct client_setting *setting = context;
    const struct watch *watch = setting->watch;
    prepare_environment(watch->options);
    set_variable(LEDGER_VARIABLE, "%s", watch->ledger_path);
    set_variable(RECORD_VARIABLE, "%s", setting->files->recording);
    if (!watch->options->record_path)
        set_variable(RECORD_LIMIT_VARIABLE, REHEARSAL_RECORD_LIMIT);
    /* The recorded answers are what every setup is compared with, so they must be right. */
    set_variable(VERIFY_VARIABLE, "1");
    redirect_variables(&setting->stage->renaming);
    set_variable(TEMPORARY_VARIABLE, "%s", setting->files->folder);
    set_variable("XDG_CACHE_HOME", "%s", setting->files->folder);
}

static struct child start_client(const struct client_setting *setting)
{
    const struct scratch_files *files = setting->files;
    const struct launch launch = {
        .command = setting->stage->command,
        .set_variables = set_client_variables,
        .context = setting,
        .folder = setting->stage->renaming.copy,
        .confinement = files->folder,
        .output = open(files->output, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR),
    };
    if (launch.output < 0)
        fail(EXIT_OWN_FAULT, "cannot use %s: %s", files->folder, strerror(errno));
    const struct child client = start_child(&launch);
    close(launch.output);
    return client;
}

/* On a terminal it is one line; elsewhere there is a line now and then. */
static void show_progress(double seconds, uint64_t evaluations)
{
    static double next;
    const bool is_terminal = isatty(STDERR_FILENO);
    if (seconds < next)
        return;
    next = seconds + (is_terminal ? 0.25 : 10);
    fprintf(stderr, "%sRunning a copy of the analysis: %.0f s, %" PRIu64 " evaluations%s",
            is_terminal ? "\r\033[K" : "", seconds, evaluations, is_terminal ? "" : "\n");
}

/* A program may take long to read its data, and longer once it has made its instances. */
static double patience(const ledger *counts, double seconds)
{
    const double least = 15;
    return (counts->instances > 0 ? 20 : 4) * (seconds > least ? seconds : least);
}

static void let_run(struct child *client, const ledger *counts, double seconds)
{
    double first_evaluation = -1;
    while (!poll_child(client) && !caught_signal() && counts->recordings_cut == 0) {
        const double now = clock_seconds() - client->start;
        const uint64_t evaluations = ledger_evaluations(counts);
        show_progress(now, evaluations);
        if (evaluations > 0 && first_evaluation < 0)
            first_evaluation = now;
        if (evaluations == 0 && now > patience(counts, seconds))
            break;
        if (evaluations > 0 &&
            now - first_evaluation > (evaluations < LEAST_EVALUATIONS ? 3 : 1) * seconds)
            break;
        usleep(POLL_MICROSECONDS);
    }
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void show_end_of_output(const char *path, const char *program)
{
    char text[SHOWN_OUTPUT_BYTES + 1] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    const bool is_long = fseek(file, -SHOWN_OUTPUT_BYTES, SEEK_END) == 0;
    text[fread(text, 1, SHOWN_OUTPUT_BYTES, file)] = '\0';
    fclose(file);
    const char *line_end = is_long ? strchr(text, '\n') : NULL;
    if (*text)
        fprintf(stderr, "\nThe last words of %s:\n%s\n", program, line_end ? line_end + 1 : text);
}

static void explain_failure(const struct stage *stage, bool was_stopped)
{
    if (was_stopped)
        fputs("hmsx-run: it was stopped. If it needs longer to start, give --compare=SECONDS.\n",
              stderr);
    else
        fprintf(
            stderr,
            "hmsx-run: it ran in a copy of this folder, which may lack a file that it reads%s.\n",
            can_confine() ? ", and it could not write outside that" : "");
    if (stage->left_out > 0)
        fputs("hmsx-run: the copy lacks some files, which were too large or too many.\n", stderr);
}

/* Of several processes, the one that computed most. Returns NULL if there is none. */
static char *largest_recording(const char *path, uint64_t count, off_t *size)
{
    char *largest = NULL, name[PATH_MAX];
    *size = 0;
    for (int number = 0; (uint64_t)number < count; number++) {
        struct stat facts;
        if (numbered_path(name, path, number) && stat(name, &facts) == 0 && facts.st_size > *size) {
            free(largest);
            largest = format_text("%s", name);
            *size = facts.st_size;
        }
    }
    return largest;
}

/* The summary tells only of a recording that the user asked for. */
static void keep_recording(struct watch *watch, const char *recording, off_t size)
{
    ledger *counts = watch->counts;
    counts->recordings = recording && *watch->record_path;
    counts->recorded_bytes = counts->recordings ? (uint64_t)size : 0;
    memcpy(counts->first_recording, watch->record_path, PATH_MAX);
    if (!counts->recordings)
        return;
    settle_recordings(watch->record_path, set_recordings_aside(watch->record_path), true);
    if (!copy_file(NULL, recording, watch->record_path, 0666))
        fail(EXIT_OWN_FAULT, "cannot write %s: %s", watch->record_path, strerror(errno));
}

struct rehearsal rehearse(const struct options *options, const char *scratch)
{
    const struct scratch_files files = {scratch, format_text("%s/output", scratch),
                                        format_text("%s/recording", scratch)};
    const struct stage stage = build_stage(scratch, options->command);
    struct watch watch = begin_watch(options, scratch);
    if (!watch.counts)
        fail(EXIT_OWN_FAULT, "cannot make a file in %s: %s", scratch, strerror(errno));
    if (!can_confine())
        fputs("hmsx-run: the analysis runs in a copy of this folder. This system cannot keep it "
              "from\n"
              "writing in other folders that it names in full.\n",
              stderr);
    struct child client = start_client(&(struct client_setting){&watch, &stage, &files});
    let_run(&client, watch.counts, options->compare_seconds);

    off_t size;
    struct rehearsal result = {largest_recording(files.recording, watch.counts->recordings, &size),
                               (int)watch.counts->processes, watch.counts->mismatches > 0};
    const bool was_stopped = !client.has_ended;
    stop_group(&client);
    if (caught_signal())
        return (struct rehearsal){0};
    /* Java ends in good order when it is stopped, and its recording would pass for a whole run. */
    if (result.recording && truncate(result.recording, size) != 0)
        fail(EXIT_OWN_FAULT, "cannot use %s: %s", result.recording, strerror(errno));

    keep_recording(&watch, result.recording, size);
    const bool has_failed = !was_stopped && client.status != 0;
    watch.counts->verifies = options->verifies || result.found_mismatch;
    if (!watch.counts->has_evaluated && watch.counts->has_evaluated_basta && !has_failed) {
        report_watch(&watch, &client, false);
        fputs("hmsx-run: the analysis uses hmsx only for BASTA, which always runs on one core of "
              "the CPU.\nSo there is nothing to compare.\n",
              stderr);
        result.recording = NULL;
        return result;
    }

    const bool is_usable = watch.counts->has_evaluated && !has_failed && !result.found_mismatch;
    if (!is_usable)
        show_end_of_output(files.output, options->command[0]);
    if (!is_usable && !result.found_mismatch)
        explain_failure(&stage, was_stopped);
    report_watch(&watch, &client, has_failed);
    if (!is_usable && ledger_shows_use(watch.counts))
        fputs("hmsx-run: the analysis failed, so there is nothing to compare.\n", stderr);
    if (!is_usable)
        result.recording = NULL;
    return result;
}