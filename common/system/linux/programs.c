#include "common/system/programs.h"

#include "common/system/posix/variants.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

bool system_program_path(char path[PATH_MAX])
{
    return realpath("/proc/self/exe", path) != NULL;
}

/* In memory where the kernel has that, since a node may have no folder to write in. */
int system_nameless_file(void)
{
#ifdef SYS_memfd_create
    enum { CLOSE_ON_EXEC = 1 };
    const int in_memory = (int)syscall(SYS_memfd_create, "hmsx", CLOSE_ON_EXEC);
    if (in_memory >= 0)
        return in_memory;
#endif
    return nameless_file_on_disk();
}

void end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
