#include "compare.h"

#include "common/system/programs.h"
#include "libhmsx/beagle/variables.h"
#include "rehearsal.h"
#include "scratch.h"
#include "tools/common/installation.h"
#include "tools/run/environment.h"
#include "tools/run/failure.h"
#include "tools/run/watching.h"

#include <dlfcn.h>
#include <unistd.h>

enum { MOST_BENCH_ARGUMENTS = 16 };

/* To stop one rank of a job would end them all. So the first runs the command as if alone. */
static void leave_launcher(void)
{
    static const char *const prefixes[] = {"OMPI_", "PMIX_", "PMI_", "SLURM_STEP", "SLURM_PROCID"};
    if (launcher_rank() > 0)
        exit(EXIT_SUCCESS);
    if (!launcher_rank_text())
        return;
    fputs("hmsx-run: this tries one rank. Put your launcher before the command that it prints.\n",
          stderr);
    for (size_t p = 0; p < sizeof prefixes / sizeof *prefixes; p++) {
        for (char **entry = environ; *entry;) {
            const size_t length = strcspn(*entry, "=");
            if (strncmp(*entry, prefixes[p], strlen(prefixes[p])) != 0 || !(*entry)[length]) {
                entry++;
                continue;
            }
            char *name = format_text("%.*s", (int)length, *entry);
            unsetenv(name);
            free(name);
            entry = environ;
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is for search_folders().
static bool is_beagle(char path[PATH_MAX])
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    const bool is_hmsx = dlsym(library, "hmsx_version");
    dlclose(library);
    return !is_hmsx;
}

/* The last folder is where BEAGLE installs itself, and where BEAST's launchers look. */
static const char *find_beagle(void)
{
    static char path[PATH_MAX] = FRONT_FILE;
    const bool is_found =
        is_beagle(path) ||
        search_folders(variable(LIBRARY_PATH_VARIABLE), FRONT_FILE, is_beagle, path) ||
        search_folders("/usr/local/lib", FRONT_FILE, is_beagle, path);
    return is_found ? path : NULL;
}

static char *quote(const char *word)
{
    char *quoted = quoted_for_shell(word);
    if (!quoted)
        fail(EXIT_OWN_FAULT, "out of memory");
    return quoted;
}

static void tell_command(const struct options *options)
{
    char *own_name = quote(options->own_name);
    set_variable(OWN_NAME_VARIABLE, "%s", own_name);
    free(own_name);
    set_variable(COMMAND_VARIABLE, "%s", options->command[0][0] == '-' ? "--" : "");
    for (char **word = options->command; *word; word++) {
        const char *before = variable(COMMAND_VARIABLE);
        char *quoted = quote(*word);
        set_variable(COMMAND_VARIABLE, "%s%s%s", before ? before : "", before ? " " : "", quoted);
        free(quoted);
    }
}

/* The ranks of a command such as mpirun share this machine. */
static void share_processors(int process_count)
{
    processor_set allowed;
    system_get_processors(OF_THIS_THREAD, &allowed);
    if (process_count > 1) {
        const int share = count_processors(&allowed) / process_count;
        set_variable("OMP_NUM_THREADS", "%d", share > 1 ? share : 1);
    }
}

struct bench_setting {
    const struct options *options;
    int process_count;
};

static void set_bench_variables(const void *context)
{
    const struct bench_setting *setting = context;
    tell_command(setting->options);
    share_processors(setting->process_count);
}

static struct child start_bench(const char *bench, const struct options *options,
                                const struct rehearsal *rehearsal)
{
    const char *arguments[MOST_BENCH_ARGUMENTS] = {bench, "--alone"}, **next = arguments + 2;
    const char *const choices[][2] = {
        {"--replay", rehearsal->recording},
        {"--seconds", format_text("%g", options->compare_seconds / 3)},
        {"--against", find_beagle()},
        {"--device", options->device},
        {"--threads", options->threads},
        {"--precision", options->precision},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (choices[i][1]) {
            *next++ = choices[i][0];
            *next++ = choices[i][1];
        }
    }
    const struct bench_setting setting = {options, rehearsal->process_count};
    return start_child(
        &(struct launch){(char **)arguments, set_bench_variables, .context = &setting});
}

_Noreturn void compare(const struct options *options)
{
    char bench[PATH_MAX];
    if (!find_sister_program("hmsx-bench" PROGRAM_SUFFIX, bench))
        fail(EXIT_OWN_FAULT, "--compare needs hmsx-bench, and this hmsx was installed without it");
    leave_launcher();
    catch_signals();
    const char *scratch = make_scratch();

    const struct rehearsal rehearsal = rehearse(options, scratch);
    struct child timer = {0};
    if (rehearsal.recording && !caught_signal()) {
        timer = start_bench(bench, options, &rehearsal);
        wait_for_child(&timer);
    }
    remove_scratch();
    if (caught_signal())
        end_by_signal(caught_signal());
    if (rehearsal.found_mismatch)
        exit(EXIT_MISMATCH);
    if (!rehearsal.recording)
        exit(EXIT_NOTHING_TO_COMPARE);
    end_like(timer.status);
}
