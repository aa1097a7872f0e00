#include "options.h"

#include "failure.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define REFUSE(format, ...) fail(EXIT_USAGE, format "\nTry 'hmsx-bench --help'.", __VA_ARGS__)

enum { MAX_TAXA = 1000000, MAX_SITES = 100000000, MAX_STATES = 1024, MAX_THREADS = 4096 };

const char *const work_names[] = {"full", "partial", "gradient"};

static const struct options defaults = {
    .taxon_count = 64, .site_count = 10000, .branch_length = 0.05, .seed = 1, .slow_factor = 1.3};

/* Past any character, so that no short option is mistaken for one. */
enum {
    ALIGNMENT = 256,
    TREE,
    MODEL,
    PROFILES,
    TYPE,
    REPLAY,
    TAXA,
    SITES,
    STATES,
    BRANCH_LENGTH,
    RANDOM_TIPS,
    SEED,
    DEVICE,
    PRECISION,
    THREADS,
    KERNEL,
    WORK,
    WANDER,
    SECONDS,
    CHECK,
    AGAINST,
    JSON,
    SPLIT,
    SLOW,
    ALONE,
    HELP,
    VERSION
};

static const struct option known_options[] = {
    {"alignment", required_argument, NULL, ALIGNMENT},
    {"tree", required_argument, NULL, TREE},
    {"model", required_argument, NULL, MODEL},
    {"profiles", required_argument, NULL, PROFILES},
    {"type", required_argument, NULL, TYPE},
    {"replay", required_argument, NULL, REPLAY},
    {"taxa", required_argument, NULL, TAXA},
    {"sites", required_argument, NULL, SITES},
    {"states", required_argument, NULL, STATES},
    {"branch-length", required_argument, NULL, BRANCH_LENGTH},
    {"random-tips", no_argument, NULL, RANDOM_TIPS},
    {"seed", required_argument, NULL, SEED},
    {"device", required_argument, NULL, DEVICE},
    {"precision", required_argument, NULL, PRECISION},
    {"threads", required_argument, NULL, THREADS},
    {"kernel", required_argument, NULL, KERNEL},
    {"work", required_argument, NULL, WORK},
    {"wander", no_argument, NULL, WANDER},
    {"seconds", required_argument, NULL, SECONDS},
    {"check", required_argument, NULL, CHECK},
    {"against", required_argument, NULL, AGAINST},
    {"json", no_argument, NULL, JSON},
    {"split", no_argument, NULL, SPLIT},
    {"slow", required_argument, NULL, SLOW},
    {"alone", no_argument, NULL, ALONE},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {NULL, 0, NULL, 0}};

static const char help[] =
    "Usage: hmsx-bench [OPTION]...\n"
    "Find the fastest device, precision and thread count for your data, and check that\n"
    "each gives the right numbers. It times the likelihood alone; to predict a whole\n"
    "analysis, use hmsx-run --compare.\n"
    "\n"
    "Data:\n"
    "  --alignment FILE   FASTA, PHYLIP, NEXUS or BEAST XML (default: simulate one)\n"
    "  --tree FILE        Newick or NEXUS (default: build a quick one)\n"
    "  --model SPEC       as in IQ-TREE, such as 'HKY{4}+F+I{0.1}+G4{0.5}', LG+G4, GY or\n"
    "                     a PAML matrix file (default: a usual one for the data)\n"
    "  --profiles FILE    make the model a mixture of these frequencies, as in C60\n"
    "  --type TYPE        DNA, AA, MORPH, CODON, or CODONn for genetic code n\n"
    "                     (default: from the model and the file)\n"
    "  --replay FILE      in place of these, the calls that hmsx-run --record wrote\n"
    "\n"
    "Simulation:\n"
    "  --taxa N           sequences (default 64)\n"
    "  --sites N          columns (default 10000)\n"
    "  --states N         4 for DNA, 20 for protein, 61 for codons (default 4)\n"
    "  --branch-length X  the mean; longer branches give fewer repeats (default 0.05)\n"
    "  --random-tips      unrelated sequences, which have almost no repeats\n"
    "  --seed N           for all that is random (default 1)\n"
    "\n"
    "What to time (a LIST has commas):\n"
    "  --device LIST      devices such as cuda:0, plugins such as cpu, auto, or all\n"
    "                     (default: the CPU and every GPU)\n"
    "  --precision LIST   double, single (default: both)\n"
    "  --threads LIST     thread limits (default: from 1 to the process's share)\n"
    "  --kernel NAME      such as sse2 (default: each device's best)\n"
    "  --work LIST        full, partial, gradient (default: all three)\n"
    "  --wander           give each partial update a new topology, and never go back\n"
    "  --seconds X        for each timing (default: up to 0.25, or a whole recording)\n"
    "  --check N          patterns to check against the reference, or all\n"
    "                     (default: as many as take a moment)\n"
    "  --against LIBRARY  run the same work on this libhmsbeagle.so too\n"
    "\n"
    "Under mpirun or srun, each rank is timed and the ranks are compared:\n"
    "  --slow X           mark ranks that take X times the median (default 1.3)\n"
    "  --split            spread the patterns over the ranks instead\n"
    "  --alone            ignore the launcher\n"
    "\n"
    "  --json             print the report as JSON\n"
    "  --help             print this help\n"
    "  --version          print the version\n"
    "\n"
    "The exit status is 0 on success, 1 if the work cannot be run, 2 for a fault in the\n"
    "command or its files, and 3 for a wrong result.\n";

