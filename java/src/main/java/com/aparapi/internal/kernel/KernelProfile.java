package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The times of one kernel class, on each device that it has run on. */
public class KernelProfile {
    /** The nanoseconds in a millisecond. */
    public static final double MILLION = 1e6;

    private final Class<? extends Kernel> kernelClass;
    private final Map<Device, KernelDeviceProfile> devices = new ConcurrentHashMap<>();
    private volatile KernelDeviceProfile last;
    private volatile IProfileReportObserver observer;

    /** Makes a profile with no calls. */
    public KernelProfile(Class<? extends Kernel> kernelClass) {
        this.kernelClass = kernelClass;
    }

    /** Adds a call that this thread has ended, given in nanoseconds. It is not for programs. */
    public KernelDeviceProfile record(Device device, long compiling, long whole) {
        KernelDeviceProfile profile = last;
        if (profile == null || !profile.device().equals(device)) {
            devices.putIfAbsent(device, new KernelDeviceProfile(this, kernelClass, device));
            profile = devices.get(device);
            last = profile;
        }
        profile.record(compiling, whole);
        return profile;
    }

    /** The milliseconds of the latest call; NaN before the first. */
    public double getLastExecutionTime() {
        return lastTimeTo(ProfilingEvent.EXECUTED);
    }

    /** The milliseconds that the latest call spent compiling; NaN before the first. */
    public double getLastConversionTime() {
        return lastTimeTo(ProfilingEvent.PREPARE_EXECUTE);
    }

    private double lastTimeTo(ProfilingEvent stage) {
        return last == null ? Double.NaN : last.getElapsedTimeLastThread(0, stage.ordinal());
    }

    /** The milliseconds of all calls on the device of the latest; NaN before the first. */
    public double getAccumulatedTotalTime() {
        return last == null ? Double.NaN : last.getCumulativeElapsedTimeAllGlobal() / MILLION;
    }

    /** The times on the device of the latest call, or null. */
    public KernelDeviceProfile getLastDeviceProfile() {
        return last;
    }

    /** The times on one device, or null if the class has not run there. */
    public KernelDeviceProfile getDeviceProfile(Device device) {
        return device == null ? null : devices.get(device);
    }

    /** The devices that the class has run on, sorted. */
    public Collection<Device> getDevices() {
        return new TreeMap<>(devices).keySet();
    }

    /** The times on each of {@link #getDevices}. */
    public Collection<KernelDeviceProfile> getDeviceProfiles() {
        return new TreeMap<>(devices).values();
    }

    /** Sets the observer of this class's calls. Null removes it. */
    public void setReportObserver(IProfileReportObserver observer) {
        this.observer = observer;
    }

    /** The observer, or null. */
    public IProfileReportObserver getReportObserver() {
        return observer;
    }
}
