package org.hmsx;

import java.util.ConcurrentModificationException;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Owns a native instance, and lends it to one call at a time. */
final class Handle {
    private final long value;
    private final Cleanup cleanup;
    private Thread user;
    private boolean closed;

    Handle(long value) {
        this.value = value;
        cleanup = Cleanup.register(this, value);
    }

    void run(LongConsumer action) {
        enter();
        try {
            action.accept(value);
        } finally {
            leave();
        }
    }

    <T> T get(LongFunction<T> query) {
        enter();
        try {
            return query.apply(value);
        } finally {
            leave();
        }
    }

    private synchronized void enter() {
        if (closed)
            throw new IllegalStateException("the instance is closed");
        if (user != null)
            throw new ConcurrentModificationException(
                "the thread \"" + user.getName() + "\" is using this instance; give each thread "
                + "an instance of its own, or share one under a lock");
        user = Thread.currentThread();
    }

    // Locking this object also keeps it from being collected, and so freed, during the call.
    private synchronized void leave() {
        user = null;
        if (closed)
            notifyAll();
    }

    /** Waits for a call under way, which may still be reading strings that the instance owns. */
    synchronized void close() {
        closed = true;
        boolean interrupted = false;
        while (user != null) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted)
            Thread.currentThread().interrupt();
        cleanup.destroy();
    }
}
