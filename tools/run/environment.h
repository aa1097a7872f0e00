/* Sets this process's environment so that a client which inherits it runs on hmsx. */
#ifndef HMSX_RUN_ENVIRONMENT_H
#define HMSX_RUN_ENVIRONMENT_H

#include "options.h"

/* Fails unless the installation is whole, the command exists, and any device named can be used. */
void check_request(const struct options *options);

void prepare_environment(const struct options *options);

#endif
