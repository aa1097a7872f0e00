#include "attempt.h"

#include "benchmarks/cluster/cluster.h"
#include "benchmarks/engines/against.h"
#include "benchmarks/failure.h"
#include "common/clock.h"
#include "common/system/isolate.h"
#include "libhmsx/beagle/summary/ledger.h"
#include "libhmsx/beagle/variables.h"
#include "player.h"
#include "tools/common/installation.h"

#include <math.h>
#include <unistd.h>

/* A short recording is replayed again, and its quickest pass counts. */
enum { MOST_PASSES = 9 };
#define USUAL_REPEAT_SECONDS 1.0

/* It goes to another process, so it has copies of the options that it needs. */
struct attempt {
    double seconds;
    bool has_given_precision;
    char kernel[NAME_SIZE], against[PATH_MAX], path[PATH_MAX];
    struct recording recording;
    struct result result;
    bool recording_is_at_fault;
};

/* Whatever the user's environment holds, the front does only what the setup says. */
static void steer_front(const struct attempt *attempt, const struct setup *setup)
{
    static const char *const names[] = {DEVICE_VARIABLE, THREADS_VARIABLE, PRECISION_VARIABLE,
                                        KERNEL_VARIABLE, SUMMARY_VARIABLE, VERIFY_VARIABLE,
                                        RECORD_VARIABLE, LEDGER_VARIABLE,  START_VARIABLE};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
    if (*attempt->kernel)
        setenv(KERNEL_VARIABLE, attempt->kernel, 1);
    if (setup->is_as_asked)
        return;
    char threads[NAME_SIZE];
    snprintf(threads, sizeof threads, "%d", setup->thread_limit);
    setenv(DEVICE_VARIABLE, setup->device, 1);
    setenv(THREADS_VARIABLE, threads, 1);
    if (attempt->has_given_precision)
        setenv(PRECISION_VARIABLE, precision_names[setup->precision], 1);
}

static bool may_use_a_card(const struct setup *setup)
{
    return setup->is_gpu || strcmp(setup->device, "auto") == 0;
}

/* A ledger tells the memory on a card. It would slow a tiny evaluation, which no card has. */
static const ledger *open_front(struct beagle_library *front, const struct setup *setup)
{
    char path[PATH_MAX], *ledger_path = NULL;
    append_text(&ledger_path, "%s/hmsx-ledger.XXXXXX", system_temporary_folder());
    const ledger *counts = may_use_a_card(setup) ? ledger_create(ledger_path, false) : NULL;
    if (counts)
        setenv(LEDGER_VARIABLE, ledger_path, 1);
    find_front_file(FRONT_FILE, path); /* Opening it explains an absence. */
    const bool is_open = beagle_library_open(front, path);
    if (counts)
        unlink(ledger_path);
    if (!is_open)
        fail(EXIT_CANNOT_RUN, "%s", front->problem);
    free(ledger_path);
    return counts;
}

/* For "auto", the devices that it chose. */
static void name_devices(const ledger *counts, char description[NAME_SIZE])
{
    for (int k = 0; counts && k < ledger_kind_count(counts); k++) {
        const char *device = counts->kinds[k].kind.device;
        const size_t used = strlen(description);
        if (!strstr(description, device))
            snprintf(description + used, NAME_SIZE - used, "%s%.32s", used ? " and " : "", device);
    }
}

static void judge(struct result *result, const struct pass *pass)
{
    const struct agreement *agreement = &pass->agreement;
    result->replay.underflows = agreement->underflows;
    result->works[WORK_PARTIAL].error = agreement->error;
    if (*pass->failure) {
        result->outcome = OUTCOME_FAILED;
        memcpy(result->message, pass->failure, MESSAGE_SIZE);
    } else if (*agreement->difference && !agreement->underflows) {
        result->outcome = OUTCOME_WRONG;
        memcpy(result->message, agreement->difference, MESSAGE_SIZE);
    }
}

