package dev.lanework.api;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.devices;
import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Differential.onCompiledDevices;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Differential.same;
import static dev.lanework.harness.Environment.withProperty;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.exception.CompileFailedException;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Entry points, explicit transfers, cancelling, disposing and cloning. */
class LifecycleTest {
    static class Adder extends Kernel {
        int[] data = new int[SIZE];
        int step = 1;

        public void run() {
            data[getGlobalId()] += step;
        }

        private void triple() {
            data[getGlobalId()] *= 3;
        }

        int notAnEntry() {
            return step;
        }

        void assertAll(int expected) {
            assertArrayEquals(IntStream.generate(() -> expected).limit(SIZE).toArray(), data);
        }
    }

    /** Threads that read this class's fields would wait for its initialiser, which waits for them. */
    static final class Initialising {
        static final int[] SQUARES = new int[SIZE];

        static {
            new Kernel() {
                public void run() {
                    SQUARES[getGlobalId()] = getGlobalId() * getGlobalId();
                }
            }.execute(JavaDevice.THREAD_POOL.createRange(SIZE));
        }
    }

    @Test
    void namedEntryPoints() {
        everywhere(device -> {
            Adder kernel = new Adder() {};
            Range range = device.createRange(SIZE);
            kernel.execute("run", range).execute("triple", range, 2).execute(range).execute(range, 0);
            kernel.assertAll(10);
            for (String bad : new String[] {"absent", "notAnEntry", null}) {
                String message =
                        assertThrows(IllegalArgumentException.class, () -> kernel.execute(bad, range)).getMessage();
                assertTrue(message.contains("no entry point '" + bad + "'"), message);
            }
        });
    }

    @Test
    void explicitTransfers() {
        everywhere(device -> {
            Adder kernel = new Adder();
            Range range = device.createRange(SIZE);
            kernel.setExplicit(true);
            Arrays.fill(kernel.data, 5);
            kernel.execute(range).execute(range);
            System.gc();
            kernel.execute(range).get(kernel.data);
            kernel.assertAll(8);

            Arrays.fill(kernel.data, 20);
            kernel.put(kernel.data).put(new float[1]).execute(range).get(kernel.data).get(new short[1][1]);
            kernel.assertAll(21);

            kernel.data = new int[SIZE];
            kernel.execute(range).setExplicit(false);
            kernel.assertAll(1);
        });
    }

    @Test
    void explicitTransfersOfRows() {
        same(() -> new Kernel() {
            final short[][] rows = new short[3][40];

            public void run() {
                rows[getGlobalId(1)][getGlobalId(0)] += (short) getGlobalId(0);
            }
        }, (kernel, device) -> {
            kernel.setExplicit(true);
            kernel.execute(device.createRange2D(40, 3), 2).get(kernel.rows);
            kernel.rows[1][1] = 100;
            kernel.put(kernel.rows).execute(device.createRange2D(40, 3)).get(kernel.rows);
        });
    }

    @Test
    void explicitResultsSurviveAChangeOfDevice() {
        Adder kernel = new Adder();
        kernel.setExplicit(true);
        everywhere(device -> runOnce(kernel, device));
        everywhere(device -> runOnce(kernel, device));
        kernel.get(kernel.data);
        kernel.assertAll(2 * (devices().size() + 1));
    }

    @Test
    void runsAgainAfterDisposeAndCleanUp() {
        everywhere(device -> {
            Adder kernel = new Adder();
            kernel.dispose();
            kernel.setExplicit(true);
            kernel.execute(device.createRange(SIZE)).cleanUpArrays();
            kernel.assertAll(1);
            kernel.dispose();
            kernel.dispose();
            assertFalse(kernel.isExplicit());
            kernel.setAutoCleanUpArrays(true);
            kernel.execute(device.createRange(SIZE), 2);
            kernel.assertAll(3);
        });
    }

    @Test
    void cloneRunsOnItsOwnFields() {
        everywhere(device -> {
            Adder original = new Adder();
            runOnce(original, device);
            Adder copy = (Adder) original.clone();
            copy.data = new int[SIZE];
            copy.step = 7;
            runOnce(copy, device);
            original.assertAll(1);
            copy.assertAll(7);
        });
    }

    @Test
    void cancelEndsTheCallAfterAWholePass() {
        everywhere(device -> {
            Adder kernel = new Adder();
            CompletableFuture<Void> canceller = CompletableFuture.runAsync(() -> {
                while (kernel.getCurrentPass() < 20) Thread.yield();
                kernel.cancelMultiPass();
            });
            kernel.execute(device.createRange(SIZE), Integer.MAX_VALUE);
            canceller.join();
            int passes = kernel.data[0];
            assertTrue(passes >= 20);
            assertEquals(List.of(-1, 0), List.of(kernel.getCurrentPass(), kernel.getCancelState()));
            kernel.execute(device.createRange(SIZE), 3);
            kernel.assertAll(passes + 3);
        });
    }

    @Test
    void instancesRunFromSeveralThreads() {
        everywhere(device -> IntStream.rangeClosed(1, 6).mapToObj(step -> CompletableFuture.runAsync(() -> {
            Adder kernel = new Adder();
            kernel.step = step;
            for (int call = 0; call < 25; call++) runOnce(kernel, device);
            kernel.assertAll(25 * step);
        }, task -> new Thread(task).start())).toList().forEach(CompletableFuture::join));
    }

    @Test
    void interruptIsKeptAndEndsNothing() {
        everywhere(device -> {
            Adder kernel = new Adder();
            Thread.currentThread().interrupt();
            runOnce(kernel, device);
            assertTrue(Thread.interrupted());
            kernel.assertAll(1);
        });
    }

    @Test
    void runsFromAStaticInitialiser() {
        assertEquals(1002 * 1002, Initialising.SQUARES[1002]);
    }

    @Test
    void compilingRunsNothing() throws Exception {
        for (Device device : devices()) {
            Adder kernel = new Adder();
            kernel.compile(device).compile("triple", device);
            kernel.assertAll(0);
            int multiple = kernel.getKernelPreferredWorkGroupSizeMultiple(device);
            assertTrue(kernel.getKernelMaxWorkGroupSize(device) >= multiple);
            assertEquals(0, kernel.getKernelLocalMemSizeInUse(device));
        }
        assertThrows(CompileFailedException.class, () -> new Adder().compile(null));
    }

    @Test
    void steadyCallsAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        onCompiledDevices(device -> withProperty("lanework.device", device.toString().split(" ")[0], () -> {
            Adder kernel = new Adder();
            for (int call = 0; call < 200; call++) kernel.execute(SIZE);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < 2000; call++) kernel.execute(SIZE);
            assertEquals(0, (threads.getCurrentThreadAllocatedBytes() - before) / 2000);
        }));
    }
}
