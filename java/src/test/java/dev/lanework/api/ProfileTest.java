package dev.lanework.api;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Differential.runOnce;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.ProfileInfo;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import dev.lanework.api.DeviceChoiceTest.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The accounts that are kept of calls. */
class ProfileTest {
    @Test
    void timesAreKeptForEachDevice() {
        Kernel kernel = new Count() {};
        assertEquals(Double.NaN, kernel.getExecutionTime());
        everywhere(device -> {
            assertEquals(Double.NaN, kernel.getAccumulatedExecutionTimeAllThreads(device));
            assertNull(kernel.getProfileReportLastThread(device));
            runOnce(kernel, device);
            assertTrue(kernel.getExecutionTime() > kernel.getConversionTime());
            assertEquals(kernel.getExecutionTime(), kernel.clone().getAccumulatedExecutionTime());
            assertEquals(kernel.getExecutionTime(), kernel.getAccumulatedExecutionTimeCurrentThread(device));
            ProfileReport report = kernel.getProfileReportCurrentThread(device).get();
            assertEquals(kernel.getExecutionTime(),
                    IntStream.range(0, report.getNumberOfStages()).mapToDouble(report::getElapsedTime).sum(), 1e-9);
        });
    }

    @Test
    void stepsListTheRun() {
        everywhere(device -> {
            List<ProfileInfo> steps = new Count().execute(device.createRange(SIZE)).getProfileInfo();
            assertEquals(1, steps.stream().filter(step -> step.getType() == ProfileInfo.TYPE.X).count());
            assertTrue(steps.stream().allMatch(step -> step.getEnd() > step.getStart()));
        });
    }

    @Test
    void observerHearsEachThreadsCalls() throws InterruptedException {
        Device cpu = Device.firstCPU();
        Kernel kernel = new Count() {};
        List<ProfileReport> heard = new ArrayList<>();
        kernel.registerProfileReportObserver((type, device, report) -> heard.add(report.get().clone()));
        runOnce(kernel, cpu);
        Thread other = new Thread(() -> runOnce(kernel.clone(), cpu));
        other.start();
        other.join();

        assertEquals(List.of(1L, 2L), heard.stream().map(ProfileReport::getReportId).toList());
        assertEquals(other.getId(), heard.get(1).getThreadId());
        assertSame(kernel.getClass(), heard.get(1).getKernelClass());
        assertEquals(heard.get(0).getExecutionTime(), kernel.getAccumulatedExecutionTimeCurrentThread(cpu));
        assertNull(kernel.getProfileReportLastThread(cpu));
        kernel.registerProfileReportObserver(null);
        assertEquals(2, kernel.getProfileReportLastThread(cpu).get().getReportId());
        assertEquals(1, kernel.getProfileReportCurrentThread(cpu).get().getReportId());
    }
}
