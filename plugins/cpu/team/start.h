/* How one thread becomes the team's members. The build chooses one of two files for it. */
#ifndef HMSX_CPU_TEAM_START_H
#define HMSX_CPU_TEAM_START_H

enum { MEMBER_STACK_BYTES = 1 << 20 };

/* It never returns. */
typedef void member_body(int member, int member_count);

/* Runs `serve` on up to `wanted` threads, of which the caller's is one. */
void start_team(int wanted, member_body *serve);

#endif
