package dev.lanework.threads;

import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One work-group. A runner is a thread that takes the group's unstarted items one after another. When an item waits at
 * a barrier while others are unstarted, another runner starts, so only kernels that use barriers pay a thread an item.
 * The runners are the parties of a phaser; one with nothing left leaves it, so a returned item counts as arrived.
 */
final class Group implements Runnable {
    private final Launch launch;
    private final Body body;
    private final long index;
    private final int pass;
    private final Object prototype;
    private final AtomicInteger nextItem = new AtomicInteger();
    private final AtomicBoolean usesBarriers = new AtomicBoolean();
    private final Phaser runners = new Phaser(1);
    private final Helpers helpers = new Helpers();

    Group(Launch launch, Body body, long index, int pass) {
        this.launch = launch;
        this.body = body;
        this.index = index;
        this.pass = pass;
        prototype = body.copyForGroup();
    }

    /** Runs the whole group, on this thread and to begin with on {@code threads - 1} others. */
    void complete(int threads) {
        try {
            for (int started = 1; started < threads; started++) {
                addRunner();
            }
        } finally {
            run();
            helpers.join();
            if (usesBarriers.get()) {
                launch.releaseThreads();
            }
        }
    }

    /** The life of one runner. */
    @Override
    public void run() {
        WorkItem item = launch.newItem(this, index, pass);
        WorkItem outer = WorkItem.swapCurrent(item);
        launch.takeTurn();
        try {
            Object copy = null;
            while (!launch.hasFailed()) {
                int localIndex = nextItem.getAndIncrement();
                if (localIndex >= launch.groupSize()) {
                    break;
                }
                item.moveTo(localIndex);
                copy = body.copyForItem(prototype, item, copy);
                body.run(copy);
            }
        } catch (Throwable thrown) {
            launch.fail(item, thrown);
        } finally {
            launch.endTurn();
            runners.arriveAndDeregister();
            WorkItem.swapCurrent(outer);
        }
    }

    void barrier() {
        launch.endTurn();
        try {
            if (nextItem.get() < launch.groupSize()) {
                if (usesBarriers.compareAndSet(false, true)) {
                    launch.reserveThreads();
                }
                addRunner();
            }
            runners.arriveAndAwaitAdvance();
        } finally {
            launch.takeTurn();
        }
        if (launch.hasFailed()) {
            throw new Abandoned();
        }
    }

    private void addRunner() {
        runners.register();
        try {
            helpers.start(this);
        } catch (OutOfMemoryError e) {
            runners.arriveAndDeregister();
            throw e;
        }
    }

    /** Unwinds a work-item after another has failed: what that one owed its group was never written. */
    private static final class Abandoned extends Error {
        private static final long serialVersionUID = 1L;

        Abandoned() {
            super(null, null, false, false);
        }
    }
}
