/* Puts a mock driver in the place of the real ones, and runs a small problem on it. */
#ifndef HMSX_TESTS_GPU_RIG_H
#define HMSX_TESTS_GPU_RIG_H

#include "tests/mocks/driver.h"
#include "tests/support/suite.h"

#include <string.h>

/* A loop test runs once for each. */
enum { CUDA, OPENCL, FRAMEWORK_COUNT };

/* Call it first. `cards` and `habit` are as in driver.h. It skips the test if a part is absent. */
void use_mock(int framework, const char *cards, const char *habit);

const char *mock_plugin(void);
const char *mock_file(void);

/* Loads the mock into this process. */
driver_ledger *open_ledger(void);

/* The plugin's problem, or NULL. It lists the devices. */
const char *mock_plugin_problem(void);
hmsx_device_info mock_device(int card);

/* Such as "cuda:1" and what follows, in a buffer that the next call overwrites. */
const char *mock_device_list(int card, const char *rest);

hmsx_config small_config(const char *device);
hmsx_status create_on_card(int card, hmsx_instance *instance);

/* Sets every input of small_config(), and asks for a likelihood, whose value is of no interest. */
hmsx_status evaluate(hmsx_instance instance);

void assert_cpu_serves(void);
void assert_nothing_is_held(const driver_ledger *ledger);

#define assert_says(text, part)                                                                    \
    do {                                                                                           \
        const char *said_ = (text);                                                                \
        ck_assert_msg(said_ &&strstr(said_, part), "\"%s\" is not in: %s", part,                   \
                      said_ ? said_ : "(nothing)");                                                \
    } while (0)

#endif
