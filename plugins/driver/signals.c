#include "signals.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Only the first guard reads the handlers: a later one might take the driver's for the host's. */
static int open_guards;
static struct sigaction hosts[NSIG];
static bool is_known[NSIG];

void signals_save(signal_guard *guard)
{
    pthread_sigmask(SIG_SETMASK, NULL, &guard->mask);
    sigaltstack(NULL, &guard->stack);
    pthread_mutex_lock(&lock);
    if (open_guards++ == 0) {
        for (int number = 1; number < NSIG; number++)
            is_known[number] = sigaction(number, NULL, &hosts[number]) == 0;
    }
    pthread_mutex_unlock(&lock);
}

void signals_restore(const signal_guard *guard)
{
    pthread_mutex_lock(&lock);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (is_known[number] && sigaction(number, NULL, &now) == 0 &&
            (now.sa_handler != hosts[number].sa_handler || now.sa_flags != hosts[number].sa_flags))
            sigaction(number, &hosts[number], NULL);
    }
    open_guards--;
    pthread_mutex_unlock(&lock);
    sigaltstack(&guard->stack, NULL);
    pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
}
