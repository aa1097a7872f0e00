/* The members as plain threads, which need no runtime library. */
#include "start.h"

#include "member.h"

static member_body *body;
static atomic_uint started_count; /* 0 until the last has been started. */
static atomic_int next_member = 1;

static void *serve_when_counted(void *unused)
{
    while (atomic_load(&started_count) == 0)
        system_sleep_on(&started_count, 0);
    const int member = atomic_fetch_add(&next_member, 1), count = (int)atomic_load(&started_count);
    if (member < count)
        body(member, count);
    return unused;
}

void start_team(int wanted, member_body *serve)
{
    body = serve;
    int count = 1;
    while (count < wanted && system_start_thread(serve_when_counted, NULL, MEMBER_STACK_BYTES))
        count++;
    /* Near a limit, half of the threads end again, and leave their room to the host. */
    if (count < wanted)
        count = (count + 1) / 2;
    atomic_store(&started_count, (unsigned)count);
    system_wake_all(&started_count);
    serve(0, count);
}
