package com.aparapi.internal.kernel;

import dev.lanework.bridge.Launcher;

/** Names the values that a kernel's progress methods return. */
public final class KernelRunner {
    /** The current pass while a call compiles or uploads. */
    public static final int PASS_ID_PREPARING_EXECUTION = Launcher.PREPARING;
    /** The current pass between calls. */
    public static final int PASS_ID_COMPLETED_EXECUTION = Launcher.IDLE;
    /** The cancel state of a call that goes on. */
    public static final int CANCEL_STATUS_FALSE = 0;
    /** The cancel state of a call that will start no more passes. */
    public static final int CANCEL_STATUS_TRUE = 1;

    /** Has no effect: the instances of a class always share its compiled code. */
    public static boolean BINARY_CACHING_DISABLED;

    private KernelRunner() {}
}
