/* What the cases share. Each runs once for each interface, with the loop's index as its kind. */
#ifndef HMSX_TESTS_HOSTS_HOSTS_H
#define HMSX_TESTS_HOSTS_HOSTS_H

#include "client.h"
#include "tests/support/suite.h"

#include <pthread.h>

/** A problem, and the answer of an undisturbed host, which the oracle has confirmed. */
typedef struct exercise {
    interface kind;
    problem data;
    answer expected;
} exercise;

exercise exercise_create(interface kind, problem_spec spec);
void exercise_free(exercise *self);

/** Creates an instance, checks every bit of its answer, and closes it. */
bool exercise_repeats(const exercise *self);

pthread_t start_thread(void *(*work)(void *), void *argument);

TCase *thread_cases(void);
TCase *fork_and_exit_cases(void);
TCase *busy_fork_cases(void);
TCase *mode_cases(void);

#endif
