package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelDeviceProfile;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelProfile;
import java.lang.ref.WeakReference;

/** The part of {@link Kernel} that tells how long calls took. All instances of a class share these times. */
abstract class KernelTimes extends KernelTransfers {
    /** The milliseconds of this class's latest call, compiling and copying included; NaN before the first. */
    public double getExecutionTime() {
        return profile().getLastExecutionTime();
    }

    /** The milliseconds that this class's latest call spent compiling; NaN before the first. */
    public double getConversionTime() {
        return profile().getLastConversionTime();
    }

    /** The milliseconds of all this class's calls on the device of the latest; NaN before the first. */
    public double getAccumulatedExecutionTime() {
        return profile().getAccumulatedTotalTime();
    }

    /** The milliseconds of all this class's calls on the device; NaN before the first. */
    public double getAccumulatedExecutionTimeAllThreads(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? Double.NaN : times.getCumulativeElapsedTimeAllGlobal() / KernelProfile.MILLION;
    }

    /** The milliseconds of this thread's calls of this class on the device; NaN before any thread's first. */
    public double getAccumulatedExecutionTimeCurrentThread(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? Double.NaN : times.getCumulativeElapsedTimeAllCurrentThread() / KernelProfile.MILLION;
    }

    /** Sets the one observer of this class's calls. Null removes it. */
    public void registerProfileReportObserver(IProfileReportObserver observer) {
        profile().setReportObserver(observer);
    }

    /** The report of this class's latest call on the device; null if there is none, or if an observer is set. */
    public WeakReference<ProfileReport> getProfileReportLastThread(Device device) {
        KernelDeviceProfile times = unobserved(device);
        return times == null ? null : times.getReportLastThread();
    }

    /** Like {@link #getProfileReportLastThread}, among the calls of this thread. */
    public WeakReference<ProfileReport> getProfileReportCurrentThread(Device device) {
        KernelDeviceProfile times = unobserved(device);
        return times == null ? null : times.getReportCurrentThread();
    }

    private KernelDeviceProfile unobserved(Device device) {
        return profile().getReportObserver() == null ? profile().getDeviceProfile(device) : null;
    }

    final KernelProfile profile() {
        return KernelManager.instance().getProfile(((Kernel) this).getClass());
    }
}
