package dev.lanework.bridge;

/** A device of one back end, with its limits. Listing it starts no threads and makes no driver context. */
public final class NativeDevice {
    final long handle;
    private final Backend backend;
    private final int index;
    private final String name;
    private final int computeUnits;
    private final int maxGroupSize;
    private final int[] maxLocalSizes;
    private final long groupMemoryBytes;
    private final long memoryBytes;

    /** Called by the engine. */
    private NativeDevice(long handle, int backend, int index, String name, int computeUnits, int maxGroupSize,
            int[] maxLocalSizes, long groupMemoryBytes, long memoryBytes) {
        this.handle = handle;
        this.backend = Backend.values()[backend];
        this.index = index;
        this.name = name;
        this.computeUnits = computeUnits;
        this.maxGroupSize = maxGroupSize;
        this.maxLocalSizes = maxLocalSizes;
        this.groupMemoryBytes = groupMemoryBytes;
        this.memoryBytes = memoryBytes;
    }

    public Backend backend() {
        return backend;
    }

    /** Its place in {@link Backend#devices()}. */
    public int index() {
        return index;
    }

    /** The maker's name for the processor or the card. */
    public String name() {
        return name;
    }

    /** The processors that the JVM is allowed, or a GPU's multiprocessors. */
    public int computeUnits() {
        return computeUnits;
    }

    /** The most work-items in a group. A kernel's own limit may be lower: see {@link KernelLimits}. */
    public int maxGroupSize() {
        return maxGroupSize;
    }

    /** The largest local size in each of the three dimensions. */
    public int[] maxLocalSizes() {
        return maxLocalSizes.clone();
    }

    /** The most {@code @Local} memory in a group. */
    public long groupMemoryBytes() {
        return groupMemoryBytes;
    }

    public long memoryBytes() {
        return memoryBytes;
    }
}
