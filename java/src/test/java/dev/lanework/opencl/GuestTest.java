package dev.lanework.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.device.Devices;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.opencl.OpenCL;
import dev.lanework.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a driver may and may not do to the process, each in a JVM of its own. */
class GuestTest {
    static class Thirds extends Kernel {
        final int[] numbers = {3, 6, 9};

        @Override
        public void run() {
            numbers[getGlobalId()] /= 3;
        }

        int last() {
            execute(numbers.length);
            return numbers[2];
        }
    }

    /** HotSpot finds both of these errors by a signal. */
    static class Faults {
        static volatile int zero;
        static volatile int[] nothing;

        static boolean bothThrow() {
            try {
                zero = 0 * (1 / zero);
                return false;
            } catch (ArithmeticException expected) {
                try {
                    return nothing.length < 0;
                } catch (NullPointerException alsoExpected) {
                    return true;
                }
            }
        }

        public static void main(String[] arguments) throws InterruptedException {
            AtomicBoolean ended = new AtomicBoolean();
            AtomicLong missed = new AtomicLong();
            Thread busy = new Thread(() -> {
                while (!ended.get()) {
                    missed.addAndGet(bothThrow() ? 0 : 1);
                }
            });
            busy.setDaemon(true);
            busy.start();
            int result = new Thirds().last();
            ended.set(true);
            busy.join();
            System.out.print(result + " " + missed + " " + bothThrow());
        }
    }

    /** The interpreter always relies on the signals, and -Xcheck:jni reports a handler that has changed. */
    @Test
    void javaKeepsItsSignalsWhileADriverLoadsBuildsAndRuns() throws Exception {
        Drivers.device();
        Jvm jvm = Drivers.run("POCL_KERNEL_CACHE=0", Faults.class,
                "-Xint", "-Xcheck:jni", "-Dlanework.device=opencl", "-Dlanework.fallback=error");
        assertEquals(new Jvm(0, "3 0 true", ""), jvm);
    }

    static class Bystander {
        public static void main(String[] arguments) throws IOException {
            System.out.println(OpenCLDevice.listDevices(null) + " " + Devices.missing() + " " + new Thirds().last());
            String maps = Files.readString(Path.of("/proc/self/maps")).toLowerCase();
            System.out.print(maps.lines().filter(line -> line.matches(".*/lib[^/]*(ocl|opencl)[^/]*")).toList());
        }
    }

    @Test
    void listingDevicesAndRunningOnTheCpuLoadNoDriver() throws Exception {
        String device = Drivers.device().toString();
        String out = Drivers.run(null, Bystander.class).assertSuccess().out();
        assertTrue(out.contains(device) && out.endsWith(" 3\n[]"), out);
    }

    @Test
    void aBrokenDriverHidesNoOther() throws Exception {
        String device = Drivers.device().toString();
        String out = Drivers.run("OCL_ICD_FILENAMES=libabsent.so:libm.so.6", Bystander.class).assertSuccess().out();
        assertTrue(out.contains(device), out);
    }

    interface Idle extends OpenCL<Idle> {}

    static class Binder {
        public static void main(String[] arguments) {
            ((OpenCLDevice) OpenCLDevice.firstCPU()).bind(Idle.class, "");
        }
    }

    @Test
    void withoutADriverTheReasonIsGiven(@TempDir Path vendors) throws Exception {
        String variable = "OCL_ICD_VENDORS=" + vendors;
        String err = Drivers.run(variable, Binder.class).err();
        assertTrue(err.matches("(?s).*there is none for cpu .*: no OpenCL driver is installed\n.*"), err);

        Files.writeString(vendors.resolve("other.icd"), "libm.so.6\n");
        err = Drivers.run(variable, Bystander.class, "-Dlanework.device=opencl").err();
        assertTrue(err.contains("opencl: libm.so.6: it is not an OpenCL driver"), err);
    }

    @Test
    void theGeneratedSourceIsShownWhenAskedFor() throws Exception {
        String err = Drivers.run(null, Bystander.class, "-Dcom.aparapi.enableShowGeneratedOpenCL=true").err();
        assertTrue(err.contains("kernel void lanework_kernel(") && err.contains("global uchar* numbers_ = "), err);
    }
}
