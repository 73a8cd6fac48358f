package dev.lanework.api;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Environment.errorsOf;
import static dev.lanework.harness.Environment.withProperty;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.opencl.OpenCLPlatform;
import dev.lanework.harness.Probe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which device a kernel runs on. */
class DeviceChoiceTest {
    static class Count extends Probe {
        protected long at(int id) {
            return id;
        }
    }

    static Device deviceOf(Kernel kernel) {
        return kernel.execute(SIZE).getTargetDevice();
    }

    static String errorOf(Class<? extends Throwable> type, String property, String value) {
        String[] message = new String[1];
        withProperty(property, value, () -> message[0] = assertThrows(type, () -> deviceOf(new Count())).getMessage());
        return message[0];
    }

    @Test
    void theDefaultIsTheCompiledCpu() {
        assertSame(Device.firstCPU(), deviceOf(new Count()));
        assertEquals(Device.TYPE.CPU, assertInstanceOf(OpenCLDevice.class, Device.best()).getType());
        assertTrue(new Count().isRunningCL());
    }

    @Test
    void platformsHoldEveryCompiledDevice() {
        List<OpenCLDevice> listed = new ArrayList<>();
        for (OpenCLPlatform platform : new OpenCLPlatform().getOpenCLPlatforms()) {
            platform.getOpenCLDevices().forEach(device -> assertSame(platform, device.getOpenCLPlatform()));
            listed.addAll(platform.getOpenCLDevices());
        }
        assertEquals(OpenCLDevice.listDevices(null), listed);
    }

    @Test
    void aRangesDeviceWinsOverTheSetting() {
        withProperty("lanework.device", "java", () -> everywhere(device ->
                assertSame(device, new Count().execute(device.createRange(SIZE)).getTargetDevice())));
    }

    @Test
    void settingsIgnoreCaseAndSpaces() {
        withProperty("lanework.device", " Java ", () -> assertSame(JavaDevice.THREAD_POOL, deviceOf(new Count())));
        withProperty("lanework.device", "CPU", () -> withProperty("lanework.fallback", " ERROR",
                () -> assertSame(Device.firstCPU(), deviceOf(new Count()))));
    }

    @Test
    void badSettingsSayWhatIsAllowed() {
        for (String bad : List.of("gpu", "cuda:x", "cuda:-1", "cuda:", "java:0")) {
            assertEquals("lanework.device is '" + bad + "', and must be auto, cpu, cuda[:N], opencl[:N] or java",
                    errorOf(IllegalArgumentException.class, "lanework.device", bad));
        }
        assertEquals("lanework.fallback is 'no', and must be warn or error",
                errorOf(IllegalArgumentException.class, "lanework.fallback", "no"));
        assertTrue(errorOf(IllegalArgumentException.class, "com.aparapi.executionMode", "fast").contains("JTP, SEQ"));
    }

    @Test
    void aMissingDeviceListsWhatWasFound() {
        for (String missing : List.of("cuda:99", "opencl:99")) {
            String message = errorOf(IllegalStateException.class, "lanework.device", missing);
            assertTrue(message.matches(".*'" + missing + "'.*Found: .*java.*"), message);
        }
    }

    @Test
    void executionModesWinOverTheSetting() {
        withProperty("lanework.device", "java", () -> {
            Kernel kernel = new Count();
            kernel.setExecutionMode(EXECUTION_MODE.SEQ);
            assertSame(JavaDevice.SEQUENTIAL, deviceOf(kernel));
            assertSame(JavaDevice.SEQUENTIAL, deviceOf(kernel.clone()));
            kernel.setExecutionMode(EXECUTION_MODE.CPU);
            assertSame(Device.firstCPU(), deviceOf(kernel));
            kernel.setFallbackExecutionMode();
            assertFalse(kernel.isRunningCL());
        });
    }

    @Test
    void aModeWithNoDeviceMovesToTheNext() {
        withProperty("com.aparapi.executionMode", "acc, Seq", () -> {
            Kernel kernel = new Count();
            assertTrue(kernel.hasNextExecutionMode());
            assertSame(JavaDevice.SEQUENTIAL, deviceOf(kernel));
            assertEquals(EXECUTION_MODE.SEQ, kernel.getExecutionMode());
        });
    }

    @Test
    void theLastModeWithNoDeviceWarnsAndRuns() {
        Kernel kernel = new Count();
        kernel.setExecutionModeWithoutFallback(EXECUTION_MODE.ACC);
        assertTrue(errorsOf(() -> deviceOf(kernel)).contains("there is no ACC device"));
        assertEquals(EXECUTION_MODE.CPU, kernel.getExecutionMode());
    }

    @Test
    void aKernelMayRuleDevicesOut() {
        assertSame(JavaDevice.SEQUENTIAL, deviceOf(new Count() {
            public boolean isAllowDevice(Device device) {
                return device.getType() == Device.TYPE.SEQ;
            }
        }));
    }

    @Test
    void theFallbackAlgorithmComesBeforeJavaThreads() {
        Count kernel = new Count() {
            public boolean hasFallbackAlgorithm() {
                return true;
            }

            public void executeFallbackAlgorithm(Range range, int pass) {
                out[pass] = range.getGlobalSize(0);
                if (pass == 1) cancelMultiPass();
            }
        };
        withProperty("lanework.device", "java", () -> kernel.execute(7, 5));
        assertArrayEquals(new long[] {7, 7, 0}, Arrays.copyOf(kernel.out, 3));
    }
}
