/* What this process holds, as Linux counts it. Each function gives -1 if it cannot tell. */
#ifndef HMSX_TESTS_HOSTS_PROCESS_H
#define HMSX_TESTS_HOSTS_PROCESS_H

long process_threads(void);
long process_descriptors(void);
long process_resident_kib(void); /**< Without mapped files. */
long process_mapped_kib(void);

#endif
