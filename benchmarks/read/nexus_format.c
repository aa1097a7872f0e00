/* The DIMENSIONS and FORMAT commands of NEXUS. */
#include "nexus.h"

enum { NO_PART = 255 };

static bool set_count(const struct cursor *cursor, const struct word *key, const struct word *value,
                      int *count)
{
    if (*count != 0)
        return fail_at(cursor->source, key->line, "%s is given twice", key->text);
    *count = parse_count(value->text);
    if (*count < 1)
        return fail_at(cursor->source, key->line, "%s is '%.200s'; expected 1 to 2147483647",
                       key->text, value->text);
    return true;
}

static bool set_meaning(const struct cursor *cursor, const struct word *key,
                        const struct word *value, unsigned char meaning,
                        struct matrix_format *format)
{
    char c = value->text[0];
    if (c <= ' ' || c > '~' || value->text[1] != '\0')
        return fail_at(cursor->source, key->line, "%s is '%.200s'; expected one character",
                       key->text, value->text);
    unsigned char *slot = &format->meanings[(int)to_upper(c)];
    if (*slot != 0 && (*slot == MATCH_CELL) != (meaning == MATCH_CELL))
        return fail_at(cursor->source, key->line, "'%c' is MATCHCHAR, and has another meaning too",
                       c);
    *slot = meaning;
    return true;
}

/* Such as "0 1 2", "012" or "0~2". */
static bool set_symbols(const struct cursor *cursor, const struct word *value, char *symbols)
{
    size_t count = 0;
    memset(symbols, 0, MAX_SYMBOLS + 1);
    for (const char *at = value->text; *at != '\0'; at++) {
        if (is_blank(*at) || *at == '-' || *at == '?')
            continue;
        char first = to_upper(at[0]), last = first;
        if (at[1] == '~' && at[2] != '\0') {
            last = to_upper(at[2]);
            at += 2;
        }
        if (first <= ' ' || last > '~' || first > last)
            return fail_at(cursor->source, value->line, "SYMBOLS must be printable ASCII");
        for (char symbol = first; symbol <= last; symbol++) {
            if (strchr(symbols, symbol) != NULL || strchr(".-?", symbol) != NULL)
                return fail_at(cursor->source, value->line,
                               "'%c' in SYMBOLS has a meaning already (case is ignored)", symbol);
            if (count == MAX_SYMBOLS)
                return fail_at(cursor->source, value->line,
                               "there are more SYMBOLS than the limit of %d", MAX_SYMBOLS);
            symbols[count++] = symbol;
        }
    }
    return true;
}

/* Such as "R={AG} U=T". */
static bool set_equates(const struct cursor *place, const struct word *value,
                        struct matrix_format *format)
{
    struct cursor cursor = {place->source, value->text, value->line};
    for (skip_blanks(&cursor); *cursor.at != '\0'; skip_blanks(&cursor)) {
        unsigned char symbol;
        if (!part_take_cell(format->parts[0], &cursor, &symbol))
            return false;
        skip_blanks(&cursor);
        if (symbol >= FIRST_SET || !accept_char(&cursor, '='))
            return fail_here(&cursor, "expected EQUATE to read like \"R={AG} U=T\"");
        skip_blanks(&cursor);
        if (!part_take_cell(format->parts[0], &cursor, &format->meanings[symbol]))
            return false;
    }
    return true;
}

/* Finds or makes the part for one of the types of a mixed matrix. */
static bool mixed_part(struct cursor *cursor, const char *type_name, struct matrix_format *format,
                       struct parts *parts, int *index)
{
    struct part declared = {0};
    part_declare_type(&declared, type_name);
    if (declared.type == READ_UNKNOWN)
        return fail_here(cursor, "data of type '%.200s' cannot be read", type_name);

    for (*index = 0; *index < format->part_count; ++*index) {
        enum read_data_type type = format->parts[*index]->type;
        if (type == declared.type || type == READ_UNKNOWN)
            break;
    }
    if (*index == format->part_count) {
        format->parts[*index] = parts_add(parts, cursor->source, cursor->line);
        if (format->parts[*index] == NULL)
            return false;
        format->part_count++;
    }
    format->parts[*index]->type = declared.type;
    return true;
}

static bool take_site_range(struct cursor *cursor, struct matrix_format *format, int part)
{
    struct word first, last;
    if (!nexus_take_word(cursor, SPACES "[;,)-", "a site's number", &first))
        return false;
    last = first;
    if (accept_char(cursor, '-') && !nexus_take_word(cursor, SPACES "[;,)", "a last site", &last))
        return false;

    int from = parse_count(first.text);
    int to = same_word(last.text, ".") ? format->sites : parse_count(last.text);
    if (from < 1 || to < from || to > format->sites)
        return fail_here(cursor, "the sites %.20s-%.20s are not a range within NCHAR, %d",
                         first.text, last.text, format->sites);
    for (int site = from - 1; site < to; site++) {
        if (format->part_of_site[site] != NO_PART)
            return fail_here(cursor, "the mixed DATATYPE gives site %d two types", site + 1);
        format->part_of_site[site] = (unsigned char)part;
    }
    return true;
}