static const char *option_name(int code)
{
    return known_options[code - ALIGNMENT].name;
}

static uint64_t parse_number(int code, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    /* strtoull() alone would take a sign. */
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 || number < least ||
        number > most)
        REFUSE("--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
               option_name(code), least, most, text);
    return number;
}

static double parse_real(int code, const char *text, double least, double most)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0' || !(number >= least && number <= most))
        REFUSE("--%s needs a number from %g to %g, not '%s'", option_name(code), least, most, text);
    return number;
}

static const char *parse_name(int code, const char *text)
{
    if (*text == '\0')
        REFUSE("--%s needs a name", option_name(code));
    return text;
}

static int parse_choice(int code, const char *text, const char *const *names, int count)
{
    char *choices = NULL;
    for (int i = 0; i < count; i++)
        if (strcasecmp(text, names[i]) == 0)
            return i;
    for (int i = 0; i < count; i++)
        append_text(&choices, "%s'%s'", i == 0 ? "" : i < count - 1 ? ", " : " or ", names[i]);
    REFUSE("--%s needs %s, not '%s'", option_name(code), choices, text);
}

static void parse_type(struct options *options, const char *text)
{
    static const char *const names[] = {"DNA", "AA", "protein", "MORPH", "BIN", "CODON"};
    static const enum data_type types[] = {DATA_DNA,      DATA_PROTEIN,  DATA_PROTEIN,
                                           DATA_STANDARD, DATA_STANDARD, DATA_CODON};
    if (strncasecmp(text, "CODON", 5) != 0 || text[5] == '\0') {
        options->type = types[parse_choice(TYPE, text, names, COUNT_OF(names))];
        return;
    }
    char *end;
    long number = strtol(text + 5, &end, 10);
    if (*end != '\0' || number != (int)number || !genetic_code_find((int)number, &options->code))
        REFUSE("--type knows the genetic codes 1 to 6 and 11, not '%s'", text + 5);
    options->type = DATA_CODON;
}

static void add_to_list(struct options *options, int code, const char *item)
{
    if ((code == DEVICE && options->device_count == MAX_CHOICES) ||
        (code == THREADS && options->thread_choice_count == MAX_CHOICES))
        REFUSE("--%s takes at most %d values", option_name(code), MAX_CHOICES);
    if (code == DEVICE)
        options->devices[options->device_count++] = parse_name(code, item);
    else if (code == THREADS)
        options->thread_choices[options->thread_choice_count++] =
            (int)parse_number(code, item, 1, MAX_THREADS);
    else if (code == PRECISION)
        options->precisions[parse_choice(code, item, precision_names, PRECISION_COUNT)] = true;
    else
        options->works[parse_choice(code, item, work_names, WORK_KINDS)] = true;
}

static _Noreturn void refuse_option(const char *argument)
{
    if (optopt >= ALIGNMENT)
        REFUSE("--%s takes no value", option_name(optopt));
    if (optopt != 0)
        REFUSE("unknown option '-%c'", optopt);
    REFUSE("unknown option '%s'", argument);
}

