package com.aparapi;

import com.aparapi.device.Device;

/**
 * The work-items of a call, in one to three dimensions, and how they are cut into groups. Each local size must divide
 * its global size. The factories never throw: {@link #isValid} tells, and {@code execute} throws with the numbers.
 */
public class Range {
    /** A figure that programs use to size groups for Java threads. */
    public static final int THREADS_PER_CORE = 16;
    /** The most work-items in a derived group. */
    public static final int MAX_OPENCL_GROUP_SIZE = 256;
    /** A group size that every device accepts. */
    public static final int MAX_GROUP_SIZE = MAX_OPENCL_GROUP_SIZE;

    private final Device device;
    private final int[] global = {1, 1, 1};
    private int[] local = {1, 1, 1};
    private int dims;
    private boolean localIsDerived;
    // What the setters of these names were given, or null. No launch reads them.
    private Boolean valid;
    private Integer maxWorkGroupSize;
    private int[] maxWorkItemSize;

    /** Makes a range of one work-item that runs on the device, or on the default one if that is null. */
    public Range(Device device, int dims) {
        this.device = device;
        this.dims = dims;
    }

    /** A 1-D range with a derived local size. */
    public static Range create(int size) {
        return create(null, size);
    }

    /** A 1-D range with a given local size. */
    public static Range create(int size, int localSize) {
        return create(null, size, localSize);
    }

    /** A 1-D range on a device, with a derived local size. */
    public static Range create(Device device, int size) {
        return sized(device, 1, size, 1, 1).derived();
    }

    /** A 1-D range on a device, with a given local size. */
    public static Range create(Device device, int size, int localSize) {
        return sized(device, 1, size, 1, 1).grouped(localSize, 1, 1);
    }

    /** A 2-D range with derived local sizes. */
    public static Range create2D(int width, int height) {
        return create2D(null, width, height);
    }

    /** A 2-D range with given local sizes. */
    public static Range create2D(int width, int height, int localWidth, int localHeight) {
        return create2D(null, width, height, localWidth, localHeight);
    }

    /** A 2-D range on a device, with derived local sizes. */
    public static Range create2D(Device device, int width, int height) {
        return sized(device, 2, width, height, 1).derived();
    }

    /** A 2-D range on a device, with given local sizes. */
    public static Range create2D(Device device, int width, int height, int localWidth, int localHeight) {
        return sized(device, 2, width, height, 1).grouped(localWidth, localHeight, 1);
    }

    /** A 3-D range with derived local sizes. */
    public static Range create3D(int width, int height, int depth) {
        return create3D(null, width, height, depth);
    }

    /** A 3-D range with given local sizes. */
    public static Range create3D(int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return create3D(null, width, height, depth, localWidth, localHeight, localDepth);
    }

    /** A 3-D range on a device, with derived local sizes. */
    public static Range create3D(Device device, int width, int height, int depth) {
        return sized(device, 3, width, height, depth).derived();
    }

    /** A 3-D range on a device, with given local sizes. */
    public static Range create3D(
            Device device, int width, int height, int depth, int localWidth, int localHeight, int localDepth) {
        return sized(device, 3, width, height, depth).grouped(localWidth, localHeight, localDepth);
    }

    private static Range sized(Device device, int dims, int width, int height, int depth) {
        Range range = new Range(device, dims);
        range.global[0] = width;
        range.global[1] = height;
        range.global[2] = depth;
        return range;
    }

    private Range grouped(int width, int height, int depth) {
        local = new int[] {width, height, depth};
        return this;
    }

    private Range derived() {
        local = GroupSizes.derive(global, device);
        localIsDerived = true;
        return this;
    }

    /** This range, or one like it whose derived local size fits the device. Throws if there is no such range. */
    Range fittedTo(Device target) {
        String fault = GroupSizes.faultOf(dims, global, local, target);
        if (fault == null) {
            return this;
        }
        if (localIsDerived) {
            Range refitted = sized(target, dims, global[0], global[1], global[2]).derived();
            if (refitted.isValid()) {
                return refitted;
            }
        }
        throw new IllegalArgumentException("Cannot run the range " + this + ": " + fault);
    }

    int[] globalSizes() {
        return global.clone();
    }

    int[] localSizes() {
        return local.clone();
    }

