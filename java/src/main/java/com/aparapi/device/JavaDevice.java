package com.aparapi.device;

import java.util.Arrays;

/** The ways to run a kernel on the JVM itself. */
public class JavaDevice extends Device implements Comparable<Device> {
    /** A thread for each processor. */
    public static final JavaDevice THREAD_POOL = new JavaDevice(TYPE.JTP, "Java threads", -3);
    /** The kernel's {@code executeFallbackAlgorithm}. */
    public static final JavaDevice ALTERNATIVE_ALGORITHM = new JavaDevice(TYPE.ALT, "the fallback algorithm", -2);
    /** One work-item at a time. */
    public static final JavaDevice SEQUENTIAL = new JavaDevice(TYPE.SEQ, "sequential Java", -1);

    /** Each work-item of a group needs a thread of its own while it waits at a barrier. */
    private static final int MAX_GROUP_SIZE = 1024;

    private final String name;
    private final long id;

    private JavaDevice(TYPE type, String name, long id) {
        this.type = type;
        this.name = name;
        this.id = id;
        maxWorkGroupSize = MAX_GROUP_SIZE;
        Arrays.fill(maxWorkItemSize, MAX_GROUP_SIZE);
    }

    /** The Java device of a kind, or null. It is not for programs. */
    public static JavaDevice ofType(TYPE type) {
        return type == TYPE.JTP ? THREAD_POOL
                : type == TYPE.SEQ ? SEQUENTIAL : type == TYPE.ALT ? ALTERNATIVE_ALGORITHM : null;
    }

    @Override
    public String getShortDescription() {
        return name;
    }

    @Override
    public long getDeviceId() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }
}
