/* The clients that hmsx knows by the names of their programs, to explain or avoid their faults. */
#ifndef HMSX_BEAGLE_CLIENTS_H
#define HMSX_BEAGLE_CLIENTS_H

#include "common/system/system.h"

static inline bool is_program_named(const char *name, const char *plain)
{
    const char *rest = starts_like(name, plain) ? name + strlen(plain) : NULL;
    return rest && (!*rest || strcmp(rest, PROGRAM_SUFFIX) == 0);
}

static inline bool is_mrbayes(const char *name)
{
    return is_program_named(name, "mb") || starts_like(name, "mb-");
}

static inline bool is_beast(const char *name)
{
    return starts_like(name, "beast");
}

static inline bool may_be_beast(const char *name)
{
    return is_beast(name) || is_program_named(name, "java");
}

#endif
