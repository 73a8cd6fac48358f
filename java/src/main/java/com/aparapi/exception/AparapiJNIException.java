package com.aparapi.exception;

/** A device or its driver failed after the kernel had started, so the arrays may hold partial results. */
public class AparapiJNIException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public AparapiJNIException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public AparapiJNIException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Makes one that may leave out suppressed exceptions and the stack trace. */
    public AparapiJNIException(
            String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        super(message, cause, enableSuppression, writableStackTrace);
    }
}
