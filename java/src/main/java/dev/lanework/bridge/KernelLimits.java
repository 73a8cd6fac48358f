package dev.lanework.bridge;

/** What one compiled kernel needs and allows on one device. */
public final class KernelLimits {
    private final int maxGroupSize;
    private final int preferredGroupMultiple;
    private final long groupMemoryBytes;
    private final long privateMemoryBytes;

    /** Called by the engine. */
    private KernelLimits(int maxGroupSize, int preferredGroupMultiple, long groupMemoryBytes, long privateMemoryBytes) {
        this.maxGroupSize = maxGroupSize;
        this.preferredGroupMultiple = preferredGroupMultiple;
        this.groupMemoryBytes = groupMemoryBytes;
        this.privateMemoryBytes = privateMemoryBytes;
    }

    /** The most work-items in a group. */
    public int maxGroupSize() {
        return maxGroupSize;
    }

    /** The work-items in a vector or a warp. */
    public int preferredGroupMultiple() {
        return preferredGroupMultiple;
    }

    /** The {@code @Local} memory of one group. */
    public long groupMemoryBytes() {
        return groupMemoryBytes;
    }

    /** The memory of one work-item, outside registers. */
    public long privateMemoryBytes() {
        return privateMemoryBytes;
    }
}
