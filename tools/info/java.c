/* Whether the JNI library loads in the java on the PATH. */
#include "report.h"

#include "common/isolate.h"
#include "tools/common/installation.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct java_run {
    char folder[PATH_MAX], library[PATH_MAX + 64];
    int error; /* If java could not be started. */
} java_run;

static bool find_library(java_run *run)
{
    if (!find_private_folder(run->folder))
        return false;
    snprintf(run->library, sizeof run->library, "%s/beagle/libhmsbeagle-jni.so", run->folder);
    return access(run->library, F_OK) == 0;
}

static void become_java(void *data)
{
    java_run *run = data;
    execlp("java", "java", "-cp", run->folder, "JniCheck", run->library, (char *)NULL);
    run->error = errno;
}

void check_java(int seconds, finding *result)
{
    java_run run = {0};
    isolation outcome;
    if (!HAS_JNI)
        conclude(result, NOT_TRIED,
                 "this hmsx was built without Java; for BEAST, install a JDK and build it again");
    else if (!find_library(&run))
        conclude(result, FAILED,
                 "this program's installation has no hmsx/beagle/libhmsbeagle-jni.so; run the "
                 "installed hmsx-info, or install hmsx again");
    else if (isolate(become_java, &run, sizeof run, seconds, &outcome))
        conclude(result, run.error == ENOENT ? NOT_TRIED : FAILED,
                 "cannot start java from the PATH (%s); for BEAST, install default-jre",
                 strerror(run.error));
    else if (outcome.exit_status == 0)
        conclude(result, PASSED, "%s loads %s", isolation_last_line(&outcome), run.library);
    else
        conclude(result, FAILED,
                 "java %s while loading %s, and last printed \"%s\"; put a working Java 8 or later "
                 "for this processor first on the PATH, or install hmsx again",
                 outcome.ending, run.library, isolation_last_line(&outcome));
}
