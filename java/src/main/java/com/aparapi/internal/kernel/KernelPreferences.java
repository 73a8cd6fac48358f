package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.Devices;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The devices that a kernel class tries, in order. Until the program states some, a class follows its manager's
 * defaults; and if none are stated there either, the choice is open and {@code lanework.device} makes it.
 */
public class KernelPreferences {
    /** Weak, because the kernel's class holds this object and must not keep a replaced manager alive. */
    private final WeakReference<KernelManager> manager;
    private final Class<? extends Kernel> kernelClass;
    private final Set<Device> failed = new LinkedHashSet<>();
    private volatile List<Device> stated;

    /** Makes preferences that state nothing. A null class stands for the manager's defaults. */
    public KernelPreferences(KernelManager manager, Class<? extends Kernel> kernelClass) {
        this.manager = new WeakReference<>(manager);
        this.kernelClass = kernelClass;
    }

    /** The class, or null for a manager's defaults. */
    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    /** The devices that the program has stated, or null if it leaves the choice open. It is not for programs. */
    public List<Device> statedDevices() {
        KernelManager owner = stated != null || kernelClass == null ? null : manager.get();
        KernelPreferences defaults = owner == null ? null : owner.getDefaultPreferences();
        return defaults == null ? stated : defaults.stated;
    }

    synchronized void state(Collection<Device> devices) {
        stated = List.copyOf(devices);
        failed.clear();
    }

    /** The devices that the kernel allows, in order. A null kernel allows all. */
    public List<Device> getPreferredDevices(Kernel kernel) {
        List<Device> devices = statedDevices();
        List<Device> allowed = new ArrayList<>();
        for (Device device : devices != null ? devices : allDevices()) {
            if (kernel == null || kernel.isAllowDevice(device)) {
                allowed.add(device);
            }
        }
        return List.copyOf(allowed);
    }

    private static Set<Device> allDevices() {
        Set<Device> devices = new LinkedHashSet<>(List.of(Devices.best()));
        devices.addAll(OpenCLDevice.listDevices(null));
        devices.addAll(List.of(JavaDevice.ALTERNATIVE_ALGORITHM, JavaDevice.THREAD_POOL));
        return devices;
    }

    /** The first of {@link #getPreferredDevices}, or null. */
    public Device getPreferredDevice(Kernel kernel) {
        // Listing every device would open every driver.
        if (statedDevices() == null && (kernel == null || kernel.isAllowDevice(Devices.best()))) {
            return Devices.best();
        }
        List<Device> devices = getPreferredDevices(kernel);
        return devices.isEmpty() ? null : devices.get(0);
    }

    /** Whether the device is in the list. */
    public boolean isDeviceAmongPreferredDevices(Device device) {
        return device != null && getPreferredDevices(null).contains(device);
    }

    /** Notes that the device has declined a call. It is not for programs. */
    public synchronized void markDeviceFailed(Device device) {
        failed.add(device);
    }

    /** The devices that have declined a call. They stay in the list, because other fields or sizes may suit them. */
    public synchronized List<Device> getFailedDevices() {
        return new ArrayList<>(failed);
    }
}
