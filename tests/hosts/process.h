/* What this process holds, as Linux counts it. Each count is -1 if it cannot tell. */
#ifndef HMSX_TESTS_HOSTS_PROCESS_H
#define HMSX_TESTS_HOSTS_PROCESS_H

#include <stddef.h>

long process_threads(void);
long process_descriptors(void);
long process_resident_kib(void); /**< Without mapped files. */
long process_mapped_kib(void);
long process_processors(void);        /**< Those that it may run on. */
long process_used_microseconds(void); /**< Of processor time, by all its threads. */

/** Limits the address space to `bytes` more than is mapped, and takes all that is free in the heap.
 */
void process_leave_room(size_t bytes);
void process_lift_limit(void);

#endif
