package com.aparapi;

import com.aparapi.exception.AparapiKernelFailedException;

/** Words a work-item's failure, in the same way for every device. */
final class Failures {
    private Failures() {}

    static AparapiKernelFailedException ofItem(Range range, int[] globalId, int pass, Throwable cause) {
        String item = Integer.toString(globalId[0]);
        for (int dimension = 1; dimension < range.getDims(); dimension++) {
            item += ", " + globalId[dimension];
        }
        return new AparapiKernelFailedException("Work-item " + (range.getDims() == 1 ? item : "(" + item + ")")
                + " failed in pass " + pass + where(cause) + ": " + cause, cause);
    }

    /** The innermost line that the programmer wrote. */
    private static String where(Throwable cause) {
        for (StackTraceElement frame : cause.getStackTrace()) {
            String owner = frame.getClassName();
            if (!owner.startsWith("java.") && !owner.startsWith("jdk.") && !isBaseOfKernel(owner)) {
                return " at " + frame;
            }
        }
        return "";
    }

    private static boolean isBaseOfKernel(String className) {
        for (Class<?> base = Kernel.class; base != null; base = base.getSuperclass()) {
            if (base.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }
}
