#include "scratch.h"

#include "common/system/programs.h"
#include "tools/run/failure.h"

#include <errno.h>
#include <unistd.h>

static char *scratch;
static pid_t owner;

void remove_scratch(void)
{
    if (getpid() == owner)
        remove_tree(scratch);
}

const char *make_scratch(void)
{
    scratch = format_text("%s/hmsx-compare.XXXXXX", system_temporary_folder());
    if (!mkdtemp(scratch))
        fail(EXIT_OWN_FAULT,
             "cannot make a folder in %s: %s; set " TEMPORARY_VARIABLE " to another",
             system_temporary_folder(), strerror(errno));
    owner = getpid();
    atexit(remove_scratch);
    if (!sweep_up_after_exit(scratch))
        fail(EXIT_OWN_FAULT, "cannot open a pipe");
    return scratch;
}
