package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * The times of one kernel class on one device, in milliseconds unless a method says otherwise. A stage given as a
 * number is the ordinal of a {@link ProfilingEvent}. The time of a call that has not been made is NaN.
 */
public class KernelDeviceProfile {
    private static final int COMPILED = ProfilingEvent.OPENCL_COMPILED.ordinal();
    private static final int EXECUTED = ProfilingEvent.EXECUTED.ordinal();

    private final KernelProfile parent;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    /** Not a ThreadLocal, through which every calling thread would keep the kernel's class loader alive. */
    private final Map<Thread, ThreadCalls> threads = new WeakHashMap<>();
    /** For each stage, the nanoseconds that all calls took to reach it. */
    private final long[] totals = new long[EXECUTED + 1];
    private long calls;
    private ThreadCalls last;

    /** Makes a profile with no calls. It reports to the parent's observer. */
    public KernelDeviceProfile(KernelProfile parent, Class<? extends Kernel> kernelClass, Device device) {
        this.parent = parent;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    Device device() {
        return device;
    }

    void record(long compiling, long whole) {
        ThreadCalls own;
        synchronized (this) {
            own = ofThisThread();
            Arrays.fill(own.reachedAt, 0, COMPILED, 0);
            Arrays.fill(own.reachedAt, COMPILED, EXECUTED, compiling);
            own.reachedAt[EXECUTED] = whole;
            count(own);
        }
        tellObserver(own);
    }

    /** Notes that a call on this thread has reached a stage now. The last stage ends the call. */
    public void onEvent(ProfilingEvent stage) {
        ThreadCalls own;
        synchronized (this) {
            own = ofThisThread();
            Arrays.fill(own.reachedAt, stage.ordinal(), EXECUTED + 1, System.nanoTime());
            if (stage != ProfilingEvent.EXECUTED) {
                return;
            }
            count(own);
        }
        tellObserver(own);
    }

    private ThreadCalls ofThisThread() {
        Thread thread = Thread.currentThread();
        ThreadCalls own = threads.get(thread);
        if (own == null) {
            own = new ThreadCalls(new ProfileReport(thread.getId(), kernelClass, device));
            threads.put(thread, own);
        }
        return own;
    }

    private void count(ThreadCalls own) {
        for (int stage = 1; stage <= EXECUTED; stage++) {
            long time = own.reachedAt[stage] - own.reachedAt[0];
            own.totals[stage] += time;
            totals[stage] += time;
        }
        own.report.setProfileReport(++calls, own.reachedAt);
        last = own;
    }

    private void tellObserver(ThreadCalls own) {
        IProfileReportObserver observer = parent.getReportObserver();
        if (observer != null) {
            observer.receiveReport(kernelClass, device, own.reference);
        }
    }

    /** The report of this thread's latest call, or null. */
    public synchronized WeakReference<ProfileReport> getReportCurrentThread() {
        ThreadCalls own = threads.get(Thread.currentThread());
        return own == null ? null : own.reference;
    }

    /** The report of the latest call, or null. */
    public synchronized WeakReference<ProfileReport> getReportLastThread() {
        return last == null ? null : last.reference;
    }

    /** The time of one stage in this thread's latest call. */
    public double getElapsedTimeCurrentThread(int stage) {
        return getElapsedTimeCurrentThread(Math.max(0, stage - 1), stage);
    }

    /** The time between two stages in this thread's latest call. */
    public synchronized double getElapsedTimeCurrentThread(int from, int to) {
        return between(threads.get(Thread.currentThread()), from, to);
    }

    /** The time of one stage in the latest call. */
    public double getElapsedTimeLastThread(int stage) {
        return getElapsedTimeLastThread(Math.max(0, stage - 1), stage);
    }

    /** The time between two stages in the latest call. */
    public synchronized double getElapsedTimeLastThread(int from, int to) {
        return between(last, from, to);
    }

    private static double between(ThreadCalls thread, int from, int to) {
        return thread == null ? Double.NaN : thread.report.getElapsedTime(from, to);
    }

    /** The time of one stage, summed over this thread's calls. */
    public synchronized double getCumulativeElapsedTimeCurrrentThread(ProfilingEvent stage) {
        ThreadCalls own = threads.get(Thread.currentThread());
        return own == null ? Double.NaN : ofStage(own.totals, stage);
    }

    /** The nanoseconds of all this thread's calls. */
    public synchronized double getCumulativeElapsedTimeAllCurrentThread() {
        ThreadCalls own = threads.get(Thread.currentThread());
        return own == null ? 0 : own.totals[EXECUTED];
    }

    /** The time of one stage, summed over all calls. */
    public synchronized double getCumulativeElapsedTimeGlobal(ProfilingEvent stage) {
        return ofStage(totals, stage);
    }

    /** The nanoseconds of all calls. */
    public synchronized double getCumulativeElapsedTimeAllGlobal() {
        return totals[EXECUTED];
    }

    private static double ofStage(long[] sums, ProfilingEvent stage) {
        return (sums[stage.ordinal()] - sums[Math.max(0, stage.ordinal() - 1)]) / KernelProfile.MILLION;
    }

    /** The titles of the columns in a row. */
    public static String getTableHeader() {
        return String.format("%-28s %10s %14s %14s %14s", "Device", "Calls", "Compile ms", "Execute ms", "Total ms");
    }

    /** The latest call, as a row. */
    public synchronized String getLastAsTableRow() {
        return row(Math.min(1, calls), between(last, 0, EXECUTED - 1), between(last, 0, EXECUTED));
    }

    /** The sum of all calls, as a row. */
    public synchronized String getCumulativeAsTableRow() {
        return totalsDividedBy(1);
    }

    /** The mean of all calls, as a row. */
    public synchronized String getAverageAsTableRow() {
        return totalsDividedBy(calls);
    }

    private String totalsDividedBy(long divisor) {
        double scale = divisor * KernelProfile.MILLION;
        return row(calls, totals[EXECUTED - 1] / scale, totals[EXECUTED] / scale);
    }

    private String row(long count, double compiling, double whole) {
        return String.format(Locale.ROOT, "%-28s %10d %14.3f %14.3f %14.3f",
                device.getShortDescription(), count, compiling, whole - compiling, whole);
    }

    @Override
    public String toString() {
        return "Times of " + kernelClass.getName() + " on " + device;
    }

    /** One thread's calls. Its report is reused, so that a call allocates nothing. */
    private static final class ThreadCalls {
        final long[] reachedAt = new long[EXECUTED + 1];
        final long[] totals = new long[EXECUTED + 1];
        final ProfileReport report;
        final WeakReference<ProfileReport> reference;

        ThreadCalls(ProfileReport report) {
            this.report = report;
            reference = new WeakReference<>(report);
        }
    }
}
