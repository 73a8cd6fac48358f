package dev.lanework.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.OpenCLPlatform;
import dev.lanework.harness.Environment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class SeveralDevicesTest {
    private final OpenCLDevice device = Drivers.device();

    static class Counter extends Kernel {
        final int[] counts;

        Counter(int size) {
            counts = new int[size];
        }

        @Override
        public void run() {
            counts[getGlobalId()] += getGlobalId() + 1;
        }

        void assertRan(int times) {
            int[] expected = new int[counts.length];
            Arrays.setAll(expected, id -> times * (id + 1));
            assertArrayEquals(expected, counts);
        }
    }

    @Test
    void explicitDataFollowsTheKernel() {
        List<Device> route = new ArrayList<>(OpenCLDevice.listDevices(null));
        route.addAll(List.of(JavaDevice.THREAD_POOL, device, Device.firstCPU(), device, device));
        Counter counter = new Counter(100);
        counter.setExplicit(true);
        for (Device next : route) {
            counter.execute(next.createRange(100));
            assertSame(next, counter.getTargetDevice());
        }
        assertEquals(route.size() - 2, counter.counts[0], "the last two calls' results are only on the device");
        counter.get(counter.counts);
        counter.assertRan(route.size());
    }

    @Test
    void threadsUseDevicesAtOnce() throws Exception {
        List<Callable<Counter>> jobs = new ArrayList<>();
        for (Device each : List.of(device, device, device, Device.firstCPU())) {
            jobs.add(() -> {
                Counter counter = new Counter(4096);
                for (int call = 0; call < 50; call++) {
                    counter.execute(each.createRange(4096), 2);
                }
                return counter;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Counter> result : threads.invokeAll(jobs)) {
            result.get().assertRan(100);
        }
        threads.shutdown();
    }

    @Test
    void anArrayLargerThanTheStagingBuffersTravelsWhole() {
        Counter counter = new Counter(12_000_001);
        counter.execute(device.createRange(counter.counts.length), 2);
        counter.assertRan(2);
    }

    static class Rows extends Kernel {
        final int[][] rows = {new int[1], new int[1 << 19], new int[3]};

        @Override
        public void run() {
            int[] row = rows[getGlobalId()];
            row[row.length - 1]++;
        }
    }

    @Test
    void residentRowsSurviveTheReplacementOfOne() {
        Rows kernel = new Rows();
        kernel.setExplicit(true);
        kernel.execute(device.createRange(3));
        kernel.rows[2] = new int[] {40};
        kernel.execute(device.createRange(3)).execute(device.createRange(3)).get(kernel.rows);
        assertEquals(List.of(3, 3, 42), Arrays.stream(kernel.rows).map(row -> row[row.length - 1]).toList());
    }

    static class Hoarder extends Kernel {
        final int[] out = {7};
        @Local
        final int[] tile = new int[4 << 20];

        @Override
        public void run() {
            tile[out[0]] = 5;
            out[0] += tile[out[0] & 15];
        }
    }

    @Test
    void aKernelThatDoesNotFitMovesOnWithOneLine() {
        Hoarder kernel = new Hoarder();
        String warning = Environment.errorsOf(() ->
                Environment.withProperty("lanework.fallback", "warn", () -> kernel.execute(device.createRange(1))));
        assertTrue(warning.matches(".*from opencl:.* to cpu .*@Local arrays take \\d+ bytes.*\n"), warning);
        assertEquals(12, kernel.out[0]);
        kernel.dispose();
    }

    @Test
    void devicesAreSelectedAndConfigured() {
        assertSame(device, OpenCLDevice.select((OpenCLDevice each) -> each.equals(device) ? each : null));
        assertNull(OpenCLDevice.select((OpenCLDevice each) -> null));
        assertSame(device, OpenCLDevice.select((best, next) -> best.equals(device) ? best : next, device.getType()));
        assertTrue(new OpenCLPlatform().getOpenCLPlatforms().contains(device.getOpenCLPlatform()));
        assertTrue(device.getOpenCLPlatform().getOpenCLDevices().contains(device));

        List<OpenCLDevice> configured = new ArrayList<>();
        OpenCLDevice.setConfigurator(each -> {
            configured.add(each);
            each.configure();
        });
        OpenCLPlatform.getUncachedOpenCLPlatforms();
        OpenCLDevice.setConfigurator(null);
        assertEquals(OpenCLDevice.listDevices(null), configured);
    }
}
