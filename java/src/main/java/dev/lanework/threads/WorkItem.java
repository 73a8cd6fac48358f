package dev.lanework.threads;

/** The position of the work-item that a thread is running. One object serves a thread's items of one group in turn. */
public final class WorkItem {
    private static final int[] ONES = {1, 1, 1};
    private static final WorkItem OUTSIDE = new WorkItem(null, ONES, ONES, 0, 0);
    private static final ThreadLocal<WorkItem> CURRENT = new ThreadLocal<>();

    private final Group group;
    private final int[] globalSize;
    private final int[] localSize;
    private final int[] groupId = new int[3];
    private final int[] localId = new int[3];
    private final int pass;

    WorkItem(Group group, int[] globalSize, int[] localSize, long groupIndex, int pass) {
        this.group = group;
        this.globalSize = globalSize;
        this.localSize = localSize;
        this.pass = pass;
        long rest = groupIndex;
        for (int dimension = 0; dimension < 3; dimension++) {
            groupId[dimension] = (int) (rest % groupCount(dimension));
            rest /= groupCount(dimension);
        }
    }

    /** This thread's work-item. Outside a kernel, it is the only one of a range of size 1. */
    public static WorkItem current() {
        WorkItem item = CURRENT.get();
        return item != null ? item : OUTSIDE;
    }

    /** Sets this thread's work-item, or null, and returns the one before: a kernel may execute another. */
    static WorkItem swapCurrent(WorkItem item) {
        WorkItem before = CURRENT.get();
        CURRENT.set(item);
        return before;
    }

    void moveTo(int localIndex) {
        int row = localIndex < localSize[0] ? 0 : localIndex / localSize[0];
        localId[0] = localIndex - row * localSize[0];
        localId[2] = row < localSize[1] ? 0 : row / localSize[1];
        localId[1] = row - localId[2] * localSize[1];
    }

    public int globalId(int dimension) {
        return groupId[dimension] * localSize[dimension] + localId[dimension];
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

    /** Waits for the rest of the group. */
    public void barrier() {
        if (group != null) {
            group.barrier();
        }
    }
}
