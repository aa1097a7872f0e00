#include "devices.h"

#include "common/system/isolate.h"
#include "failure.h"

#include <hmsx/hmsx.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_SECONDS = 120, MOST_LIST_BYTES = 1024 };

struct attempt {
    char front[PATH_MAX], list[MOST_LIST_BYTES];
    char problem[2048];
};

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

/* The library is found through the front, so that a copy of hmsx-run can still say what is amiss.
 */
static void try_devices(void *data)
{
    struct attempt *attempt = data;
    void *library = dlopen(attempt->front, RTLD_NOW);
    if (!library) {
        snprintf(attempt->problem, sizeof attempt->problem, "%s", dlerror());
        return;
    }
    hmsx_config config = {.size = sizeof config,
                          .tip_count = 2,
                          .state_count = 4,
                          .pattern_count = 1,
                          .device = attempt->list};
    hmsx_instance instance;
    if (FUNCTION(library, hmsx_create)(&config, &instance) == HMSX_OK)
        return;
    snprintf(attempt->problem, sizeof attempt->problem, "%s", FUNCTION(library, hmsx_last_error)());
    config.precision = HMSX_SINGLE;
    if (FUNCTION(library, hmsx_create)(&config, &instance) == HMSX_OK)
        attempt->problem[0] = '\0';
}

void check_devices(const char *front, const char *list)
{
    if (strcmp(list, "cpu") == 0 || strcmp(list, "auto") == 0)
        return;
    struct attempt attempt = {0};
    snprintf(attempt.front, sizeof attempt.front, "%s", front);
    if (snprintf(attempt.list, sizeof attempt.list, "%s", list) >= MOST_LIST_BYTES)
        fail(EXIT_OWN_FAULT, "--device has more than %d letters", MOST_LIST_BYTES - 1);
    isolation outcome;
    if (!isolate(try_devices, &attempt, sizeof attempt, PATIENCE_SECONDS, &outcome))
        fail(EXIT_OWN_FAULT, "--device %s %s", list, outcome.ending);
    if (*attempt.problem)
        fail(EXIT_OWN_FAULT, "--device %s cannot be used: %s. hmsx-info lists the devices.", list,
             attempt.problem);
}
