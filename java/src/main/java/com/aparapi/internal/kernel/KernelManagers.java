package com.aparapi.internal.kernel;

import com.aparapi.device.Device;
import java.util.List;

/** Managers to give to {@link KernelManager#setKernelManager}. */
public class KernelManagers {
    /** Runs kernels on Java threads. */
    public static final KernelManager JTP_ONLY = only(Device.TYPE.JTP);
    /** Runs kernels as Java, one work-item at a time. */
    public static final KernelManager SEQUENTIAL_ONLY = only(Device.TYPE.SEQ);

    /** Makes an object with no state. */
    public KernelManagers() {}

    private static KernelManager only(Device.TYPE type) {
        return new KernelManager() {
            @Override
            protected List<Device.TYPE> getPreferredDeviceTypes() {
                return List.of(type);
            }
        };
    }
}
