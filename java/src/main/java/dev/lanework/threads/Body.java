package dev.lanework.threads;

/** A kernel with the field values of one call. It keeps each group's and each work-item's state in a copy. */
public interface Body {
    /** A kernel that has one group's local arrays. {@code last} is that of a group which has ended, or null. */
    Object copyForGroup(Object last);

    /** A kernel that is ready to run as the item. {@code last} is the previous one from that copy, or null. */
    Object copyForItem(Object groupCopy, WorkItem item, Object last);

    /** Calls the entry point. */
    void run(Object itemCopy) throws Throwable;
}
