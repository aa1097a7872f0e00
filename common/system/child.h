/* A command that runs while this program stays, and passes signals on to it. One runs at a time. */
#ifndef HMSX_SYSTEM_CHILD_H
#define HMSX_SYSTEM_CHILD_H

#include <stdbool.h>
#include <stdint.h>

/* The statuses that shells give. */
enum { EXIT_OWN_FAULT = 125, EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

struct launch {
    char **command;
    /* Sets the child's environment. This program's stays as it is. */
    void (*set_variables)(const void *context);
    const void *context;

    /*
     * With a folder, the child runs there out of sight. It writes to the descriptor `output`, does
     * not hear the terminal, and if can_confine() says so, writes only below `confinement`.
     */
    const char *folder, *confinement;
    int output;
};

struct child {
    intptr_t id;
    double start; /* By clock_seconds(). */
    bool has_ended;
    /* Once it has ended: */
    int status; /* 0 for success. */
    double seconds;
    uint64_t peak_bytes;
};

/* A command that cannot be run says so on its stderr, and ends with one of the statuses above. */
struct child start_child(const struct launch *launch);

/* Runs the command in this program's place. */
_Noreturn void become(char **command);

/* Returns whether it has ended. */
bool poll_child(struct child *child);
void wait_for_child(struct child *child);

/* Ends a child that runs out of sight, and what it started. */
void stop_group(struct child *child);

/* Even if this program is killed, such a child then ends, and where possible the folder goes. */
bool sweep_up_after_exit(const char *folder);

/* From now on, a signal that would end this program is only noted, and passed on to any child. */
void catch_signals(void);

/* The latest such signal, or 0. */
int caught_signal(void);

/* Ends this program as a child with this status ended, so that a shell sees a Ctrl-C. */
_Noreturn void end_like(int status);
_Noreturn void end_by_signal(int number);

#endif
