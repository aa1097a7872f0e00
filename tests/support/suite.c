/* The main() of every Check program. */
#include "suite.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/** Check has no skips, so they reach its log as marked failures. Returns the true failures. */
static int print_report(FILE *log)
{
    int failures = 0;
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, log) > 0) {
        bool failed = starts_with(line, "not ok ");
        if (failed && strstr(line, ": " SKIP_MARK) != NULL) {
            fputs(line + strlen("not "), stdout);
        } else {
            failures += failed;
            fputs(line, stdout);
        }
    }
    free(line);
    return failures;
}

int main(void)
{
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    setenv("HMSX_PLUGIN_PATH", BUILT_PLUGINS, 0);

    FILE *log = tmpfile();
    if (log == NULL) {
        perror("Bail out! No temporary file");
        return EXIT_FAILURE;
    }
    char log_path[32];
    snprintf(log_path, sizeof log_path, "/dev/fd/%d", fileno(log));

    SRunner *runner = srunner_create(test_suite());
    srunner_set_tap(runner, log_path);
    srunner_run_all(runner, CK_SILENT);

    rewind(log);
    int failures = print_report(log);
    if (failures > 0)
        srunner_print(runner, CK_NORMAL); /* This adds each failure's line and loop index. */
    srunner_free(runner);
    fclose(log);

    /* The TAP driver would count a failing status as one more failure. */
    bool under_driver = getenv("HMSX_BUILD_DIR") != NULL;
    return failures == 0 || under_driver ? EXIT_SUCCESS : EXIT_FAILURE;
}
