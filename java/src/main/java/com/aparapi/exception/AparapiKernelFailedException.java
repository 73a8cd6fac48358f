package com.aparapi.exception;

/** A work-item threw. The cause is what it threw; the message gives the work-item, the pass and the source line. */
public class AparapiKernelFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public AparapiKernelFailedException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public AparapiKernelFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Makes one that may leave out suppressed exceptions and the stack trace. */
    public AparapiKernelFailedException(
            String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        super(message, cause, enableSuppression, writableStackTrace);
    }
}
