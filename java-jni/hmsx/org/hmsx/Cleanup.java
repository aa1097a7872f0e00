package org.hmsx;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Set;

/** Destroys a native instance once: on request, or when its owner is collected. */
final class Cleanup extends PhantomReference<Object> {
    // java.lang.ref.Cleaner does this job, but Java 8 lacks it.
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();
    private static final Set<Cleanup> PENDING = new HashSet<>();
    private static boolean watching;

    private final long instance;

    private Cleanup(Object owner, long instance) {
        super(owner, COLLECTED);
        this.instance = instance;
    }

    static Cleanup register(Object owner, long instance) {
        Cleanup cleanup = new Cleanup(owner, instance);
        synchronized (PENDING) {
            PENDING.add(cleanup);
            if (!watching) {
                Thread watcher = new Thread(Cleanup::watch, "hmsx-cleanup");
                watcher.setDaemon(true);
                watcher.setContextClassLoader(null);
                watcher.start();
                watching = true;
            }
        }
        return cleanup;
    }

    void destroy() {
        synchronized (PENDING) {
            if (!PENDING.remove(this))
                return;
        }
        clear();
        Native.destroy(instance);
    }

    private static void watch() {
        while (true) {
            try {
                ((Cleanup)COLLECTED.remove()).destroy();
            } catch (InterruptedException e) {
                // Hosts interrupt whole thread groups, and instances may outlive that.
                continue;
            }
        }
    }
}
