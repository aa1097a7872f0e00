#include "spec.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const double default_invariant_share = 0.2, default_gamma_shape = 0.5;
enum { DEFAULT_GAMMA_CATEGORIES = 4 };

/* One piece between plus signs: NAME or NAME{VALUES}. */
struct term {
    char name[32];
    struct spec_values values;
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Each reader moves `rest` past what it takes. */
static bool read_values(const char **rest, struct term *term, struct phylo_error *error)
{
    const char *text = *rest;
    do {
        char *end;
        double value = strtod(++text, &end);
        if (end == text || !isfinite(value) || value < 0)
            return refuse_spec(error, "%s needs numbers of 0 or more, not '%s'", term->name, text);
        if (term->values.count == MAX_SPEC_VALUES)
            return refuse_spec(error, "%s has more than %d values", term->name, MAX_SPEC_VALUES);
        term->values.at[term->values.count++] = value;
        text = skip_blanks(end);
    } while (*text == ',' || *text == '/');
    if (*text != '}')
        return refuse_spec(error, "the values of %s need a comma or a closing brace, not '%s'",
                           term->name, text);
    *rest = text + 1;
    return true;
}

/* What is left is empty, or starts with a plus sign. */
static bool read_term(const char **rest, struct term *term, struct phylo_error *error)
{
    *term = (struct term){0};
    const char *text = skip_blanks(*rest);
    for (size_t length = 0; isalnum((unsigned char)*text) && length + 1 < sizeof term->name;)
        term->name[length++] = *text++;
    text = skip_blanks(text);
    if (*text == '{' && !read_values(&text, term, error))
        return false;
    text = skip_blanks(text);
    if (*text != '\0' && *text != '+')
        return refuse_spec(
            error,
            "unexpected '%s' after %s; put the model in quotes, or the shell takes its braces",
            text, term->name);
    *rest = text;
    return true;
}

__attribute__((format(printf, 2, 3))) static void add_text(struct spec *spec, const char *format,
                                                           ...)
{
    size_t used = strlen(spec->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec->text + used, sizeof spec->text - used, format, arguments);
    va_end(arguments);
}

static void describe(struct spec *spec, const char *name, const struct spec_values *values)
{
    add_text(spec, "%s%s", spec->text[0] != '\0' ? "+" : "", name);
    for (int i = 0; i < values->count; i++)
        add_text(spec, "%s%.12g%s", i == 0 ? "{" : ",", values->at[i],
                 i == values->count - 1 ? "}" : "");
}

static bool read_family(const char **rest, struct spec *spec, struct phylo_error *error)
{
    struct term term;
    if (!read_term(rest, &term, error))
        return false;
    const struct model_family *family = &spec->family;
    spec->rates = term.values;
    if (term.values.count == 0) {
        spec->rates = family_default_rates(family);
        spec->has_defaults = family->rate_count > 0;
    } else if (family->rate_count == 5 && term.values.count == 6 && term.values.at[5] > 0) {
        /* Other programs print all six rates. */
        for (int i = 0; i < 5; i++)
            spec->rates.at[i] /= term.values.at[5];
        spec->rates.count = 5;
    }
    if (spec->rates.count != family->rate_count)
        return refuse_spec(error, "%s takes %d value%s, not %d", family->name, family->rate_count,
                           family->rate_count == 1 ? "" : "s", term.values.count);
    spec->has_table = family->table != NULL;
    if (spec->has_table)
        memcpy(spec->table, family->table, sizeof spec->table);
    describe(spec, family->name, &spec->rates);
    return true;
}

/* A path may have plus signs of its own, so the longest one that exists is taken. */
static bool read_matrix_file(const char **rest, struct spec *spec, struct phylo_error *error)
{
    char *path = spec->text;
    for (const char *end = strchr(*rest, '\0'); end > *rest; end--) {
        if (*end != '\0' && *end != '+')
            continue;
        snprintf(path, sizeof spec->text, "%.*s", (int)(end - *rest), *rest);
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        *rest = end;
        spec->has_table = true;
        spec->family = (struct model_family){
            .name = "a PAML matrix", .type = DATA_PROTEIN, .frequencies = FREQUENCIES_OF_TABLE};
        return read_paml_table(path, spec->table, error);
    }
    return refuse_spec(error, "'%s' is neither a PAML matrix file nor one of %s", path,
                       family_names().text);
}

static bool read_first_term(const char **rest, struct spec *spec, struct phylo_error *error)
{
    const char *start = skip_blanks(*rest);
    size_t length = strcspn(start, "{+ \t");
    const struct model_family *family = family_find(start, length);
    const char *next = skip_blanks(start + length);
    if (family == NULL || (*next != '\0' && *next != '{' && *next != '+'))
        return read_matrix_file(rest, spec, error);
    spec->family = *family;
    return read_family(rest, spec, error);
}

static bool set_frequencies(struct spec *spec, struct term *term, struct phylo_error *error)
{
    const char *suffix = term->name + 1;
    if (term->values.count > 0 && (*suffix == '\0' || strcasecmp(suffix, "U") == 0)) {
        spec->frequency_kind = FREQUENCIES_GIVEN;
        spec->frequencies = term->values;
    } else if (term->values.count > 0) {
        return refuse_spec(error, "+%s takes no values; write +F{...}", term->name);
    } else if (*suffix == '\0' || strcasecmp(suffix, "O") == 0) {
        spec->frequency_kind = FREQUENCIES_COUNTED;
        spec->has_defaults |= *suffix != '\0';
        term->name[1] = '\0';
    } else if (strcasecmp(suffix, "Q") == 0) {
        spec->frequency_kind = FREQUENCIES_EQUAL;
    } else if (strcasecmp(suffix, "1X4") == 0 || strcasecmp(suffix, "3X4") == 0) {
        if (spec->family.type != DATA_CODON)
            return refuse_spec(error, "+%s is for codon models, not %s", term->name,
                               spec->family.name);
        spec->frequency_kind = *suffix == '1' ? FREQUENCIES_1X4 : FREQUENCIES_3X4;
    } else {
        return refuse_spec(error, "+%s is not one of +F, +F{...}, +FQ, +FO, +F1X4 and +F3X4",
                           term->name);
    }
    if (spec->family.by_target_base && spec->frequency_kind != FREQUENCIES_1X4 &&
        spec->frequency_kind != FREQUENCIES_3X4)
        return refuse_spec(error, "%s needs +F1X4 or +F3X4", spec->family.name);
    return true;
}

/* Leaves the term with one value. */
static bool settle_value(struct spec *spec, struct term *term, double fallback, double least,
                         double most, struct phylo_error *error)
{
    if (term->values.count == 0) {
        term->values = (struct spec_values){1, {fallback}};
        spec->has_defaults = true;
    }
    if (term->values.count > 1 || term->values.at[0] < least || term->values.at[0] > most)
        return refuse_spec(error, "+%s takes one value, from %g to %g", term->name, least, most);
    return true;
}

static bool set_gamma(struct spec *spec, struct term *term, struct phylo_error *error)
{
    char *end = term->name + 1;
    long count = *end == '\0' ? DEFAULT_GAMMA_CATEGORIES : strtol(end, &end, 10);
    if (*end != '\0' || count < 1 || count > MAX_GAMMA_CATEGORIES)
        return refuse_spec(error, "+%s needs from 1 to %d categories, as in +G4", term->name,
                           MAX_GAMMA_CATEGORIES);
    if (!settle_value(spec, term, default_gamma_shape, 0.01, 1000, error))
        return false;
    spec->category_count = (int)count;
    spec->gamma_shape = term->values.at[0];
    return true;
}

static bool set_invariant_share(struct spec *spec, struct term *term, struct phylo_error *error)
{
    if (!settle_value(spec, term, default_invariant_share, 0, 0.999, error))
        return false;
    spec->invariant_share = term->values.at[0];
    return true;
}

static bool apply_term(struct spec *spec, char kind, struct term *term, struct phylo_error *error)
{
    if (kind == 'F')
        return set_frequencies(spec, term, error);
    if (kind == 'G')
        return set_gamma(spec, term, error);
    if (kind == 'I' && term->name[1] == '\0')
        return set_invariant_share(spec, term, error);
    return refuse_spec(error, "'+%s' is not one of +F, +I and +G", term->name);
}

bool spec_parse(const char *text, struct spec *spec, struct phylo_error *error)
{
    *spec = (struct spec){.category_count = 1, .gamma_shape = 1};
    if (!read_first_term(&text, spec, error))
        return false;
    spec->frequency_kind = spec->family.frequencies;

    char seen[4] = "";
    while (*text++ == '+') {
        struct term term;
        if (!read_term(&text, &term, error))
            return false;
        char kind = (char)toupper((unsigned char)term.name[0]);
        if (kind != '\0' && strchr(seen, kind) != NULL)
            return refuse_spec(error, "+%c is given twice", kind);
        if (!apply_term(spec, kind, &term, error))
            return false;
        seen[strlen(seen)] = kind;
        describe(spec, term.name, &term.values);
    }
    return true;
}
