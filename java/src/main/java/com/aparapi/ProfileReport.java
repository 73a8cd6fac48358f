package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.kernel.ProfilingEvent;
import java.util.List;

/** The times of one call, in milliseconds. A stage is the ordinal of a {@link ProfilingEvent}. */
public final class ProfileReport {
    private final long threadId;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    private final long[] reachedAt = new long[ProfilingEvent.values().length];
    private long reportId;

    /** Makes a report in which every time is 0. */
    public ProfileReport(long threadId, Class<? extends Kernel> kernelClass, Device device) {
        this.threadId = threadId;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    /** Makes this the report of a call that reached each stage at these nanoseconds. */
    public void setProfileReport(long reportId, long[] reachedAt) {
        this.reportId = reportId;
        System.arraycopy(reachedAt, 0, this.reachedAt, 0, this.reachedAt.length);
    }

    /** The call's number among those of its class on its device, from 1. */
    public long getReportId() {
        return reportId;
    }

    /** The id of the thread that made the call. */
    public long getThreadId() {
        return threadId;
    }

    /** The kernel's class. */
    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    /** Where the call ran. */
    public Device getDevice() {
        return device;
    }

    /** The names of the stages, in order. */
    public List<String> getStageNames() {
        return List.of(ProfilingEvent.getStagesNames());
    }

    /** The number of stages. */
    public int getNumberOfStages() {
        return reachedAt.length;
    }

    /** The name of a stage. */
    public String getStageName(int stage) {
        return ProfilingEvent.values()[stage].name();
    }

    /** The time from the stage before to this one. */
    public double getElapsedTime(int stage) {
        return getElapsedTime(Math.max(0, stage - 1), stage);
    }

    /** The time between two stages. */
    public double getElapsedTime(int from, int to) {
        return (reachedAt[to] - reachedAt[from]) / KernelProfile.MILLION;
    }

    /** The whole call, compiling and copying included. */
    public double getExecutionTime() {
        return getElapsedTime(0, ProfilingEvent.EXECUTED.ordinal());
    }

    /** The part of the call that was spent compiling. */
    public double getConversionTime() {
        return getElapsedTime(0, ProfilingEvent.PREPARE_EXECUTE.ordinal());
    }

    /** A copy that later calls leave alone. */
    @Override
    public ProfileReport clone() {
        ProfileReport copy = new ProfileReport(threadId, kernelClass, device);
        copy.setProfileReport(reportId, reachedAt);
        return copy;
    }
}
