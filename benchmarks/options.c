#include "options.h"

#include "failure.h"
#include "report.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TAXA = 1000000,
    MAX_SITES = 100000000,
    MAX_CHARACTERS = 1000000000,
    MAX_STATES = 1024,
    MAX_THREADS = 4096
};

static const struct options defaults = {
    .taxon_count = 64, .site_count = 10000, .state_count = 4, .seed = 1};

/* Past any character, so that no short option is mistaken for one. */
enum { TAXA = 256, SITES, STATES, SEED, DEVICE, PRECISION, THREADS, HELP, VERSION };

static const struct option known_options[] = {{"taxa", required_argument, NULL, TAXA},
                                              {"sites", required_argument, NULL, SITES},
                                              {"states", required_argument, NULL, STATES},
                                              {"seed", required_argument, NULL, SEED},
                                              {"device", required_argument, NULL, DEVICE},
                                              {"precision", required_argument, NULL, PRECISION},
                                              {"threads", required_argument, NULL, THREADS},
                                              {"help", no_argument, NULL, HELP},
                                              {"version", no_argument, NULL, VERSION},
                                              {NULL, 0, NULL, 0}};

static void print_help(void)
{
    printf("Usage: hmsx-bench [OPTION]...\n"
           "Simulate an alignment under GTR+G4 on a random tree, and time its likelihood.\n"
           "\n"
           "Data:\n"
           "  --taxa N       sequences, from 2 to %d (default %d)\n"
           "  --sites N      columns, from 1 to %d (default %d);\n"
           "                   taxa times sites may be at most %d\n"
           "  --states N     from 2 to %d: 4 for DNA, 20 for protein, 61 for codons (default %d)\n"
           "  --seed N       chooses the model, tree and alignment (default %" PRIu64 ")\n"
           "\n"
           "Computing:\n"
           "  --device NAME  a device that hmsx-info lists, a plugin, or auto (default cpu)\n"
           "  --precision P  double or single (default double)\n"
           "  --threads N    use at most N, from 1 to %d (default: the process's share)\n"
           "\n"
           "  --help         print this help\n"
           "  --version      print the version\n"
           "\n"
           "The exit status is 0 on success, %d if the work cannot be run, %d for a usage error.\n",
           MAX_TAXA, defaults.taxon_count, MAX_SITES, defaults.site_count, MAX_CHARACTERS,
           MAX_STATES, defaults.state_count, defaults.seed, MAX_THREADS, EXIT_CANNOT_RUN,
           EXIT_USAGE);
}

static uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    /* strtoull() alone would take a sign. */
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 || number < least ||
        number > most)
        fail(EXIT_USAGE, "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
             option, least, most, text);
    return number;
}

static hmsx_precision parse_precision(const char *text)
{
    if (strcmp(text, "double") == 0)
        return HMSX_DOUBLE;
    if (strcmp(text, "single") == 0)
        return HMSX_SINGLE;
    fail(EXIT_USAGE, "--precision needs 'double' or 'single', not '%s'", text);
}

static _Noreturn void refuse_option(const char *argument)
{
    if (optopt >= TAXA)
        fail(EXIT_USAGE, "%s takes no value", optopt == HELP ? "--help" : "--version");
    if (optopt != 0)
        fail(EXIT_USAGE, "unknown option '-%c'", optopt);
    fail(EXIT_USAGE, "unknown option '%s'", argument);
}

static void apply_option(struct options *options, int code, const char *argument)
{
    switch (code) {
    case TAXA:
        options->taxon_count = (int)parse_number("--taxa", optarg, 2, MAX_TAXA);
        break;
    case SITES:
        options->site_count = (int)parse_number("--sites", optarg, 1, MAX_SITES);
        break;
    case STATES:
        options->state_count = (int)parse_number("--states", optarg, 2, MAX_STATES);
        break;
    case SEED:
        options->seed = parse_number("--seed", optarg, 0, UINT64_MAX);
        break;
    case DEVICE:
        if (*optarg == '\0')
            fail(EXIT_USAGE, "--device needs a name, such as 'cpu'");
        options->setup.device = optarg;
        break;
    case PRECISION:
        options->setup.precision = parse_precision(optarg);
        break;
    case THREADS:
        options->setup.thread_limit = (int)parse_number("--threads", optarg, 1, MAX_THREADS);
        break;
    case 'h':
    case HELP:
        print_help();
        finish_output();
        exit(EXIT_SUCCESS);
    case VERSION:
        printf("hmsx-bench %s\n", hmsx_version());
        finish_output();
        exit(EXIT_SUCCESS);
    case ':':
        fail(EXIT_USAGE, "%s needs a value", argument);
    default:
        refuse_option(argument);
    }
}

struct options parse_options(int argc, char **argv)
{
    struct options options = defaults;
    int code;
    while ((code = getopt_long(argc, argv, ":h", known_options, NULL)) != -1)
        apply_option(&options, code, argv[optind - 1]);

    if (optind < argc)
        fail(EXIT_USAGE, "unexpected argument '%s'", argv[optind]);
    int64_t character_count = (int64_t)options.taxon_count * options.site_count;
    if (character_count > MAX_CHARACTERS)
        fail(EXIT_USAGE, "--taxa times --sites is %" PRId64 ", and may be at most %d",
             character_count, MAX_CHARACTERS);
    return options;
}
