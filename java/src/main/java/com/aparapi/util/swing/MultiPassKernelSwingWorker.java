package com.aparapi.util.swing;

import com.aparapi.Kernel;
import com.aparapi.internal.kernel.KernelRunner;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;
import javax.swing.Timer;

/** Runs a kernel in the background, and tells Swing's thread which pass it has reached. */
public abstract class MultiPassKernelSwingWorker extends SwingWorker<Void, Void> {
    /** The milliseconds between reports, unless {@link #getPollIntervalMillis} is overridden. */
    public static final int DEFAULT_POLL_INTERVAL = 50;

    private final Kernel kernel;

    /** Makes a worker for one call of the kernel. */
    protected MultiPassKernelSwingWorker(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Calls {@code execute} on the kernel. It runs in the background. */
    protected abstract void executeKernel(Kernel kernel);

    /** Is given {@link Kernel#getCurrentPass} on Swing's thread: at intervals, and -1 after the call. */
    protected abstract void updatePassId(int passId);

    /** The milliseconds between reports. */
    protected int getPollIntervalMillis() {
        return DEFAULT_POLL_INTERVAL;
    }

    /** Ends the call after its current pass. */
    public void cancelExecution() {
        kernel.cancelMultiPass();
    }

    @Override
    protected final Void doInBackground() throws Exception {
        Timer reports = new Timer(getPollIntervalMillis(), tick -> updatePassId(kernel.getCurrentPass()));
        reports.start();
        try {
            executeKernel(kernel);
        } finally {
            reports.stop();
            SwingUtilities.invokeLater(() -> updatePassId(KernelRunner.PASS_ID_COMPLETED_EXECUTION));
        }
        return null;
    }
}
