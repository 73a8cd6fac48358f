package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.onCompiledDevices;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Environment.errorsOf;
import static dev.lanework.harness.Environment.withProperty;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import dev.lanework.harness.Probe;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Code that cannot be compiled: how it is reported, and that it still runs. */
class ObstacleTest {
    static class Noisy extends Probe {
        final Object lock = new Object();

        long outer(int id) {
            return inner(id) + 1;
        }

        long inner(int id) {
            return System.nanoTime() == 0 ? 0 : id;
        }

        protected long at(int id) {
            if (id < 0) System.out.println(id);
            if (id % 2 == 0) {
                synchronized (lock) {
                    out[id]++;
                }
            }
            return outer(id);
        }
    }

    static final class Counter {
        int value;
        int[] history;
    }

    static String reportOf(Kernel kernel, Device device) {
        return assertThrows(CompileFailedException.class, () -> kernel.compile(device)).getMessage();
    }

    static void assertMentions(String report, String... patterns) {
        for (String pattern : patterns) {
            assertTrue(report.matches("(?s).*(" + pattern + ").*"), pattern + " in " + report);
        }
    }

    @Test
    void listsEveryObstacleWithItsLineAndCallChain() {
        onCompiledDevices(device -> {
            String report = reportOf(new Noisy(), device);
            assertMentions(report, "println|System\\.out", "synchronized|monitor", "nanoTime",
                    "inner.*outer.*\\bat\\b");
            assertMentions(report, "ObstacleTest\\.java:35", "ObstacleTest\\.java:39", "ObstacleTest\\.java:41");
        });
    }

    @Test
    void reportsAMutableObjectThatEscapes() {
        onCompiledDevices(device -> assertMentions(reportOf(new Kernel() {
            final Counter[] counters = new Counter[SIZE];

            public void run() {
                Counter counter = new Counter();
                counter.history = new int[] {counter.value++};
                counters[getGlobalId()] = counter;
            }
        }, device), "ObstacleTest\\.java:\\d+", "Counter"));
    }

    @Test
    void strictModeThrowsBeforeAnythingRuns() {
        onCompiledDevices(device -> {
            Noisy kernel = new Noisy();
            String message = assertThrows(IllegalStateException.class, () -> runOnce(kernel, device)).getMessage();
            assertMentions(message, "lanework.fallback=error", "nanoTime");
            assertArrayEquals(new long[SIZE], kernel.out);
            assertThrows(QueryFailedException.class, () -> kernel.getKernelMaxWorkGroupSize(device));
        });
    }

    @Test
    void fallsBackWithOneWarningForTheClass() {
        List<Device> tried = new ArrayList<>();
        String warnings = errorsOf(() -> withProperty("lanework.fallback", "warn", () -> onCompiledDevices(device -> {
            tried.add(device);
            for (int instance = 0; instance < 3; instance++) {
                Noisy kernel = new Noisy() {};
                runOnce(kernel, device);
                assertEquals(SIZE, kernel.out[SIZE - 1]);
                assertSame(JavaDevice.THREAD_POOL, kernel.getTargetDevice());
            }
        })));
        assertEquals(tried.isEmpty() ? 0 : 1, warnings.lines().filter(line -> line.startsWith("lanework: ")).count());
    }

    @Test
    void fallbackAlgorithmRunsOnceAPassWhenDeclined() {
        onCompiledDevices(device -> {
            List<Integer> passes = new ArrayList<>();
            Kernel kernel = new Noisy() {
                public boolean hasFallbackAlgorithm() {
                    return true;
                }

                public void executeFallbackAlgorithm(Range range, int pass) {
                    passes.add(pass);
                }
            };
            errorsOf(() -> withProperty("lanework.fallback", "warn", () -> kernel.execute(device.createRange(8), 3)));
            assertEquals(List.of(0, 1, 2), passes);
        });
    }

    @Test
    void explicitResultsSurviveAFallback() {
        onCompiledDevices(device -> {
            var kernel = new Noisy() {
                public void fill() {
                    out[getGlobalId()] = 40;
                }

                public void noisyAdd() {
                    out[getGlobalId()] += inner(2);
                }
            };
            kernel.setExplicit(true);
            kernel.execute("fill", device.createRange(SIZE));
            errorsOf(() -> withProperty("lanework.fallback", "warn",
                    () -> kernel.execute("noisyAdd", device.createRange(9))));
            kernel.get(kernel.out);
            assertEquals(List.of(42L, 40L), List.of(kernel.out[8], kernel.out[9]));
        });
    }
}
