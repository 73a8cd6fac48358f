package dev.lanework.threads;

/** The position of the work-item that a thread is running. One object serves a thread's items in turn. */
public final class WorkItem {
    /** The only work-item of a range of size 1. Nothing may change it. */
    public static final WorkItem ALONE = new WorkItem(null, new int[] {1, 1, 1}, new int[] {1, 1, 1}, 0);

    private static final ThreadLocal<WorkItem> CURRENT = new ThreadLocal<>();

    private final Group group;
    private final int[] groupId = new int[3];
    private final int[] localId = new int[3];
    private final int[] globalId = new int[3];
    private int[] globalSize;
    private int[] localSize;
    private int pass;
    private boolean ignoresBarriers;

    WorkItem(Group group, int[] globalSize, int[] localSize, int pass) {
        this.group = group;
        this.globalSize = globalSize;
        this.localSize = localSize;
        this.pass = pass;
    }

    /** A work-item at the same position that belongs to no group. */
    public WorkItem(WorkItem original) {
        this(null, original.globalSize, original.localSize, original.pass);
        System.arraycopy(original.groupId, 0, groupId, 0, 3);
        System.arraycopy(original.localId, 0, localId, 0, 3);
        System.arraycopy(original.globalId, 0, globalId, 0, 3);
    }

    /** This thread's work-item, or the given one if the thread is not running a kernel. */
    public static WorkItem currentOr(WorkItem outside) {
        WorkItem item = CURRENT.get();
        return item != null ? item : outside;
    }

    /** Sets this thread's work-item, or null, and returns the one before: a kernel may execute another. */
    static WorkItem swapCurrent(WorkItem item) {
        WorkItem before = CURRENT.get();
        CURRENT.set(item);
        return before;
    }

    void moveToGroup(long groupIndex) {
        int width = groupCount(0);
        long row = groupIndex < width ? 0 : groupIndex / width;
        groupId[0] = (int) (groupIndex - row * width);
        groupId[2] = row == 0 ? 0 : (int) (row / groupCount(1));
        groupId[1] = row == 0 ? 0 : (int) (row % groupCount(1));
    }

    void moveTo(int localIndex) {
        int row = localIndex < localSize[0] ? 0 : localIndex / localSize[0];
        localId[0] = localIndex - row * localSize[0];
        localId[2] = row < localSize[1] ? 0 : row / localSize[1];
        localId[1] = row - localId[2] * localSize[1];
        for (int dimension = 0; dimension < 3; dimension++) {
            globalId[dimension] = groupId[dimension] * localSize[dimension] + localId[dimension];
        }
        ignoresBarriers = false;
    }

    public int globalId(int dimension) {
        return globalId[dimension];
    }

    public int localId(int dimension) {
        return localId[dimension];
    }

    public int groupId(int dimension) {
        return groupId[dimension];
    }

    public int globalSize(int dimension) {
        return globalSize[dimension];
    }

    public int localSize(int dimension) {
        return localSize[dimension];
    }

    public int groupCount(int dimension) {
        return globalSize[dimension] / localSize[dimension];
    }

    public int pass() {
        return pass;
    }

    public int[] globalIds() {
        return globalId;
    }

    public int[] localIds() {
        return localId;
    }

    public int[] groupIds() {
        return groupId;
    }

    public void setSizes(int[] global, int[] local) {
        globalSize = global;
        localSize = local;
    }

    public void setPass(int pass) {
        this.pass = pass;
    }

    public void ignoreBarriers() {
        ignoresBarriers = true;
    }

    /** Waits for the rest of the group. */
    public void barrier() {
        if (group != null && !ignoresBarriers) {
            group.barrier();
        }
    }
}