    /** The device that the range runs on, or null if it leaves the choice open. */
    public Device getDevice() {
        return device;
    }

    /** The size of the range in dimension 0, 1 or 2. */
    public int getGlobalSize(int dimension) {
        return global[dimension];
    }

    /** The size of a group in dimension 0, 1 or 2. */
    public int getLocalSize(int dimension) {
        return local[dimension];
    }

    /** The number of groups in dimension 0, 1 or 2. */
    public int getNumGroups(int dimension) {
        return global[dimension] / local[dimension];
    }

    /** The number of work-items in a group. */
    public int getWorkGroupSize() {
        return local[0] * local[1] * local[2];
    }

    /** The size of the range in dimension 0. */
    public int getGlobalSize_0() {
        return global[0];
    }

    /** Changes the size of the range in dimension 0. */
    public void setGlobalSize_0(int size) {
        global[0] = size;
    }

    /** The size of the range in dimension 1. */
    public int getGlobalSize_1() {
        return global[1];
    }

    /** Changes the size of the range in dimension 1. */
    public void setGlobalSize_1(int size) {
        global[1] = size;
    }

    /** The size of the range in dimension 2. */
    public int getGlobalSize_2() {
        return global[2];
    }

    /** Changes the size of the range in dimension 2. */
    public void setGlobalSize_2(int size) {
        global[2] = size;
    }

    /** The size of a group in dimension 0. */
    public int getLocalSize_0() {
        return local[0];
    }

    /** Changes the size of a group in dimension 0. */
    public void setLocalSize_0(int size) {
        local[0] = size;
    }

    /** The size of a group in dimension 1. */
    public int getLocalSize_1() {
        return local[1];
    }

    /** Changes the size of a group in dimension 1. */
    public void setLocalSize_1(int size) {
        local[1] = size;
    }

    /** The size of a group in dimension 2. */
    public int getLocalSize_2() {
        return local[2];
    }

    /** Changes the size of a group in dimension 2. */
    public void setLocalSize_2(int size) {
        local[2] = size;
    }

    /** The number of dimensions. */
    public int getDims() {
        return dims;
    }

    /** Changes the number of dimensions. The unused ones must have size 1. */
    public void setDims(int dims) {
        this.dims = dims;
    }

    /** Whether the local size was chosen for the program, and so may be chosen again to fit a device. */
    public boolean isLocalIsDerived() {
        return localIsDerived;
    }

    /** Allows or forbids choosing the local size again. */
    public void setLocalIsDerived(boolean localIsDerived) {
        this.localIsDerived = localIsDerived;
    }

    /** Whether the sizes agree with each other, and with the limits of the range's device if it has one. */
    public boolean isValid() {
        return valid != null ? valid : GroupSizes.faultOf(dims, global, local, device) == null;
    }

    /** Changes what {@link #isValid} reports. A call checks the sizes all the same. */
    public void setValid(boolean valid) {
        this.valid = valid;
    }

    /** The most work-items in a group on the range's device. */
    public int getMaxWorkGroupSize() {
        if (maxWorkGroupSize != null) {
            return maxWorkGroupSize;
        }
        return device == null ? MAX_GROUP_SIZE : device.getMaxWorkGroupSize();
    }

    /** Changes what {@link #getMaxWorkGroupSize} reports. */
    public void setMaxWorkGroupSize(int maxWorkGroupSize) {
        this.maxWorkGroupSize = maxWorkGroupSize;
    }

    /** The largest local size in each dimension on the range's device. */
    public int[] getMaxWorkItemSize() {
        if (maxWorkItemSize != null) {
            return maxWorkItemSize;
        }
        return device == null
                ? new int[] {MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE}
                : device.getMaxWorkItemSize();
    }

    /** Changes what {@link #getMaxWorkItemSize} reports. */
    public void setMaxWorkItemSize(int[] maxWorkItemSize) {
        this.maxWorkItemSize = maxWorkItemSize;
    }

    @Override
    public String toString() {
        String how = localIsDerived ? "(derived)" : "";
        if (dims == 1) {
            return "global:" + global[0] + " local:" + how + local[0];
        }
        return dims + "D(global:" + join(global) + " local:" + how + join(local) + ")";
    }

    private String join(int[] sizes) {
        return sizes[0] + "x" + sizes[1] + (dims == 2 ? "" : "x" + sizes[2]);
    }
}
