/* Starts the team's threads. */
#ifndef HMSX_CPU_TEAM_THREADS_H
#define HMSX_CPU_TEAM_THREADS_H

/* Starts up to `wanted` members, which last as long as the process. Call it once. */
void team_threads_start(int wanted);

/* How many members there are: none before the start, or after a fork. */
int team_threads_count(void);

#endif
