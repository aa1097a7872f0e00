#include "json_values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes of the character that starts the text, or 0 if they are not UTF-8. */
static size_t character_length(const char *text)
{
    for (size_t length = 1; length <= strnlen(text, 4); length++) {
        json_t *probe = json_stringn(text, length);
        json_decref(probe);
        if (probe != NULL)
            return length;
    }
    return 0;
}

static json_t *escaped_text(const char *text)
{
    enum { ESCAPE_LENGTH = sizeof "\\xNN" - 1 };
    char *valid = malloc(ESCAPE_LENGTH * strlen(text) + 1);
    if (valid == NULL)
        return NULL;
    size_t used = 0;
    while (*text != '\0') {
        size_t length = character_length(text);
        if (length == 0) {
            used += snprintf(valid + used, ESCAPE_LENGTH + 1, "\\x%02x", (unsigned char)*text++);
        } else {
            memcpy(valid + used, text, length);
            used += length;
            text += length;
        }
    }
    json_t *value = json_stringn(valid, used);
    free(valid);
    return value;
}

json_t *text_to_json(const char *text)
{
    if (text == NULL)
        return json_null();
    json_t *value = json_string(text);
    return value != NULL ? value : escaped_text(text);
}

json_t *number_to_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}
