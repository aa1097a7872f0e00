/* hmsx-info: what this installation can compute on, and who is at fault for what it cannot. */
#include "report.h"

#include "common/system/isolate.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, DEFAULT_SECONDS = 120 };

typedef struct options {
    bool self_test, json;
    int seconds;
    const char *device; /* NULL for all. */
} options;

static _Noreturn __attribute__((format(printf, 2, 3))) void quit(int status, const char *format,
                                                                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("hmsx-info: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(status == EXIT_USAGE ? "; try hmsx-info --help\n" : "\n", stderr);
    va_end(arguments);
    exit(status);
}

static _Noreturn void finish(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    exit(status);
}

static void print_help(void)
{
    printf("Usage: hmsx-info [OPTION]...\n"
           "List the plugins and devices of hmsx, with the reason and the remedy for each that\n"
           "cannot be used, and check that Java can load the library for BEAST.\n"
           "\n"
           "  --self-test     also compute known answers on each device, in a child process\n"
           "  --device NAME   show and test only this device (cuda:0) or plugin (cuda)\n"
           "  --time-limit N  give each test N seconds, from 1 to %d (default %d)\n"
           "  --json          print JSON\n"
           "  --help          print this help\n"
           "  --version       print the version\n"
           "\n"
           "The exit status is 1 if no device can be used or the self-test fails, %d for a usage\n"
           "error, and otherwise 0. A machine with no GPU passes.\n",
           MOST_SECONDS, DEFAULT_SECONDS, EXIT_USAGE);
}

static int read_seconds(const char *text)
{
    char *end;
    long seconds = strtol(text, &end, 10);
    if (*end != '\0' || seconds < 1 || seconds > MOST_SECONDS)
        quit(EXIT_USAGE, "--time-limit is \"%s\"; it must be from 1 to %d", text, MOST_SECONDS);
    return (int)seconds;
}

static options read_options(int count, char **arguments)
{
    enum { SELF_TEST = 256, DEVICE, TIME_LIMIT, JSON, VERSION };
    static const struct option known[] = {{"self-test", no_argument, NULL, SELF_TEST},
                                          {"device", required_argument, NULL, DEVICE},
                                          {"time-limit", required_argument, NULL, TIME_LIMIT},
                                          {"json", no_argument, NULL, JSON},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, VERSION},
                                          {NULL, 0, NULL, 0}};
    options chosen = {.seconds = DEFAULT_SECONDS};
    for (int at = optind, option;
         (option = getopt_long(count, arguments, "+:h", known, NULL)) != -1; at = optind) {
        switch (option) {
        case SELF_TEST:
            chosen.self_test = true;
            break;
        case DEVICE:
            chosen.device = optarg;
            break;
        case TIME_LIMIT:
            chosen.seconds = read_seconds(optarg);
            break;
        case JSON:
            chosen.json = true;
            break;
        case 'h':
            print_help();
            finish(EXIT_SUCCESS);
        case VERSION:
            printf("hmsx-info %s\n", hmsx_version());
            finish(EXIT_SUCCESS);
        case ':':
            quit(EXIT_USAGE, "%s needs a value", arguments[at]);
        default:
            quit(EXIT_USAGE, "unknown option %s", arguments[at]);
        }
    }
    if (optind < count)
        quit(EXIT_USAGE, "unexpected argument \"%s\"", arguments[optind]);
    return chosen;
}

static void require(hmsx_status status)
{
    if (status != HMSX_OK)
        quit(EXIT_FAILURE, "%s", hmsx_last_error());
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        quit(EXIT_FAILURE, "out of memory");
    return memory;
}

static void list_plugins(report *found)
{
    require(hmsx_get_plugin_count(&found->plugin_count));
    found->plugins = allocate(found->plugin_count, sizeof *found->plugins);
    for (size_t i = 0; i < found->plugin_count; i++) {
        found->plugins[i].size = sizeof found->plugins[i];
        require(hmsx_get_plugin_info(i, &found->plugins[i]));
    }
}

static void list_devices(report *found, const char *only)
{
    size_t count;
    require(hmsx_get_device_count(&count));
    found->devices = allocate(count, sizeof *found->devices);
    found->problem = only ? "no device of that name can be used"
                          : "no device can be used, not even the CPU; install hmsx again";
    for (size_t i = 0; i < count; i++) {
        hmsx_device_info info = {.size = sizeof info};
        require(hmsx_get_device_info(i, &info));
        if (only && strcmp(only, info.name) != 0 && strcmp(only, info.plugin) != 0)
            continue;
        found->devices[found->device_count++].info = info;
        if (!info.problem && (only || !(info.features & HMSX_DEVICE_ON_REQUEST)))
            found->problem = NULL;
    }
}

static bool test_devices(report *found, int seconds)
{
    bool passed = true;
    for (size_t i = 0; i < found->device_count; i++) {
        device_report *device = &found->devices[i];
        for (hmsx_precision precision = 0; (int)precision < PRECISION_COUNT; precision++) {
            if (!device->info.problem && offers_precision(&device->info, precision))
                test_device(&device->info, precision, seconds, &device->tests[precision]);
            passed &= device->tests[precision].verdict != FAILED;
        }
    }
    return passed;
}

int main(int count, char **arguments)
{
    options chosen = read_options(count, arguments);
    static report found;
    found.has_self_test = chosen.self_test;
    list_plugins(&found);
    list_devices(&found, chosen.device);
    check_java(chosen.seconds, &found.java);
    found.is_sound = !found.problem;
    if (chosen.self_test)
        found.is_sound &= test_devices(&found, chosen.seconds) && found.java.verdict != FAILED;

    if (!chosen.json)
        print_text(&found);
    else if (!print_json(&found))
        quit(EXIT_FAILURE, "out of memory");
    finish(found.is_sound ? EXIT_SUCCESS : EXIT_FAILURE);
}
