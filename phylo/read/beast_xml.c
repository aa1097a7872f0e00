/* The sequences of a BEAST 1 or BEAST 2 file. Those under one element form a part. */
#include "formats.h"

#include <expat.h>
#include <iconv.h>
#include <stdio.h>

/* An element that is open. */
struct element {
    struct part *part; /* Made at its first sequence. */
    char data_type[64];
    bool is_alignment;
};

struct beast {
    const struct source *source;
    XML_Parser parser;
    struct parts *parts;
    int lines_before; /* The parser starts at the first '<'. */
    bool failed;

    int depth; /* open[0] stands for the document. */
    struct element open[READ_MAX_NESTING + 1];

    int sequence_depth; /* 0 outside a sequence. */
    int first_line, last_line;
    struct buffer taxon, cells;
};

static int current_line(const struct beast *beast)
{
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9 /* It deprecates the older function. */
    return beast->lines_before + (int)XML_GetCurrentLineNumber64(beast->parser);
#else
    return beast->lines_before + (int)XML_GetCurrentLineNumber(beast->parser);
#endif
}

static void stop_unless(struct beast *beast, bool ok)
{
    if (!ok) {
        beast->failed = true;
        XML_StopParser(beast->parser, XML_FALSE);
    }
}

/* The attribute's value, or "". */
static const char *attribute(const char **attributes, const char *name)
{
    for (; attributes[0] != NULL; attributes += 2) {
        if (same_word(attributes[0], name))
            return attributes[1];
    }
    return "";
}

/* BEAST 2's "spec", without its package. */
static const char *class_name(const char **attributes)
{
    const char *spec = attribute(attributes, "spec");
    const char *dot = strrchr(spec, '.');
    return dot != NULL ? dot + 1 : spec;
}

static void set_data_type(struct element *element, const char *name)
{
    snprintf(element->data_type, sizeof element->data_type, "%s", name);
}

static bool set_text(struct beast *beast, struct buffer *buffer, const char *text)
{
    buffer->length = 0;
    return buffer_append(buffer, text, strlen(text)) || fail_for_memory(beast->source);
}

static void note_unapplied(struct beast *beast, const char **attributes)
{
    if (*attribute(attributes, "weights") != '\0')
        parts_note_unapplied(beast->parts, "weights");
    if (*attribute(attributes, "filter") != '\0')
        parts_note_unapplied(beast->parts, "filter");
    if (same_word(attribute(attributes, "ascertained"), "true"))
        parts_note_unapplied(beast->parts, "ascertainment");
    if (same_word(attribute(attributes, "strip"), "true"))
        parts_note_unapplied(beast->parts, "strip");
}

static bool open_element(struct beast *beast, const char *name, const char **attributes)
{
    if (beast->depth == READ_MAX_NESTING)
        return fail_at(beast->source, current_line(beast),
                       "elements nest deeper than the limit of %d", READ_MAX_NESTING);
    struct element *parent = &beast->open[beast->depth++], *element = parent + 1;
    *element =
        (struct element){.is_alignment = same_word(name, "alignment") || same_word(name, "data")};
    set_data_type(element, attribute(attributes, "dataType"));
    const char *reference = attribute(attributes, "idref"), *class = class_name(attributes);
    if (element->is_alignment)
        note_unapplied(beast, attributes);

    if (beast->sequence_depth > 0) {
        if (beast->depth == beast->sequence_depth + 1 && same_word(name, "taxon"))
            return set_text(beast, &beast->taxon,
                            *reference != '\0' ? reference : attribute(attributes, "id"));
    } else if (same_word(name, "dataType") || same_word(name, "userDataType")) {
        set_data_type(parent, *class != '\0' ? class : *reference != '\0' ? reference : name);
    } else if ((same_word(name, "sequence") || same_word(class, "Sequence")) &&
               *reference == '\0') {
        if (same_word(attribute(attributes, "uncertain"), "true"))
            set_data_type(parent, "uncertain");
        beast->sequence_depth = beast->depth;
        beast->first_line = beast->last_line = current_line(beast);
        return set_text(beast, &beast->taxon, attribute(attributes, "taxon")) &&
               set_text(beast, &beast->cells, attribute(attributes, "value"));
    }
    return true;
}

static bool close_sequence(struct beast *beast, struct element *parent)
{
    if (beast->depth == 0 || (beast->taxon.length == 0 && !parent->is_alignment))
        return true; /* It is in no alignment, as a simulator's ancestral sequence is not. */
    if (parent->part == NULL)
        parent->part = parts_add(beast->parts, beast->source, beast->first_line);
    struct part *part = parent->part;
    if (part == NULL || !part_add_row(part, beast->source, beast->taxon.bytes, beast->first_line))
        return false;

    struct cursor cursor = {beast->source, beast->cells.bytes, beast->first_line};
    for (; *cursor.at != '\0'; skip_spaces(&cursor)) {
        if (!part_take_line(part, part->names.count - 1, &cursor))
            return false;
    }
    return true;
}

