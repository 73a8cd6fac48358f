package com.aparapi;

import dev.lanework.threads.Body;
import dev.lanework.threads.WorkItem;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One call of a kernel as Java threads see it. */
final class JavaBody implements Body {
    private final KernelIds snapshot;
    private final KernelFields fields;
    private final Method entry;

    /** A null entry means {@code run}. */
    JavaBody(Kernel kernel, KernelFields fields, Method entry) {
        this.snapshot = kernel.copyAs(null);
        this.fields = fields;
        this.entry = entry;
        if (entry != null) {
            entry.setAccessible(true);
        }
    }

    @Override
    public Object copyForGroup(Object last) {
        if (last != null && !fields.hasLocalArrays()) {
            return last;
        }
        Object copy = snapshot.copyAs(null);
        fields.renewLocalArrays(copy);
        return copy;
    }

    @Override
    public Object copyForItem(Object groupCopy, WorkItem item, Object last) {
        Object copy = last == null || fields.isAssignable() ? ((KernelIds) groupCopy).copyAs(item) : last;
        fields.renewPrivateArrays(copy);
        return copy;
    }

    @Override
    public void run(Object itemCopy) throws Throwable {
        if (entry == null) {
            ((Kernel) itemCopy).run();
            return;
        }
        try {
            entry.invoke(itemCopy);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
