package com.aparapi.device;

import com.aparapi.internal.opencl.OpenCLPlatform;
import com.aparapi.opencl.OpenCL;
import dev.lanework.bridge.Backend;
import dev.lanework.bridge.NativeDevice;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A device that runs compiled kernels. It has this name whichever back end drives it, because programs cast to it. */
public class OpenCLDevice extends Device implements Comparable<Device> {
    /** Picks a device. */
    public interface DeviceSelector {
        /** A device to end the search with, or null to go on. */
        OpenCLDevice select(OpenCLDevice device);
    }

    /** Ranks devices. */
    public interface DeviceComparitor {
        /** The better of the two. */
        OpenCLDevice select(OpenCLDevice best, OpenCLDevice next);
    }

    private static volatile IOpenCLDeviceConfigurator configurator;

    private final OpenCLPlatform platform;
    private final long id;
    /** Null in an object that a program made. */
    private final NativeDevice device;
    private final AtomicBoolean configuring = new AtomicBoolean();
    private volatile String name;
    private volatile int computeUnits;
    private volatile long localMemory;
    private volatile long globalMemory;
    private volatile long maxAllocation;
    private volatile boolean sharedMemory = true;

    /** Makes a stand-in, for testing code that selects or configures devices. It cannot run a kernel. */
    public OpenCLDevice(OpenCLPlatform platform, long id, TYPE type) {
        this.platform = platform;
        this.id = id;
        this.type = type;
        device = null;
    }

    OpenCLDevice(OpenCLPlatform platform, NativeDevice device) {
        this.platform = platform;
        id = (device.backend().ordinal() + 1L) << Integer.SIZE | device.index();
        this.device = device;
        type = device.kind() == NativeDevice.Kind.CPU ? TYPE.CPU
                : device.kind() == NativeDevice.Kind.GPU ? TYPE.GPU : TYPE.ACC;
        maxWorkGroupSize = device.maxGroupSize();
        maxWorkItemSize = device.maxLocalSizes();
        name = device.name();
        computeUnits = device.computeUnits();
        localMemory = device.groupMemoryBytes();
        globalMemory = device.memoryBytes();
        maxAllocation = device.maxAllocationBytes();
    }

    /** Applies it to each device that is found from now on. Null applies nothing. */
    public static void setConfigurator(IOpenCLDeviceConfigurator configurator) {
        OpenCLDevice.configurator = configurator;
    }

    /** Applies the configurator, unless it is being applied already. */
    public void configure() {
        IOpenCLDeviceConfigurator current = configurator;
        if (current != null && configuring.compareAndSet(false, true)) {
            try {
                current.configure(this);
            } finally {
                configuring.set(false);
            }
        }
    }

    /** The first answer that is not null, or null. */
    public static OpenCLDevice select(DeviceSelector selector) {
        for (OpenCLDevice device : listDevices(null)) {
            OpenCLDevice selected = selector.select(device);
            if (selected != null) {
                return selected;
            }
        }
        return null;
    }

    /** The best of all devices, or null if there are none. */
    public static OpenCLDevice select(DeviceComparitor comparator) {
        return select(comparator, null);
    }

    /** The best device of a kind, or null if there are none. */
    public static OpenCLDevice select(DeviceComparitor comparator, TYPE type) {
        OpenCLDevice best = null;
        for (OpenCLDevice device : listDevices(type)) {
            best = best == null ? device : comparator.select(best, device);
        }
        return best;
    }

    /** Like {@link #bind(Class, String)}, with the source that the interface's annotations give. */
    public <T extends OpenCL<T>> T bind(Class<T> kernels) {
        return bind(kernels, (String) null);
    }

    /** Like {@link #bind(Class, String)}, with source in UTF-8. The stream is closed. */
    public <T extends OpenCL<T>> T bind(Class<T> kernels, InputStream source) {
        return bind(kernels, source == null ? null : BoundInterface.read(source));
    }

    /**
     * Builds OpenCL C for this hardware's OpenCL driver. Each method of the result runs the kernel of its name. Throws
     * IllegalStateException if there is no such driver, or with the driver's log if the source does not build.
     */
    public <T extends OpenCL<T>> T bind(Class<T> kernels, String source) {
        BoundInterface bound = new BoundInterface(kernels, source, Devices.withOpenCL(this));
        return kernels.cast(Proxy.newProxyInstance(kernels.getClassLoader(), new Class<?>[] {kernels}, bound));
    }

    /** The devices of one kind, or all of them for null. */
    public static List<OpenCLDevice> listDevices(TYPE type) {
        List<OpenCLDevice> devices = new ArrayList<>();
        for (Backend backend : Backend.values()) {
            devices.addAll(Devices.ofType(backend, type));
        }
        return devices;
    }

    /** The engine's side of this device. It is not for programs. */
    public NativeDevice nativeDevice() {
        if (device == null) {
            throw new IllegalArgumentException(this + " cannot run kernels: use a device from listDevices");
        }
        return device;
    }

    /** The back end that drives this device. */
    public OpenCLPlatform getOpenCLPlatform() {
        return platform;
    }

    /** The maker's name for the processor or the card. */
    public String getName() {
        return name;
    }

    /** Changes what this object reports, and not what the device does. */
    public void setName(String name) {
        this.name = name;
    }

    /** The processors that the JVM is allowed, or a card's multiprocessors. */
    public int getMaxComputeUnits() {
        return computeUnits;
    }

    /** Changes what this object reports, and not what the device does. */
    public void setMaxComputeUnits(int computeUnits) {
        this.computeUnits = computeUnits;
    }

    /** The most bytes of local memory in a group. */
    public long getLocalMemSize() {
        return localMemory;
    }

    /** Changes what this object reports, and not what the device does. */
    public void setLocalMemSize(long localMemory) {
        this.localMemory = localMemory;
    }

    /** The device's memory, in bytes. */
    public long getGlobalMemSize() {
        return globalMemory;
    }

    /** Changes what this object reports, and not what the device does. */
    public void setGlobalMemSize(long globalMemory) {
        this.globalMemory = globalMemory;
    }

    /** The most bytes in one array. */
    public long getMaxMemAllocSize() {
        return maxAllocation;
    }

    /** Changes what this object reports, and not what the device does. */
    public void setMaxMemAllocSize(long maxAllocation) {
        this.maxAllocation = maxAllocation;
    }

    /** Changes the largest local size in one dimension. */
    public void setMaxWorkItemSize(int dimension, int size) {
        maxWorkItemSize[dimension] = size;
    }

    /** What {@link #setSharedMemory} was last given; at first true. */
    public boolean isSharedMemory() {
        return sharedMemory;
    }

    /** Has no effect on kernels: a driver is never given the Java heap. */
    public void setSharedMemory(boolean sharedMemory) {
        this.sharedMemory = sharedMemory;
    }

    @Override
    public long getDeviceId() {
        return id;
    }

    @Override
    public String getShortDescription() {
        return (platform == null ? "" : platform.getVendor()) + "<" + type + ">";
    }

    /** The value of {@code lanework.device} that chooses this device, and its name. */
    @Override
    public String toString() {
        if (device == null) {
            return "stand-in device " + id;
        }
        return Devices.settingOf(device.backend()) + (device.backend() == Backend.CPU ? "" : ":" + device.index())
                + " (" + getName() + ")";
    }
}
