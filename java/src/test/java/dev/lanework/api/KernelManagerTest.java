package dev.lanework.api;

import static dev.lanework.api.DeviceChoiceTest.deviceOf;
import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Environment.errorsOf;
import static dev.lanework.harness.Environment.withProperty;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelManagers;
import dev.lanework.api.DeviceChoiceTest.Count;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The devices that a program prefers. */
class KernelManagerTest {
    private final KernelManager original = KernelManager.instance();
    private final Device cpu = Device.firstCPU();

    @AfterEach
    void restore() {
        KernelManager.setKernelManager(original);
    }

    private static KernelManager prefer(Device.TYPE... types) {
        KernelManager.setKernelManager(new KernelManager() {
            @Override
            protected List<Device.TYPE> getPreferredDeviceTypes() {
                return List.of(types);
            }
        });
        return KernelManager.instance();
    }

    @Test
    void preferencesWinOverTheSettingAndLoseToTheRange() {
        Kernel kernel = new Count();
        assertSame(cpu, deviceOf(kernel));
        KernelManager.setKernelManager(KernelManagers.SEQUENTIAL_ONLY);
        assertSame(JavaDevice.SEQUENTIAL, kernel.getTargetDevice());
        assertSame(JavaDevice.SEQUENTIAL, Device.best());
        assertNull(Device.firstCPU());
        withProperty("lanework.device", "cpu", () -> assertSame(JavaDevice.SEQUENTIAL, deviceOf(kernel)));
        assertSame(cpu, kernel.execute(cpu.createRange(SIZE)).getTargetDevice());
    }

    @Test
    void aManagerThatOverridesNothingLeavesTheChoiceOpen() {
        KernelManager.setKernelManager(new KernelManager() {});
        withProperty("lanework.device", "java", () -> assertSame(JavaDevice.THREAD_POOL, deviceOf(new Count())));
        assertTrue(KernelManager.instance().getDefaultPreferences().isDeviceAmongPreferredDevices(cpu));
    }

    @Test
    void aClassHasItsOwnPreferences() {
        prefer(Device.TYPE.CPU).setPreferredDevices(new Count(),
                new LinkedHashSet<>(List.of(JavaDevice.ALTERNATIVE_ALGORITHM, JavaDevice.THREAD_POOL)));
        assertSame(JavaDevice.THREAD_POOL, deviceOf(new Count()));
        assertSame(cpu, deviceOf(new Count() {}));
    }

    @Test
    void aDeclinedKernelMovesDownTheList() {
        KernelManager manager = prefer(Device.TYPE.JTP);
        manager.setDefaultPreferredDevices(new LinkedHashSet<>(List.of(cpu, JavaDevice.SEQUENTIAL)));
        Kernel kernel = new Kernel() {
            public void run() {
                synchronized (Kernel.class) { getGlobalId(); }
            }
        };
        withProperty("lanework.fallback", "warn", () -> withProperty("com.aparapi.logLevel", "OFF",
                () -> assertEquals("", errorsOf(() -> assertSame(JavaDevice.SEQUENTIAL, deviceOf(kernel))))));
        assertEquals(List.of(cpu), manager.getPreferences(kernel).getFailedDevices());
        StringBuilder report = new StringBuilder();
        manager.reportDeviceUsage(report, false);
        assertEquals(kernel.getClass().getName() + " last ran on sequential Java; declined by [" + cpu + "]\n",
                report.toString());
    }

    @Test
    void anEmptyListStillRunsTheKernel() {
        assertNull(prefer().bestDevice());
        assertTrue(errorsOf(() -> assertSame(cpu, deviceOf(new Count()))).contains("no preferred device"));
    }

    @Test
    void sharedInstanceIsMadeOnce() {
        assertSame(KernelManager.sharedKernelInstance(Count.class), KernelManager.sharedKernelInstance(Count.class));
        assertThrows(IllegalArgumentException.class, () -> KernelManager.sharedKernelInstance(Kernel.class));
    }

    @Test
    void aStandInDeviceRunsNothing() {
        Device standIn = new OpenCLDevice(null, 7, Device.TYPE.GPU);
        assertThrows(IllegalArgumentException.class, () -> new Count().compile(standIn));
    }
}
