/* A module that links hmsx, as an extension of R or Python would. */
#ifndef HMSX_TESTS_HOSTS_EXTENSION_H
#define HMSX_TESTS_HOSTS_EXTENSION_H

#include <stdbool.h>

/** Checks each interface against the oracle, and leaves an error's message with the thread. */
typedef bool extension_function(bool leave_instances);
__attribute__((visibility("default"))) extension_function extension_work;

#endif
