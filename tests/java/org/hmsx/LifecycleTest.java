package org.hmsx;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ConcurrentModificationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public final class LifecycleTest extends ThreeTips {
    private static final double EXPECTED = logLikelihood(LENGTHS);

    @Rule public final Timeout timeout = Timeout.seconds(120);

    private static CompletableFuture<Void> inNewThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private static long idOf(Instance instance) {
        return instance.handle.get(id -> id);
    }

    private static boolean exists(long id) {
        try {
            Native.flush(id);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }

    @Test
    public void closingFreesTheInstanceOnce() {
        long id = idOf(instance);
        instance.close();
        assertFalse(exists(id));
        instance.close();
        assertSays(IllegalStateException.class, "closed", this::evaluateTree);
        assertSays(IllegalStateException.class, "closed", instance::details);
        assertSays(IllegalStateException.class, "closed",
                   () -> instance.setTipStates(0, STATES[0]));
    }

    @Test
    public void onlyAForgottenInstanceIsFreedWhenCollected() throws InterruptedException {
        long id = idOf(builder().build());
        while (exists(id)) {
            System.gc();
            Thread.sleep(10);
        }
        assertEquals(EXPECTED, evaluateTree(), TOLERANCE);
    }

    @Test
    public void aCallThatOverlapsAnotherIsRefused() {
        String user = Thread.currentThread().getName();
        Runnable intruder =
            () -> assertSays(ConcurrentModificationException.class, user, this::evaluateTree);
        instance.handle.run(id -> inNewThread(intruder).join());
        inNewThread(() -> assertEquals(EXPECTED, evaluateTree(), TOLERANCE)).join();
    }

    @Test
    public void closingWaitsForACallUnderWay() throws InterruptedException {
        long id = idOf(instance);
        Thread closer = new Thread(instance::close);
        instance.handle.run(lent -> {
            closer.start();
            while (closer.isAlive() && closer.getState() != Thread.State.WAITING)
                Thread.yield();
            assertTrue(exists(lent));
        });
        closer.join();
        assertFalse(exists(id));
    }

    private void evaluateUntilClosed(CountDownLatch successes) {
        while (true) {
            try {
                assertEquals(EXPECTED, evaluateTree(), TOLERANCE);
                assertEquals("cpu:0", instance.details().device());
                successes.countDown();
            } catch (ConcurrentModificationException e) {
                Thread.yield();
            } catch (IllegalStateException e) {
                return;
            }
        }
    }

    private static CompletableFuture<Void> inFourThreads(Runnable work) {
        return CompletableFuture.allOf(IntStream.range(0, 4)
                                           .mapToObj(k -> inNewThread(work))
                                           .toArray(CompletableFuture<?>[] ::new));
    }

    @Test
    public void racingThreadsGetTheRightValueOrAnException() throws InterruptedException {
        CountDownLatch successes = new CountDownLatch(5000);
        CompletableFuture<Void> racers = inFourThreads(() -> evaluateUntilClosed(successes));
        successes.await();
        instance.close();
        racers.join();
    }

    @Test
    public void separateInstancesAreIndependent() {
        Runnable work = () -> {
            for (int round = 0; round < 200; round++)
                try (Instance own = open(builder())) {
                    assertEquals(EXPECTED, own.treeLogLikelihood(0, PARENTS, LENGTHS), TOLERANCE);
                }
        };
        inFourThreads(work).join();
    }
}