static void time_passes(struct attempt *attempt, const struct player *player)
{
    const struct recording *recording = &attempt->recording;
    struct result *result = &attempt->result;
    struct measurement *measured = &result->works[WORK_PARTIAL];
    const struct pass blank = {
        .agreement = {.on_beagle = result->setup.on_beagle, .in_single = recording->has_single}};
    const double wanted = attempt->seconds;
    const double deadline = clock_seconds() + (wanted > 0 ? wanted : USUAL_REPEAT_SECONDS);
    const uint64_t bytes_before = system_usage().peak_bytes;

    struct pass first = blank;
    play(player, &first);
    measured->memory_bytes = system_usage().peak_bytes - bytes_before;
    judge(result, &first);
    attempt->recording_is_at_fault = first.recording_is_at_fault;
    double step_seconds = first.step_seconds;
    int passes = 1;
    for (; passes < MOST_PASSES && !*result->message && clock_seconds() < deadline; passes++) {
        struct pass again = blank;
        play(player, &again);
        judge(result, &again);
        step_seconds = fmin(step_seconds, again.step_seconds);
    }

    snprintf(result->details.kernel, NAME_SIZE, "%s", first.implementation);
    result->details.is_double = !(first.flags & BEAGLE_FLAG_PRECISION_SINGLE);
    result->setup.is_gpu |= first.flags & BEAGLE_FLAG_PROCESSOR_GPU && result->setup.is_as_asked;
    result->replay.checked_queries = first.replayed_queries;
    if (result->outcome == OUTCOME_FAILED)
        return;
    measured->timing.run_count = passes;
    measured->timing.median = first.step_count > 0
                                  ? step_seconds / (double)first.step_count
                                  : first.first_step_seconds / (double)first.first_step_count;
    result->replay.run_seconds =
        recording->client_seconds + recording->overlap * (first.first_step_seconds + step_seconds);
}

static void replay_in_child(void *data)
{
    struct attempt *attempt = data;
    attempt->recording.path = attempt->path;
    struct result *result = &attempt->result;
    const struct setup *setup = &result->setup;
    struct beagle_library front;
    const ledger *counts = NULL;
    struct player player = {.recording = &attempt->recording,
                            .library = setup->on_beagle ? &beagle : &front,
                            .seconds = attempt->seconds > 0 ? attempt->seconds : INFINITY,
                            .keeps_precision = !attempt->has_given_precision};
    steer_front(attempt, setup);
    if (!setup->on_beagle) {
        counts = open_front(&front, setup);
    } else {
        against_load(attempt->against);
        beagle.GetResourceList(); /* Its drivers' memory and time are no part of the likelihood. */
    }
    if (setup->on_beagle && !setup->is_as_asked) {
        player.setup = setup;
        if ((player.resource = against_resource(setup->device)) < 0)
            fail(EXIT_CANNOT_RUN, "it has no such device");
    }
    snprintf(result->details.version, NAME_SIZE, "%s",
             setup->on_beagle ? beagle.GetVersion() : hmsx_version());
    time_passes(attempt, &player);
    name_devices(counts, result->details.description);
    if (counts && counts->peak_memory_bytes > 0)
        result->works[WORK_PARTIAL].memory_bytes = counts->peak_memory_bytes;
}

static void add_last_words(char message[MESSAGE_SIZE], const isolation *outcome)
{
    const char *words = isolation_last_line(outcome);
    const size_t used = strlen(message);
    if (*words)
        snprintf(message + used, MESSAGE_SIZE - used, " (%s)", words);
}

struct result attempt_replay(const struct options *options, const struct recording *recording,
                             const struct setup *setup)
{
    enum { SECONDS_TO_START = 300 };
    struct attempt attempt = {.seconds = options->seconds,
                              .has_given_precision = precision_is_given(options),
                              .recording = *recording,
                              .result = {.setup = *setup, .rank = cluster_rank()}};
    snprintf(attempt.kernel, NAME_SIZE, "%s", options->kernel ? options->kernel : "");
    snprintf(attempt.against, PATH_MAX, "%s", options->against ? options->against : "");
    snprintf(attempt.path, PATH_MAX, "%s", recording->path);
    struct result *result = &attempt.result;
    memcpy(result->details.device, setup->device, NAME_SIZE);
    result->details.thread_count = setup->thread_limit;

    isolation outcome;
    const double patience =
        options->seconds > 0 ? SECONDS_TO_START + 4 * options->seconds : MOST_SECONDS;
    if (!isolate(replay_in_child, &attempt, sizeof attempt, patience, &outcome)) {
        result->outcome = OUTCOME_FAILED;
        snprintf(result->message, MESSAGE_SIZE, "it %s", outcome.ending);
    }
    if (result->outcome == OUTCOME_FAILED)
        add_last_words(result->message, &outcome);
    if (attempt.recording_is_at_fault)
        fail(EXIT_USAGE, "%s: it holds a call that no library could have accepted: %s",
             recording->path, result->message);
    return *result;
}