/* MrBayes's MIXED(Standard:1-166,DNA:167-3246), from its parenthesis on. */
static bool take_mixed_types(struct cursor *cursor, struct matrix_format *format,
                             struct parts *parts)
{
    if (format->sites == 0 || (size_t)format->sites > cursor->source->length)
        return fail_here(cursor, "a mixed DATATYPE needs an NCHAR before it that fits the file");
    format->part_of_site = malloc((size_t)format->sites);
    if (format->part_of_site == NULL)
        return fail_for_memory(cursor->source);
    memset(format->part_of_site, NO_PART, (size_t)format->sites);

    bool well_formed = accept_char(cursor, '(');
    while (well_formed) {
        struct word type;
        int part;
        if (!nexus_take_word(cursor, SPACES "[;:", "a data type", &type) ||
            !mixed_part(cursor, type.text, format, parts, &part))
            return false;
        well_formed = accept_char(cursor, ':');
        if (well_formed && !take_site_range(cursor, format, part))
            return false;
        if (!accept_char(cursor, ','))
            break;
    }
    if (!well_formed || !accept_char(cursor, ')'))
        return fail_here(cursor, "expected DATATYPE to read like MIXED(DNA:1-90,Standard:91-99)");

    const unsigned char *untyped = memchr(format->part_of_site, NO_PART, (size_t)format->sites);
    if (untyped != NULL)
        return fail_here(cursor, "the mixed DATATYPE gives site %td no type",
                         untyped - format->part_of_site + 1);
    return skip_filler(cursor);
}

static bool set_data_type(struct cursor *cursor, const struct word *value,
                          struct matrix_format *format, struct parts *parts)
{
    struct part *part = format->parts[0];
    if (part->type != READ_UNKNOWN || part->unsupported[0] != '\0')
        return fail_at(cursor->source, value->line, "DATATYPE is given twice");
    part->line = value->line;
    if (same_word(value->text, "MIXED"))
        return take_mixed_types(cursor, format, parts);
    part_declare_type(part, value->text);
    return true;
}

/* MrBayes and PAUP* take abbreviations. */
static bool key_is(const struct word *key, const char *name)
{
    return strlen(key->text) >= 3 && starts_with(name, key->text);
}

static bool apply_switch(const struct cursor *cursor, const struct word *key, bool on,
                         struct matrix_format *format)
{
    static const char *const harmless[] = {"NEWTAXA",      "RESPECTCASE", "NOTOKENS",    "ITEMS",
                                           "STATESFORMAT", "NOTRANSPOSE", "NOINTERLEAVE"};
    if (key_is(key, "INTERLEAVED")) {
        format->interleaved = on;
        return true;
    }
    if (key_is(key, "LABELS") || key_is(key, "NOLABELS")) {
        format->unlabelled = key_is(key, "LABELS") ? !on : on;
        return true;
    }
    if (key_is(key, "TRANSPOSE") || key_is(key, "TOKENS"))
        return !on ||
               fail_at(cursor->source, key->line, "a matrix with %s cannot be read", key->text);
    for (size_t i = 0; i < LENGTH_OF(harmless); i++) {
        if (key_is(key, harmless[i]))
            return true;
    }
    return fail_at(cursor->source, key->line,
                   "'%.200s' is no setting of DIMENSIONS or FORMAT (or a ';' is missing before it)",
                   key->text);
}

static bool apply_setting(struct cursor *cursor, const struct word *key, const struct word *value,
                          struct matrix_format *format, struct parts *parts)
{
    if (key_is(key, "NTAXA"))
        return set_count(cursor, key, value, &format->taxa);
    if (key_is(key, "NCHARS"))
        return set_count(cursor, key, value, &format->sites);
    if (key_is(key, "DATATYPE"))
        return set_data_type(cursor, value, format, parts);
    if (key_is(key, "GAP"))
        return set_meaning(cursor, key, value, '-', format);
    if (key_is(key, "MISSING"))
        return set_meaning(cursor, key, value, '?', format);
    if (key_is(key, "MATCHCHAR"))
        return set_meaning(cursor, key, value, MATCH_CELL, format);
    if (key_is(key, "SYMBOLS"))
        return set_symbols(cursor, value, format->parts[0]->symbols);
    if (key_is(key, "EQUATE"))
        return set_equates(cursor, value, format);
    bool off = same_word(value->text, "NO") || same_word(value->text, "FALSE");
    return apply_switch(cursor, key, !off, format);
}

bool nexus_take_settings(struct cursor *cursor, struct matrix_format *format, struct parts *parts)
{
    while (!at_command_end(cursor)) {
        struct word key, value = {.line = cursor->line};
        if (!nexus_take_word(cursor, SPACES "[;=", "a setting", &key))
            return false;
        const char *stops = key_is(&key, "DATATYPE") ? SPACES "[;(" : SPACES "[;";
        if (accept_char(cursor, '=') && !nexus_take_word(cursor, stops, "a value", &value))
            return false;
        if (!apply_setting(cursor, &key, &value, format, parts))
            return false;
    }
    return true;
}
