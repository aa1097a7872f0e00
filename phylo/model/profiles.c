#include "profiles.h"

#include "phylo/memory.h"
#include "phylo/read/read.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Spreadsheets add all but the blanks, and no-break spaces come with text copied from the web. */
#define SEPARATORS " \t\v\f\n,;\"\xc2\xa0"

struct reading {
    const char *path;
    int line; /* Where the row or the command in hand starts. */
    int state_count;
    struct profiles *found;
    struct phylo_error *error;
};

#define refuse_here(reading, format, ...)                                                          \
    phylo_refuse((reading)->error, "%s:%d: " format, (reading)->path, (reading)->line, __VA_ARGS__)

static bool starts_number(const char *word)
{
    return isdigit((unsigned char)word[strspn(word, "+-.")]);
}

static bool parse_number(const struct reading *reading, const char *word, double *value)
{
    char *end;
    *value = strtod(word, &end);
    if (*end != '\0' || end == word || !isfinite(*value) || *value < 0)
        return refuse_here(reading, "'%.40s' is not a number of 0 or more", word);
    return true;
}

/* Takes the frequencies from `text`, after a weight if that may come first. */
static bool add_profile(struct reading *reading, const char *name, char *text, bool may_have_weight)
{
    if (reading->found->count == MAX_PROFILES)
        return refuse_here(reading, "there are more profiles than the limit of %d", MAX_PROFILES);
    const int states = reading->state_count;
    double numbers[MAX_PROFILE_STATES + 1] = {0}, value;
    int count = 0;
    char *rest;
    for (char *word = strtok_r(text, SEPARATORS, &rest); word != NULL;
         word = strtok_r(NULL, SEPARATORS, &rest), count++) {
        if (!parse_number(reading, word, count <= states ? &numbers[count] : &value))
            return false;
    }
    const bool has_weight = may_have_weight && count == states + 1;
    if (count != states && !has_weight)
        return refuse_here(reading, "a profile has %d numbers, and the data have %d states", count,
                           states);

    struct profile *added = &reading->found->items[reading->found->count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->weight = has_weight ? numbers[0] : NAN;
    double sum = 0;
    for (int state = 0; state < states; state++)
        sum += added->frequencies[state] = numbers[has_weight + state];
    if (fabs(sum - 1) > 0.011)
        return refuse_here(reading, "a profile's frequencies sum to %g, not 1", sum);
    return true;
}

/* ---- A table ---- */

/* A header that names the states must have them in the order that the models use. */
static bool check_header(const struct reading *reading, char *line)
{
    static const char amino_acids[] = "ARNDCQEGHILKMFPSTWYV";
    char letters[MAX_PROFILE_STATES + 1] = "", *rest;
    size_t count = 0;
    for (char *word = strtok_r(line, SEPARATORS, &rest); word != NULL && count < MAX_PROFILE_STATES;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        if (isalpha((unsigned char)word[0]) && word[1] == '\0')
            letters[count++] = (char)toupper((unsigned char)word[0]);
    }
    const char *order = reading->state_count == 4 ? "ACGT" : amino_acids;
    if (count >= strlen(order) && strcmp(letters + count - strlen(order), order) != 0)
        return refuse_here(reading, "the states must be in the order %s", order);
    return true;
}

static bool has_number(const char *line)
{
    for (line += strspn(line, SEPARATORS); *line != '\0'; line += strspn(line, SEPARATORS)) {
        if (starts_number(line))
            return true;
        line += strcspn(line, SEPARATORS);
    }
    return false;
}

static bool read_row(struct reading *reading, char *line)
{
    line += strspn(line, SEPARATORS);
    if (*line == '\0' || *line == '#')
        return true;
    if (reading->found->count == 0 && !has_number(line))
        return check_header(reading, line);
    if (!starts_number(line))
        line += strcspn(line, SEPARATORS); /* Its name. */
    if (!add_profile(reading, "", line, true))
        return false;
    const struct profiles *found = reading->found;
    if (isnan(found->items[found->count - 1].weight) != isnan(found->items[0].weight))
        return refuse_here(reading, "%s", "either every profile has a weight, or none has");
    return true;
}

static bool read_table(struct reading *reading, char *text)
{
    for (reading->line = 1; text != NULL; reading->line++)
        if (!read_row(reading, strsep(&text, "\n")))
            return false;
    return true;
}

/* ---- IQ-TREE's block of models ---- */

static void blank_comments(char *text)
{
    for (int depth = 0; *text != '\0'; text++) {
        depth += *text == '[';
        const bool is_inside = depth > 0;
        depth -= is_inside && *text == ']';
        if (is_inside && *text != '\n')
            *text = ' ';
    }
}

static int count_lines(const char *text, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

/* A member is NAME, NAME:RATE or NAME:RATE:WEIGHT. It moves to its place among the first. */
static bool take_member(const struct reading *reading, char *member, int place)
{
    const struct profiles *found = reading->found;
    const char *name = strsep(&member, ":"), *rate_text = strsep(&member, ":");
    int index = place;
    while (index < found->count && strcasecmp(found->items[index].name, name) != 0)
        index++;
    if (index == found->count)
        return refuse_here(reading, "FMIX names '%.40s' twice, or before any such frequency", name);

    struct profile taken = found->items[index];
    double rate = 1;
    if ((rate_text != NULL && !parse_number(reading, rate_text, &rate)) ||
        (member != NULL && !parse_number(reading, member, &taken.weight)))
        return false;
    if (rate != 1)
        return refuse_here(reading, "'%.40s' has the rate %g; only 1 is supported", name, rate);
    found->items[index] = found->items[place];
    found->items[place] = taken;
    return true;
}

/* Returns how many members it has, or 0 after an error. */
static int take_mixture(const struct reading *reading, char *members)
{
    int count = 0;
    char *rest;
    members[strcspn(members, "}")] = '\0';
    for (char *member = strtok_r(members, SEPARATORS, &rest); member != NULL;
         member = strtok_r(NULL, SEPARATORS, &rest))
        if (!take_member(reading, member, count++))
            return 0;
    if (count == 0)
        (void)refuse_here(reading, "%s", "FMIX is empty");
    return count;
}

static bool read_command(struct reading *reading, char *command, int *member_count)
{
    static const char keyword[] = "frequency", mixture[] = "FMIX{";
    char *members = strstr(command, mixture);
    if (members != NULL && *member_count > 0)
        return refuse_here(reading, "%s",
                           "this is a second FMIX; keep only the one that is wanted");
    if (members != NULL)
        return (*member_count = take_mixture(reading, members + strlen(mixture))) > 0;
    if (strncasecmp(command, keyword, strlen(keyword)) != 0)
        return true;

    char *numbers = command + strlen(keyword), *rest;
    const char *name = strtok_r(strsep(&numbers, "="), SEPARATORS, &rest);
    if (name == NULL || numbers == NULL)
        return refuse_here(reading, "%s", "expected 'frequency NAME = NUMBERS;'");
    return add_profile(reading, name, numbers, false);
}

static bool read_block(struct reading *reading, char *text)
{
    blank_comments(text);
    int member_count = 0;
    for (int line = 1; text != NULL;) {
        char *command = strsep(&text, ";");
        const size_t spaces = strspn(command, SEPARATORS);
        reading->line = line + count_lines(command, spaces);
        line += count_lines(command, strlen(command));
        if (!read_command(reading, command + spaces, &member_count))
            return false;
    }
    if (member_count > 0)
        reading->found->count = member_count;
    return true;
}

/* ---- Either ---- */

static bool settle_weights(const struct reading *reading)
{
    const struct profiles *found = reading->found;
    if (found->count == 0)
        return phylo_refuse(reading->error, "%s: has no profiles", reading->path);
    double sum = 0;
    for (struct profile *each = found->items; each < found->items + found->count; each++)
        sum += each->weight = isnan(each->weight) ? 1 : each->weight;
    if (!(sum > 0 && isfinite(sum)))
        return phylo_refuse(reading->error, "%s: the profiles' weights sum to %g", reading->path,
                            sum);
    for (struct profile *each = found->items; each < found->items + found->count; each++)
        each->weight /= sum;
    return true;
}

bool read_profiles(const char *path, int state_count, struct profiles *profiles,
                   struct phylo_error *error)
{
    *profiles = (struct profiles){0};
    if (state_count > MAX_PROFILE_STATES)
        return phylo_refuse(error, "%s: profiles may have at most %d states, and the data have %d",
                            path, MAX_PROFILE_STATES, state_count);
    char *text;
    if (!read_text(path, &text, error))
        return false;

    struct reading reading = {path, 0, state_count, profiles, error};
    const bool is_nexus = strncasecmp(text + strspn(text, SEPARATORS), "#nexus", 6) == 0;
    const bool is_sound = ALLOCATE(profiles->items, MAX_PROFILES, error) &&
                          (is_nexus ? read_block(&reading, text) : read_table(&reading, text)) &&
                          settle_weights(&reading);
    free(text);
    if (!is_sound) {
        free(profiles->items);
        *profiles = (struct profiles){0};
    }
    return is_sound;
}