static bool close_element(struct beast *beast)
{
    struct element *element = &beast->open[beast->depth];
    if (beast->depth-- == beast->sequence_depth) {
        beast->sequence_depth = 0;
        return close_sequence(beast, element - 1);
    }
    if (element->part == NULL)
        return true;
    if (element->data_type[0] != '\0')
        part_declare_type(element->part, element->data_type);
    return element->part->unsupported[0] != '\0' ||
           part_check_aligned(element->part, beast->source);
}

/* The cells keep the file's line breaks, also those inside comments and tags, for messages. */
static bool add_text(struct beast *beast, const char *text, int length)
{
    if (length == 1 && *text == '\n')
        return true;
    for (; beast->last_line < current_line(beast); beast->last_line++) {
        if (!buffer_append(&beast->cells, "\n", 1))
            return fail_for_memory(beast->source);
    }
    if (beast->cells.length + (size_t)length > READ_MAX_TEXT_BYTES)
        return fail_at(beast->source, beast->first_line, "its entities expand past %d MiB",
                       READ_MAX_TEXT_BYTES >> 20);
    return buffer_append(&beast->cells, text, (size_t)length) || fail_for_memory(beast->source);
}

/* Expat may call a handler or two after it has been stopped. */

static void on_start(void *data, const char *name, const char **attributes)
{
    struct beast *beast = data;
    if (!beast->failed)
        stop_unless(beast, open_element(beast, name, attributes));
}

static void on_end(void *data, const char *name)
{
    struct beast *beast = data;
    (void)name;
    if (!beast->failed)
        stop_unless(beast, close_element(beast));
}

static void on_text(void *data, const char *text, int length)
{
    struct beast *beast = data;
    if (!beast->failed && beast->sequence_depth > 0 && beast->depth == beast->sequence_depth)
        stop_unless(beast, add_text(beast, text, length));
}

/* Leaving such an entity out could drop sequences unnoticed. */
static void on_skipped_entity(void *data, const char *name, int is_parameter)
{
    struct beast *beast = data;
    if (!beast->failed && !is_parameter)
        stop_unless(beast, fail_at(beast->source, current_line(beast),
                                   "the entity '%.200s' is external, and those are not read; put "
                                   "its text in this file",
                                   name));
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base,
                              const char *system_id, const char *public_id)
{
    (void)context, (void)base, (void)public_id;
    on_skipped_entity(XML_GetUserData(parser), system_id, false);
    return XML_STATUS_ERROR;
}

/* Expat lacks single-byte encodings such as windows-1252. */
static int on_unknown_encoding(void *data, const char *name, XML_Encoding *encoding)
{
    (void)data;
    iconv_t converter = iconv_open("UTF-32BE", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int code = 0; code < 256; code++) {
        char byte = (char)code, *input = &byte;
        unsigned char digits[4];
        char *output = (char *)digits;
        size_t input_left = 1, room = sizeof digits;
        iconv(converter, &input, &input_left, &output, &room);
        encoding->map[code] = room == 0 ? digits[1] << 16 | digits[2] << 8 | digits[3] : -1;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static bool run_parser(struct beast *beast, const char *text)
{
    XML_Parser parser = beast->parser;
    XML_SetUserData(parser, beast);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetExternalEntityRefHandler(parser, on_external_entity);
    XML_SetUnknownEncodingHandler(parser, on_unknown_encoding, NULL);

    enum XML_Status status = XML_Parse(parser, text, (int)strlen(text), XML_TRUE);
    if (beast->failed)
        return false;
    if (status != XML_STATUS_OK)
        return fail_at(beast->source, current_line(beast), "the XML cannot be read: %s",
                       XML_ErrorString(XML_GetErrorCode(parser)));
    if (beast->parts->count == 0)
        return fail_at(beast->source, 0, "this XML file has no BEAST <sequence> elements");
    return true;
}

bool parse_beast_xml(struct cursor *cursor, struct parts *parts)
{
    const struct source *source = cursor->source;
    struct beast *beast = calloc(1, sizeof *beast);
    if (beast == NULL)
        return fail_for_memory(source);
    beast->source = source;
    beast->parts = parts;
    beast->lines_before = cursor->line - 1;

    /* After a byte order mark the text is UTF-8 by now, whatever its declaration says. */
    beast->parser = XML_ParserCreate(source->had_byte_order_mark ? "UTF-8" : NULL);
    bool ok = beast->parser != NULL ? run_parser(beast, cursor->at) : fail_for_memory(source);

    XML_ParserFree(beast->parser);
    free(beast->taxon.bytes);
    free(beast->cells.bytes);
    free(beast);
    return ok;
}