static void apply_option(struct options *options, int code, const char *argument)
{
    switch (code) {
    case ALIGNMENT:
        options->alignment_path = parse_name(code, optarg);
        break;
    case TREE:
        options->tree_path = parse_name(code, optarg);
        break;
    case PROFILES:
        options->profiles_path = parse_name(code, optarg);
        break;
    case MODEL:
        if (options->model != NULL)
            REFUSE("--%s is given twice; put the model in quotes, or the shell takes its braces",
                   option_name(code));
        options->model = parse_name(code, optarg);
        break;
    case TYPE:
        parse_type(options, optarg);
        break;
    case REPLAY:
        options->replay_path = parse_name(code, optarg);
        break;
    case TAXA:
        options->taxon_count = (int)parse_number(code, optarg, 2, MAX_TAXA);
        break;
    case SITES:
        options->site_count = (int)parse_number(code, optarg, 1, MAX_SITES);
        break;
    case STATES:
        options->state_count = (int)parse_number(code, optarg, 2, MAX_STATES);
        break;
    case BRANCH_LENGTH:
        options->branch_length = parse_real(code, optarg, 1e-6, 10);
        break;
    case RANDOM_TIPS:
        options->random_tips = true;
        break;
    case WANDER:
        options->wander = true;
        break;
    case SEED:
        options->seed = parse_number(code, optarg, 0, UINT64_MAX);
        break;
    case DEVICE:
    case PRECISION:
    case THREADS:
    case WORK:
        for (char *rest = optarg; rest != NULL;)
            add_to_list(options, code, strsep(&rest, ","));
        break;
    case KERNEL:
        options->kernel = parse_name(code, optarg);
        break;
    case SECONDS:
        options->seconds = parse_real(code, optarg, 0.001, 3600);
        break;
    case CHECK:
        options->checked_patterns =
            strcmp(optarg, "all") == 0 ? INT_MAX : (int)parse_number(code, optarg, 1, INT_MAX);
        break;
    case AGAINST:
        options->against = parse_name(code, optarg);
        break;
    case JSON:
        options->json = true;
        break;
    case SPLIT:
        options->split = true;
        break;
    case SLOW:
        options->slow_factor = parse_real(code, optarg, 1, 1000);
        break;
    case ALONE:
        options->alone = true;
        break;
    case 'h':
    case HELP:
        fputs(help, stdout);
        finish_output();
        exit(EXIT_SUCCESS);
    case VERSION:
        printf("hmsx-bench %s\n", hmsx_version());
        finish_output();
        exit(EXIT_SUCCESS);
    case ':':
        REFUSE("%s needs a value", argument);
    default:
        refuse_option(argument);
    }
}

/* An option that would be ignored is refused, so that nobody believes it had an effect. */
static void refuse_conflicts(const bool *given)
{
    static const int conflicts[][2] = {
        {PROFILES, AGAINST}, {ALIGNMENT, TAXA},          {ALIGNMENT, SITES},
        {ALIGNMENT, STATES}, {ALIGNMENT, BRANCH_LENGTH}, {ALIGNMENT, RANDOM_TIPS},
        {TREE, TAXA},        {SPLIT, AGAINST},           {SPLIT, ALONE}};
    for (size_t i = 0; i < COUNT_OF(conflicts); i++)
        if (given[conflicts[i][0]] && given[conflicts[i][1]])
            REFUSE("--%s cannot be combined with --%s", option_name(conflicts[i][0]),
                   option_name(conflicts[i][1]));

    static const int not_for_replays[] = {ALIGNMENT, TREE,   MODEL,         TYPE,        TAXA,
                                          SITES,     STATES, BRANCH_LENGTH, RANDOM_TIPS, SEED,
                                          WORK,      WANDER, CHECK,         SPLIT,       PROFILES};
    for (size_t i = 0; i < COUNT_OF(not_for_replays); i++)
        if (given[REPLAY] && given[not_for_replays[i]])
            REFUSE("--replay cannot be combined with --%s", option_name(not_for_replays[i]));
}

struct options parse_options(int argc, char **argv)
{
    struct options options = defaults;
    genetic_code_find(1, &options.code);
    bool given[VERSION + 1] = {false};
    int code;
    while ((code = getopt_long(argc, argv, ":h", known_options, NULL)) != -1) {
        apply_option(&options, code, argv[optind - 1]);
        given[code] = true;
    }

    if (optind < argc)
        REFUSE("unexpected argument '%s'%s", argv[optind],
               given[MODEL] ? "; put the model in quotes, or the shell takes its braces" : "");
    refuse_conflicts(given);
    for (int work = 0; work < WORK_KINDS; work++)
        options.works[work] |= !given[WORK];
    return options;
}
