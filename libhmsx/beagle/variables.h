/* The environment variables by which hmsx-run, or a user, steers the front. */
#ifndef HMSX_BEAGLE_VARIABLES_H
#define HMSX_BEAGLE_VARIABLES_H

#include "common/system/system.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE_VARIABLE "HMSX_DEVICE"
#define KERNEL_VARIABLE "HMSX_KERNEL"
#define THREADS_VARIABLE "HMSX_THREADS"
#define PRECISION_VARIABLE "HMSX_PRECISION"
#define SUMMARY_VARIABLE "HMSX_SUMMARY"
#define VERIFY_VARIABLE "HMSX_VERIFY"
#define RECORD_VARIABLE "HMSX_RECORD"
#define RECORD_LIMIT_VARIABLE "HMSX_RECORD_LIMIT"

/* Only hmsx's tools set these. */
#define START_VARIABLE "HMSX_RUN_START"     /* When the command was started. */
#define LEDGER_VARIABLE "HMSX_RUN_LEDGER"   /* The file that takes the counts. */
#define OWN_NAME_VARIABLE "HMSX_RUN_NAME"   /* For the last line of --compare: hmsx-run, */
#define COMMAND_VARIABLE "HMSX_RUN_COMMAND" /* and its command, both quoted for a shell. */

enum { MOST_THREADS_ASKED = 4096, DEFAULT_RECORD_LIMIT = 256 << 20, LEAST_RECORD_LIMIT = 1 << 10 };

/** NULL if it is unset or empty. */
static inline const char *variable(const char *name)
{
    const char *text = secure_getenv(name);
    return text && *text ? text : NULL;
}

/** For a variable that "0" turns off too. */
static inline const char *switch_variable(const char *name)
{
    const char *text = variable(name);
    return text && strcmp(text, "0") != 0 ? text : NULL;
}

/** 0 unless the text is a number from 1 to MOST_THREADS_ASKED. */
static inline int parse_thread_count(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && count <= MOST_THREADS_ASKED ? (int)count : 0;
}

/** NULL unless mpirun or srun has started this process. */
static inline const char *launcher_rank_text(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (variable(names[i]))
            return variable(names[i]);
    }
    /* A batch script has a rank too, but no step. */
    return variable("SLURM_STEP_NUM_TASKS") ? variable("SLURM_PROCID") : NULL;
}

static inline int launcher_rank(void)
{
    const char *text = launcher_rank_text();
    return text ? (int)strtol(text, NULL, 10) : 0;
}

#endif
