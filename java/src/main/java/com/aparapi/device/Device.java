package com.aparapi.device;

import com.aparapi.Range;
import com.aparapi.internal.kernel.KernelManager;
import java.util.List;

/** Something that runs kernels. A range made by a device runs on it. Devices are equal if their ids are. */
public abstract class Device implements Comparable<Device> {
    /** The kinds of device. */
    public enum TYPE {
        /** None of the others. */
        UNKNOWN(Integer.MAX_VALUE),
        /** A graphics card. */
        GPU(2),
        /** Compiled code on the processor. */
        CPU(3),
        /** Java threads. */
        JTP(5),
        /** Java, one work-item at a time. */
        SEQ(6),
        /** An accelerator of another kind. */
        ACC(1),
        /** The kernel's own fallback algorithm. */
        ALT(4);

        /** Devices sort by this, lowest first. */
        public final int rank;

        TYPE(int rank) {
            this.rank = rank;
        }
    }

    /** The kind of device. */
    protected TYPE type = TYPE.UNKNOWN;
    /** The most work-items in a group. */
    protected int maxWorkGroupSize;
    /** The most dimensions in a range. */
    protected int maxWorkItemDimensions = 3;
    /** The largest local size in each dimension. */
    protected int[] maxWorkItemSize = new int[3];

    /** Makes a device of unknown type. */
    public Device() {}

    /** The first device that the {@link KernelManager} prefers. */
    public static Device best() {
        return KernelManager.instance().bestDevice();
    }

    /** The first graphics card that the program prefers; with no preferences, the largest. Null if there is none. */
    public static Device bestGPU() {
        if (stated() != null) {
            return firstGPU();
        }
        OpenCLDevice best = null;
        for (OpenCLDevice device : OpenCLDevice.listDevices(TYPE.GPU)) {
            if (best == null || device.getMaxComputeUnits() > best.getMaxComputeUnits()) {
                best = device;
            }
        }
        return best;
    }

    /** The first accelerator of another kind, or null. */
    public static Device bestACC() {
        return first(TYPE.ACC);
    }

    /** The first device of a kind, among those that the program prefers if it has stated any; or null. */
    public static Device first(TYPE type) {
        List<Device> stated = stated();
        if (stated == null) {
            Device java = JavaDevice.ofType(type);
            return java != null ? java : Devices.firstOfType(type);
        }
        for (Device device : stated) {
            if (device.getType() == type) {
                return device;
            }
        }
        return null;
    }

    private static List<Device> stated() {
        return KernelManager.instance().getDefaultPreferences().statedDevices();
    }

    /** The first graphics card, or null. */
    public static Device firstGPU() {
        return first(TYPE.GPU);
    }

    /** The compiled CPU device, or null. */
    public static Device firstCPU() {
        return first(TYPE.CPU);
    }

    /** A few words that name the device. */
    public abstract String getShortDescription();

    /** A number that no other device has. */
    public abstract long getDeviceId();

    /** The kind of device. */
    public TYPE getType() {
        return type;
    }

    /** Changes the kind that this object reports. */
    public void setType(TYPE type) {
        this.type = type;
    }

    /** Changes the number that this object reports. */
    public void setMaxWorkItemDimensions(int maxWorkItemDimensions) {
        this.maxWorkItemDimensions = maxWorkItemDimensions;
    }

    /** The most dimensions in a range. */
    public int getMaxWorkItemDimensions() {
        return maxWorkItemDimensions;
    }

    /** The most work-items in a group. */
    public int getMaxWorkGroupSize() {
        return maxWorkGroupSize;
    }

    /** Changes the limit that ranges are derived from and checked against. */
    public void setMaxWorkGroupSize(int maxWorkGroupSize) {
        this.maxWorkGroupSize = maxWorkGroupSize;
    }

    /** The largest local size in each dimension. */
    public int[] getMaxWorkItemSize() {
        return maxWorkItemSize;
    }

    /** Changes the three limits that ranges are derived from and checked against. */
    public void setMaxWorkItemSize(int[] maxWorkItemSize) {
        this.maxWorkItemSize = maxWorkItemSize;
    }

    /** A 1-D range on this device, with a derived local size. */
    public Range createRange(int size) {
        return Range.create(this, size);
    }

    /** A 1-D range on this device, with a given local size. */
    public Range createRange(int size, int localSize) {
        return Range.create(this, size, localSize);
    }

    /** A 2-D range on this device, with derived local sizes. */
    public Range createRange2D(int width, int height) {
        return Range.create2D(this, width, height);
    }

    /** A 2-D range on this device, with given local sizes. */
    public Range createRange2D(int width, int height, int localWidth, int localHeight) {
        return Range.create2D(this, width, height, localWidth, localHeight);
    }

    /** A 3-D range on this device, with derived local sizes. */
    public Range createRange3D(int width, int height, int depth) {
        return Range.create3D(this, width, height, depth);
    }

    /** A 3-D range on this device, with given local sizes. */
    public Range createRange3D(int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return Range.create3D(this, width, height, depth, localWidth, localHeight, localDepth);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Device && getDeviceId() == ((Device) other).getDeviceId();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(getDeviceId());
    }

    @Override
    public int compareTo(Device other) {
        int byRank = Integer.compare(type.rank, other.type.rank);
        return byRank != 0 ? byRank : Long.compare(getDeviceId(), other.getDeviceId());
    }
}
