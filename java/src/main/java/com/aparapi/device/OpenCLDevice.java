package com.aparapi.device;

import com.aparapi.internal.opencl.OpenCLPlatform;
import dev.lanework.bridge.Backend;
import dev.lanework.bridge.NativeDevice;
import java.util.ArrayList;
import java.util.List;

/** A device that runs compiled kernels. It has this name whichever back end drives it, because programs cast to it. */
public class OpenCLDevice extends Device implements Comparable<Device> {
    private final OpenCLPlatform platform;
    private final NativeDevice device;

    OpenCLDevice(OpenCLPlatform platform, NativeDevice device) {
        this.platform = platform;
        this.device = device;
        type = Devices.typeOf(device.backend());
        maxWorkGroupSize = device.maxGroupSize();
        maxWorkItemSize = device.maxLocalSizes();
    }

    /** The devices of one kind, or all of them for null. */
    public static List<OpenCLDevice> listDevices(TYPE type) {
        List<OpenCLDevice> devices = new ArrayList<>();
        for (Backend backend : Backend.values()) {
            if (type == null || type == Devices.typeOf(backend)) {
                devices.addAll(Devices.of(backend));
            }
        }
        return devices;
    }

    /** The engine's side of this device. It is not for programs. */
    public NativeDevice nativeDevice() {
        return device;
    }

    /** The back end that drives this device. */
    public OpenCLPlatform getOpenCLPlatform() {
        return platform;
    }

    /** The maker's name for the processor or the card. */
    public String getName() {
        return device.name();
    }

    /** The processors that the JVM is allowed, or a card's multiprocessors. */
    public int getMaxComputeUnits() {
        return device.computeUnits();
    }

    /** The most bytes of local memory in a group. */
    public long getLocalMemSize() {
        return device.groupMemoryBytes();
    }

    /** The device's memory, in bytes. */
    public long getGlobalMemSize() {
        return device.memoryBytes();
    }

    /** The most bytes in one array. */
    public long getMaxMemAllocSize() {
        return device.memoryBytes();
    }

    @Override
    public long getDeviceId() {
        return (device.backend().ordinal() + 1L) << Integer.SIZE | device.index();
    }

    @Override
    public String getShortDescription() {
        return platform.getVendor() + "<" + type + ">";
    }

    /** The value of {@code lanework.device} that chooses this device, and its name. */
    @Override
    public String toString() {
        return Devices.settingOf(device.backend()) + (type == TYPE.CPU ? "" : ":" + device.index())
                + " (" + getName() + ")";
    }
}
