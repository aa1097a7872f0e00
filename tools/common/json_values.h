/* JSON for values that it has no form for. Each returns NULL if memory runs out. */
#ifndef HMSX_TOOLS_JSON_VALUES_H
#define HMSX_TOOLS_JSON_VALUES_H

#include <jansson.h>

/* Paths and drivers' words need not be UTF-8: any other byte becomes \xNN. NULL becomes null. */
json_t *text_to_json(const char *text);

/* NaN and infinity become null. */
json_t *number_to_json(double number);

#endif
