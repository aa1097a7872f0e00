/* A mutex that costs nothing while the process has one thread, as MrBayes has. */
#ifndef HMSX_COMMON_LOCK_H
#define HMSX_COMMON_LOCK_H

#include "common/system/system.h"

#include <pthread.h>

/* Returns whether it locked. The holder may start threads, but none that will want the mutex. */
static inline bool lock_unless_alone(pthread_mutex_t *mutex)
{
    if (process_has_one_thread())
        return false;
    pthread_mutex_lock(mutex);
    return true;
}

static inline void unlock_if(bool locked, pthread_mutex_t *mutex)
{
    if (locked)
        pthread_mutex_unlock(mutex);
}

#endif
