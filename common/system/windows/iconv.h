/* The two conversions that the readers ask for: UTF-16 to UTF-8, and one letter to UTF-32BE. */
#ifndef HMSX_SYSTEM_ICONV_H
#define HMSX_SYSTEM_ICONV_H

#include <stddef.h>
#include <stdint.h>

/* The code page of the input. */
typedef intptr_t iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t from, char **input, size_t *input_left, char **output, size_t *room);

#define iconv_close(converter) ((void)(converter))

#endif
