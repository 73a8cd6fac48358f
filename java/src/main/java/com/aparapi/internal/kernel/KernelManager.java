package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.Devices;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Holds each kernel class's preferred devices and times. To state which devices kernels run on, call a setter, or
 * override a protected method and install the subclass. Those methods are called from the constructor.
 */
public class KernelManager {
    private static final List<Device.TYPE> STOCK_TYPES =
            List.of(Device.TYPE.ACC, Device.TYPE.GPU, Device.TYPE.CPU, Device.TYPE.ALT, Device.TYPE.JTP);

    private static volatile KernelManager instance = new KernelManager(false);

    private final KernelRecords records = new KernelRecords(this);
    private volatile KernelPreferences defaults = new KernelPreferences(this, null);

    static {
        if (Config.dumpProfilesOnExit) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                StringBuilder report = new StringBuilder();
                instance.reportProfilingSummary(report);
                System.out.print(report);
            }));
        }
    }

    /** Makes a manager, and calls {@link #setup}. */
    protected KernelManager() {
        this(true);
    }

    /** The first manager has no hooks to call, and so opens no driver. */
    @SuppressWarnings("this-escape")
    private KernelManager(boolean callHooks) {
        if (callHooks) {
            setup();
        }
    }

    /** The manager in use. */
    public static KernelManager instance() {
        return instance;
    }

    /** Replaces the manager, and with it every class's preferences, times and observer. */
    public static void setKernelManager(KernelManager manager) {
        if (manager == null) {
            throw new IllegalArgumentException("The kernel manager is null");
        }
        instance = manager;
    }

    /** The manager's one instance of the class, made at first by the constructor that takes nothing. */
    public static <T extends Kernel> T sharedKernelInstance(Class<T> kernelClass) {
        return kernelClass.cast(instance.records.get(kernelClass).sharedInstance());
    }

    /** Sets the defaults to {@link #createDefaultPreferences}. */
    protected void setup() {
        defaults = createDefaultPreferences();
    }

    /** Prefers {@link #createDefaultPreferredDevices}; but if no override has changed those, leaves the choice open. */
    protected KernelPreferences createDefaultPreferences() {
        KernelPreferences preferences = new KernelPreferences(this, null);
        List<Device> devices = new ArrayList<>(createDefaultPreferredDevices());
        if (getPreferredDeviceTypes() != STOCK_TYPES
                || !devices.equals(new ArrayList<>(new KernelManager(false).createDefaultPreferredDevices()))) {
            preferences.state(devices);
        }
        return preferences;
    }

    /** The devices of each of {@link #getPreferredDeviceTypes}, in turn. */
    protected LinkedHashSet<Device> createDefaultPreferredDevices() {
        LinkedHashSet<Device> devices = new LinkedHashSet<>();
        for (Device.TYPE type : getPreferredDeviceTypes()) {
            devices.addAll(devicesOf(type));
        }
        return devices;
    }

    private List<? extends Device> devicesOf(Device.TYPE type) {
        if (JavaDevice.ofType(type) != null) {
            return List.of(JavaDevice.ofType(type));
        }
        List<OpenCLDevice> devices = OpenCLDevice.listDevices(type);
        if (type != Device.TYPE.CPU) {
            devices.sort(type == Device.TYPE.GPU ? getDefaultGPUComparator() : getDefaultAcceleratorComparator());
        }
        // The program has named a kind, and left open which device of that kind.
        Device named = Devices.named();
        if (devices.remove(named)) {
            devices.add(0, (OpenCLDevice) named);
        }
        return devices;
    }

    /** The kinds of device to try, in order. */
    protected List<Device.TYPE> getPreferredDeviceTypes() {
        return STOCK_TYPES;
    }

    /** Sorts accelerators: the most compute units first. */
    protected Comparator<OpenCLDevice> getDefaultAcceleratorComparator() {
        return Comparator.comparingInt(OpenCLDevice::getMaxComputeUnits).reversed();
    }

    /** Sorts graphics cards by {@link #selectLhs}. A card's CUDA device stays ahead of its OpenCL one. */
    protected Comparator<OpenCLDevice> getDefaultGPUComparator() {
        return (left, right) -> Boolean.compare(selectLhs(right, left), selectLhs(left, right));
    }

    /** Whether the left device has more compute units. */
    protected static boolean selectLhs(OpenCLDevice left, OpenCLDevice right) {
        return left.getMaxComputeUnits() > right.getMaxComputeUnits();
    }

    /** Whether the left device is better by kind, then by largest group, then by memory. */
    protected static boolean selectLhsIfCUDA(OpenCLDevice left, OpenCLDevice right) {
        return Comparator.comparingInt((OpenCLDevice device) -> -device.getType().rank)
                .thenComparingInt(OpenCLDevice::getMaxWorkGroupSize)
                .thenComparingLong(OpenCLDevice::getGlobalMemSize)
                .compare(left, right) > 0;
    }

    /** The first of the default devices, or null if the list is empty. */
    public Device bestDevice() {
        return getDefaultPreferences().getPreferredDevice(null);
    }

    /** What a class follows until it has preferences of its own. */
    public KernelPreferences getDefaultPreferences() {
        return defaults;
    }

    /** States the devices to try, in order, for classes with no preferences of their own. */
    public void setDefaultPreferredDevices(LinkedHashSet<Device> devices) {
        getDefaultPreferences().state(devices);
    }

    /** The preferences of the kernel's class. */
    public KernelPreferences getPreferences(Kernel kernel) {
        return records.get(kernel.getClass()).preferences;
    }

    /** States the devices to try, in order, for every instance of the kernel's class. */
    public void setPreferredDevices(Kernel kernel, LinkedHashSet<Device> devices) {
        getPreferences(kernel).state(devices);
    }

    /** The times of a class. */
    public KernelProfile getProfile(Class<? extends Kernel> kernelClass) {
        return records.get(kernelClass).profile;
    }

    /** Appends where each class last ran and which devices have declined it; and if asked, its mean times. */
    public void reportDeviceUsage(StringBuilder report, boolean withTimes) {
        for (KernelRecords.Record record : records.called()) {
            List<Device> failed = record.preferences.getFailedDevices();
            report.append(record.type.getName() + " last ran on " + record.profile.getLastDeviceProfile().device());
            report.append(failed.isEmpty() ? "\n" : "; declined by " + failed + "\n");
            if (withTimes) {
                report.append("  " + KernelDeviceProfile.getTableHeader() + "\n");
                for (KernelDeviceProfile times : record.profile.getDeviceProfiles()) {
                    report.append("  " + times.getAverageAsTableRow() + "\n");
                }
            }
        }
    }

    /** Appends the mean times of each class on each device. */
    public void reportProfilingSummary(StringBuilder report) {
        reportDeviceUsage(report, true);
    }

    /** The same as the methods of {@link Device} that find a device by kind. */
    public static class DeprecatedMethods {
        /** Makes an object with no state. */
        public DeprecatedMethods() {}

        /** See {@link Device#first}. */
        public static Device firstDevice(Device.TYPE type) {
            return Device.first(type);
        }

        /** See {@link Device#bestGPU}. */
        public static Device bestGPU() {
            return Device.bestGPU();
        }

        /** See {@link Device#bestACC}. */
        public static Device bestACC() {
            return Device.bestACC();
        }
    }
}
