package dev.lanework.threads;

/** A kernel with the field values of one call. It keeps each group's and each work-item's state in a copy. */
public interface Body {
    /** A kernel that has one group's local arrays. */
    Object copyForGroup();

    /** A kernel that is ready to run as the item. {@code last} is this thread's previous one in the group, or null. */
    Object copyForItem(Object groupCopy, WorkItem item, Object last);

    /** Calls the entry point. */
    void run(Object itemCopy) throws Throwable;
}
