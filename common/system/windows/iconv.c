#include "iconv.h"

#include "common/system/system.h"
#include "windows_api.h"

enum { UTF_16 = 1200, BEFORE_ISO_8859 = 28590 };

iconv_t iconv_open(const char *to, const char *from)
{
    (void)to;
    if (strcmp(from, "UTF-16") == 0)
        return UTF_16;
    static const struct {
        const char *start;
        int base;
    } families[] = {{"windows-", 0}, {"cp", 0}, {"ISO-8859-", BEFORE_ISO_8859}};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        if (!starts_like(from, families[i].start))
            continue;
        const long page = families[i].base + strtol(from + strlen(families[i].start), NULL, 10);
        return IsValidCodePage((UINT)page) ? page : -1;
    }
    return -1;
}

/* The input starts with its byte order mark, and is put into this processor's order. */
static int from_utf16(char *input, size_t bytes, char *output, size_t room)
{
    if (input[0] == '\xFE')
        _swab(input, input, (int)bytes);
    return bytes % 2 ? 0
                     : WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)input,
                                           (int)(bytes / 2), output, (int)room, NULL, NULL);
}

static int from_one_byte(UINT page, const char *input, char *output)
{
    wchar_t letter;
    if (!MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, input, 1, &letter, 1))
        return 0;
    const char digits[] = {0, 0, (char)(letter >> 8), (char)letter};
    memcpy(output, digits, sizeof digits);
    return sizeof digits;
}

size_t iconv(iconv_t from, char **input, size_t *input_left, char **output, size_t *room)
{
    const int written = from == UTF_16 ? from_utf16(*input, *input_left, *output, *room)
                                       : from_one_byte((UINT)from, *input, *output);
    if (written == 0)
        return (size_t)-1;
    *input += *input_left;
    *input_left = 0;
    *output += written;
    *room -= (size_t)written;
    return 0;
}
