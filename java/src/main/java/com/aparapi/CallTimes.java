package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import dev.lanework.bridge.Launcher;
import java.util.ArrayList;
import java.util.List;

/** Where a kernel's latest call ran and how long it took. Its phases are fetched from the engine only on demand. */
final class CallTimes {
    private static final double NANOSECONDS_PER_MILLISECOND = 1e6;

    private final KernelClass kernelClass;
    private long startedAt;
    private long elapsed;
    private Device device;
    private KernelClass.TotalTime total;
    /** Null if the call ran as Java. */
    private Launcher launcher;

    CallTimes(KernelClass kernelClass) {
        this.kernelClass = kernelClass;
    }

    void start() {
        startedAt = System.nanoTime();
    }

    /** A null device means that the call failed before it had one. */
    void stop(Device ranOn, Launcher kernelLauncher) {
        if (ranOn == null) {
            return;
        }
        elapsed = System.nanoTime() - startedAt;
        if (ranOn != device) {
            device = ranOn;
            total = kernelClass.timeOn(ranOn);
        }
        total.add(elapsed);
        launcher = ranOn instanceof OpenCLDevice ? kernelLauncher : null;
    }

    /** Null before the first call. */
    Device device() {
        return device;
    }

    double executionMilliseconds() {
        return device == null ? Double.NaN : elapsed / NANOSECONDS_PER_MILLISECOND;
    }

    double compileMilliseconds() {
        if (launcher == null) {
            return device == null ? Double.NaN : 0;
        }
        return launcher.nanoseconds(Launcher.Phase.COMPILE) / NANOSECONDS_PER_MILLISECOND;
    }

    double totalMilliseconds(Device on, boolean allThreads) {
        if (on == null) {
            return 0;
        }
        KernelClass.TotalTime time = kernelClass.timeOn(on);
        return (allThreads ? time.allThreads() : time.currentThread()) / NANOSECONDS_PER_MILLISECOND;
    }

    List<ProfileInfo> steps() {
        if (launcher == null) {
            return null;
        }
        List<ProfileInfo> steps = new ArrayList<>();
        long at = launcher.nanoseconds(Launcher.Phase.COMPILE);
        at = addStep(steps, "upload", ProfileInfo.TYPE.R, at, Launcher.Phase.UPLOAD);
        at = addStep(steps, "run", ProfileInfo.TYPE.X, at, Launcher.Phase.RUN);
        addStep(steps, "download", ProfileInfo.TYPE.W, at, Launcher.Phase.DOWNLOAD);
        return steps;
    }

    private long addStep(List<ProfileInfo> steps, String label, ProfileInfo.TYPE type, long at, Launcher.Phase phase) {
        long end = at + launcher.nanoseconds(phase);
        if (end > at) {
            steps.add(new ProfileInfo(label, type.ordinal(), at, end, at, at));
        }
        return end;
    }
}
