/* A genealogy in the library, as BEAST X would send it. */
#ifndef HMSX_PRECISION_BASTA_SESSION_H
#define HMSX_PRECISION_BASTA_SESSION_H

#include "genealogy.h"
#include "libhmsx/beagle/basta/basta.h"

typedef struct session {
    hmsx_instance instance;
    basta *state;
    basta_pass pass;
    basta_operation operations[MOST_OPERATIONS];
    int starts[MOST_INTERVALS + 1];
    double lengths[MOST_INTERVALS];
} session;

/*
 * Sends all but the operations. `kernel` is one of the CPU plugin's, or NULL. BASTA's own failures
 * are explained on stderr, and give HMSX_ERROR_DEVICE. Close the session in any event.
 */
hmsx_status session_open(session *self, const genealogy *dated, const struct model *migration,
                         const char *kernel);
void session_close(session *self);

hmsx_status session_evaluate(session *self, double *log_density);

#endif
