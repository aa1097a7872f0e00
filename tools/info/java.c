/* Whether the JNI library loads in the java on the PATH. */
#include "report.h"

#include "common/system/child.h"
#include "common/system/isolate.h"
#include "common/system/programs.h"
#include "tools/common/installation.h"

typedef struct java_run {
    char program[PATH_MAX], folder[PATH_MAX], library[PATH_MAX];
} java_run;

static void become_java(void *data)
{
    java_run *run = data;
    become((char *[]){run->program, "-cp", run->folder, "JniCheck", run->library, NULL});
}

static void try_java(java_run *run, int seconds, finding *result)
{
    isolation outcome;
    isolate(become_java, run, sizeof *run, seconds, &outcome);
    if (outcome.exit_status == 0)
        conclude(result, PASSED, "%s loads %s", isolation_last_line(&outcome), run->library);
    else
        conclude(result, FAILED,
                 "java %s while loading %s, and last printed \"%s\"; put a working Java 8 or later "
                 "for this processor first on the PATH, or install hmsx again",
                 outcome.ending, run->library, isolation_last_line(&outcome));
}

void check_java(int seconds, finding *result)
{
    java_run run = {0};
    if (!HAS_JNI)
        conclude(result, NOT_TRIED,
                 "this hmsx was built without Java; for BEAST, install a JDK and build it again");
    else if (!find_private_folder(run.folder) || !find_front_file(JNI_FRONT_FILE, run.library))
        conclude(result, FAILED,
                 "this program's installation has no hmsx/" PRIVATE_TO_FRONT_FOLDER
                 "/" JNI_FRONT_FILE "; run the installed hmsx-info, or install hmsx again");
    else if (!find_command("java", run.program))
        conclude(result, NOT_TRIED,
                 "cannot start java from the PATH (there is none); BEAST needs Java");
    else
        try_java(&run, seconds, result);
}
