#include "environment.h"

#include "common/clock.h"
#include "common/system/programs.h"
#include "devices.h"
#include "failure.h"
#include "libhmsx/beagle/clients.h"
#include "libhmsx/beagle/variables.h"
#include "tools/common/installation.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static char front[PATH_MAX], front_folder[PATH_MAX];

static void find_front(void)
{
    if (!find_front_file(FRONT_FILE, front))
        fail(EXIT_OWN_FAULT, "%s is missing; link to the installed hmsx-run, do not copy it",
             front);
    memcpy(front_folder, front, (size_t)(base_name(front) - 1 - front));
    if (strpbrk(front_folder + drive_length(front_folder), ":;"))
        fail(EXIT_OWN_FAULT, "a search path cannot hold %s; move hmsx to a folder without : or ;",
             front_folder);
}

static void check_command(const struct options *options)
{
    const char *name = options->command[0];
    char path[PATH_MAX];
    if (find_command(name, path))
        return;
    if (base_name(name) == name)
        fail(EXIT_NOT_FOUND, "%s: command not found%s", name,
             options->summarises ? "; a file for the summary is given as --summary=FILE" : "");
    if (access(name, F_OK) != 0)
        fail(EXIT_NOT_FOUND, "%s: no such file", name);
    fail(EXIT_CANNOT_EXECUTE, "%s: not an executable file", name);
}

void check_request(const struct options *options)
{
    find_front();
    check_command(options);
    if (options->device)
        check_devices(front, options->device);
}

static void put_first(const char *name, const char *addition, const char *separator)
{
    const char *former = variable(name);
    set_variable(name, "%s%s%s", addition, former ? separator : "", former ? former : "");
}

/*
 * Launchers set java.library.path, and need what they put there. Java searches the boot path first,
 * and this option adds to it. Java splits options at spaces, except within quotes.
 */
static void reach_java(void)
{
    char *escaped = replace_text(front_folder, "\"", "\"'\"'\"");
    const char *quote = strpbrk(front_folder, " \t\n\v\f\r\"'") ? "\"" : "";
    char *option = format_text("-Dsun.boot.library.path=%s%s%s", quote, escaped, quote);
    put_first("_JAVA_OPTIONS", option, " ");
    free(option);
    free(escaped);

    /*
     * From Java 24 on, loading a native library draws a warning. Java 8 does not read this
     * variable, and the first option lets those in between pass over the second.
     */
    put_first("JDK_JAVA_OPTIONS", "-XX:+IgnoreUnrecognizedVMOptions --illegal-native-access=allow",
              " ");
}

static void pass_on(const char *name, const char *value)
{
    if (value)
        set_variable(name, "%s", value);
}

void prepare_environment(const struct options *options)
{
    char jni_library[PATH_MAX];
    put_first(LIBRARY_PATH_VARIABLE, front_folder, LIST_SEPARATOR);
    if (find_front_file(JNI_FRONT_FILE, jni_library))
        reach_java();
    else if (!is_mrbayes(base_name(options->command[0])))
        fputs("hmsx-run: this hmsx was built without Java, so BEAST would not use it\n", stderr);

    pass_on(DEVICE_VARIABLE, options->device);
    pass_on(THREADS_VARIABLE, options->threads);
    pass_on(PRECISION_VARIABLE, options->precision);
    pass_on(VERIFY_VARIABLE, options->verifies ? "1" : NULL);
    pass_on(RECORD_LIMIT_VARIABLE, options->record_limit);
    if (!options->only_asks)
        set_variable(START_VARIABLE, "%" PRId64, calendar_microseconds());
}
