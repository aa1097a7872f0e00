/* The DATA and CHARACTERS blocks of NEXUS. */
#include "formats.h"
#include "nexus.h"

struct matrix {
    const struct nexus *nexus;
    struct cursor *cursor;
    const struct matrix_format *format;
    const struct names *names; /* Every part of the format has the same rows. */
    size_t sites;
    int taxa; /* 0 if the file does not say. */
};

static size_t row_length(const struct matrix *matrix, int row)
{
    size_t length = 0;
    for (int i = 0; i < matrix->format->part_count; i++)
        length += matrix->format->parts[i]->rows[row].length;
    return length;
}

static bool take_cell(struct matrix *matrix, int row)
{
    const struct matrix_format *format = matrix->format;
    struct part *part = format->parts[0];
    if (format->part_of_site != NULL) {
        size_t site = row_length(matrix, row);
        if (site < matrix->sites)
            part = format->parts[format->part_of_site[site]];
    }

    unsigned char cell;
    if (!part_take_cell(part, matrix->cursor, &cell))
        return false;
    /* The sets that EQUATE names belong to the first part. */
    unsigned char meaning = cell < FIRST_SET ? format->meanings[cell] : 0;
    if (meaning != 0 && (meaning < FIRST_SET || part == format->parts[0]))
        cell = meaning;
    return part_add_cell(part, row, matrix->cursor, cell);
}

/* NEXUS lets rows share a line. Only enough text for a whole row is taken to be one. */
static bool another_row_follows(const struct matrix *matrix)
{
    size_t count = 0;
    for (const char *at = matrix->cursor->at; strchr("\n;", *at) == NULL; at++) {
        if (!is_blank(*at) && ++count > matrix->sites)
            return true;
    }
    return false;
}

static bool take_line(struct matrix *matrix, int row)
{
    struct cursor *cursor = matrix->cursor;
    for (;;) {
        bool apart = is_blank(*cursor->at) || *cursor->at == '[';
        for (skip_blanks(cursor); *cursor->at == '['; skip_blanks(cursor)) {
            if (!skip_comment(cursor))
                return false;
        }
        if (at_line_end(cursor) || at_command_end(cursor))
            return true;
        if (apart && !matrix->format->interleaved && row_length(matrix, row) == matrix->sites &&
            another_row_follows(matrix))
            return true;
        if (!take_cell(matrix, row))
            return false;
    }
}

static bool check_length(const struct matrix *matrix, int row)
{
    const struct name *name = matrix->names->list[row];
    if (row_length(matrix, row) == matrix->sites)
        return true;
    return fail_at(matrix->cursor->source, name->line,
                   "sequence '%.200s' has %zu sites, but NCHAR says %zu", name->text,
                   row_length(matrix, row), matrix->sites);
}

static bool take_whole_row(struct matrix *matrix, int row)
{
    struct cursor *cursor = matrix->cursor;
    const struct name *name = matrix->names->list[row];
    while (row_length(matrix, row) < matrix->sites && !at_command_end(cursor)) {
        size_t before = row_length(matrix, row);
        int line = cursor->line;
        if (!take_line(matrix, row) || !skip_filler(cursor))
            return false;
        if (before > 0 && row_length(matrix, row) > matrix->sites)
            return fail_at(cursor->source, name->line,
                           "sequence '%.200s' has %zu sites, or %zu with line %d, but NCHAR says "
                           "%zu (and FORMAT does not say INTERLEAVE)",
                           name->text, before, row_length(matrix, row), line, matrix->sites);
    }
    return check_length(matrix, row);
}

/* Finds or adds the row that the matrix's `turn`-th stretch of cells belongs to. */
static bool take_label(struct matrix *matrix, int turn, int *row)
{
    const struct nexus *nexus = matrix->nexus;
    const struct source *source = matrix->cursor->source;
    struct word label = {.line = matrix->cursor->line};
    const char *name;

    if (matrix->format->unlabelled) {
        if (nexus->taxa.count == 0)
            return fail_at(source, label.line, "a matrix without labels needs TAXLABELS");
        name = nexus->taxa.list[turn % nexus->taxa.count]->text;
    } else {
        if (!take_word(matrix->cursor, SPACES "[;", &label))
            return false;
        name = nexus_taxon_name(nexus, label.text);
    }

    *row = names_find(matrix->names, name);
    if (*row != NO_NAME && matrix->format->interleaved &&
        (matrix->names->count >= matrix->taxa || (*row == 0 && turn > 1)))
        return true;
    if (*row == NO_NAME && matrix->taxa > 0 && matrix->names->count == matrix->taxa)
        return fail_at(source, label.line,
                       "'%.200s' would be one taxon more than the %d declared (or the matrix lacks "
                       "its ';')",
                       name, matrix->taxa);

    *row = matrix->names->count;
    for (int i = 0; i < matrix->format->part_count; i++) {
        if (!part_add_row(matrix->format->parts[i], source, name, label.line))
            return false;
    }
    return true;
}

