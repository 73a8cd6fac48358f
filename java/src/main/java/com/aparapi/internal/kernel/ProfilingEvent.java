package com.aparapi.internal.kernel;

import java.util.Arrays;

/** The stages of a call. Compiling is one step, so only {@link #OPENCL_COMPILED} and {@link #EXECUTED} take time. */
public enum ProfilingEvent {
    START,
    CLASS_MODEL_BUILT,
    INIT_JNI,
    OPENCL_GENERATED,
    OPENCL_COMPILED,
    PREPARE_EXECUTE,
    EXECUTED;

    /** The names, in order. */
    public static String[] getStagesNames() {
        return Arrays.stream(values()).map(Enum::name).toArray(String[]::new);
    }
}
