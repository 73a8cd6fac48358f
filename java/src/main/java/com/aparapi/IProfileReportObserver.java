package com.aparapi;

import com.aparapi.device.Device;
import java.lang.ref.WeakReference;

/** Is told the times of each call of one kernel class. */
public interface IProfileReportObserver {
    /** Runs on the calling thread as a call ends. Its next call overwrites the report: clone it to keep it. */
    void receiveReport(Class<? extends Kernel> kernelClass, Device device, WeakReference<ProfileReport> report);
}