/* SYMBOLS arrive in the first part, but describe the standard data. */
static void place_symbols(const struct matrix_format *format)
{
    struct part *first = format->parts[0];
    if (first->type == READ_UNKNOWN && strspn(first->symbols, "ACGTUN") < strlen(first->symbols))
        first->type = READ_STANDARD;
    for (int i = 1; i < format->part_count; i++)
        memcpy(format->parts[i]->symbols, first->symbols, sizeof first->symbols);
}

static bool take_matrix(const struct nexus *nexus, const struct matrix_format *format)
{
    struct cursor *cursor = nexus->cursor;
    struct matrix matrix = {.nexus = nexus,
                            .cursor = cursor,
                            .format = format,
                            .names = &format->parts[0]->names,
                            .sites = (size_t)format->sites,
                            .taxa = format->taxa};
    if (format->parts[0]->unsupported[0] != '\0')
        return true;
    if (format->sites == 0)
        return fail_at(cursor->source, nexus->command.line, "MATRIX needs DIMENSIONS NCHAR first");
    if (matrix.taxa == 0 && nexus->taxa_lists == 1)
        matrix.taxa = nexus->taxa.count;
    place_symbols(format);

    for (int turn = 0; !at_command_end(cursor); turn++) {
        int row;
        if (!take_label(&matrix, turn, &row))
            return false;
        bool ok = format->interleaved ? take_line(&matrix, row) && skip_filler(cursor)
                                      : skip_filler(cursor) && take_whole_row(&matrix, row);
        if (!ok)
            return false;
    }

    for (int row = 0; row < matrix.names->count; row++) {
        if (!check_length(&matrix, row))
            return false;
    }
    if (matrix.names->count == 0)
        return fail_here(cursor, "the matrix is empty");
    if (matrix.names->count < matrix.taxa)
        return fail_here(cursor, "the matrix ends after %d taxa, but %d are declared",
                         matrix.names->count, matrix.taxa);
    if (*cursor->at == '\0' && matrix.taxa == 0)
        return fail_here(cursor, "the file ends inside the matrix");
    return true;
}

/* Without its ';' a command would swallow the FORMAT after it, and change what the cells mean. */
static bool skip_other_command(struct cursor *cursor, int first_line)
{
    struct cursor skipped = *cursor;
    if (!nexus_skip_command(cursor))
        return false;
    while (skipped.at < cursor->at) {
        if (starts_with(skipped.at, "FORMAT ") && skipped.line > first_line)
            return fail_here(&skipped, "expected ';' before FORMAT");
        if (is_quote(*skipped.at))
            break;
        skipped.at += strcspn(skipped.at, "\n[;'\"");
        if (!skip_filler(&skipped))
            return false;
    }
    return true;
}

/* Takes a block's commands as far as its matrix. */
static bool take_block(struct nexus *nexus, struct matrix_format *format, struct parts *parts)
{
    struct cursor *cursor = nexus->cursor;
    int first_line = nexus->block.line;
    format->parts[0] = parts_add(parts, cursor->source, first_line);
    format->part_count = 1;
    if (format->parts[0] == NULL)
        return false;

    while (nexus_next_command(nexus)) {
        if (nexus_command_is(nexus, "MATRIX"))
            return take_matrix(nexus, format);
        if (nexus_command_is(nexus, "") || nexus_command_is(nexus, "BEGIN") ||
            nexus->block.text[0] == '\0')
            return fail_at(cursor->source, first_line, "this block has no MATRIX");

        bool settings = nexus_command_is(nexus, "DIMENSIONS") || nexus_command_is(nexus, "FORMAT");
        if (!(settings ? nexus_take_settings(cursor, format, parts)
                       : skip_other_command(cursor, nexus->command.line)))
            return false;
    }
    return false;
}

bool parse_nexus_data(struct cursor *cursor, struct parts *parts)
{
    struct nexus nexus = {.cursor = cursor};
    bool ok;
    while ((ok = nexus_next_command(&nexus)) && !nexus_command_is(&nexus, "")) {
        if (nexus_command_is(&nexus, "BEGIN") &&
            (same_word(nexus.block.text, "DATA") || same_word(nexus.block.text, "CHARACTERS"))) {
            struct matrix_format format = {0};
            ok = take_block(&nexus, &format, parts);
            free(format.part_of_site);
        }
        ok = ok && nexus_skip_command(cursor);
        if (!ok)
            break;
    }
    names_free(&nexus.taxa);
    if (ok && parts->count == 0)
        return fail_at(cursor->source, 0, "this NEXUS file has no DATA or CHARACTERS block");
    return ok;
}
