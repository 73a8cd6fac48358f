package com.aparapi.exception;

/** For programs that name it. A failure before a barrier is reported as {@link AparapiKernelFailedException}. */
public class AparapiBrokenBarrierException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public AparapiBrokenBarrierException(String message) {
        super(message);
    }

    /** Makes one that wraps a cause. */
    public AparapiBrokenBarrierException(Throwable cause) {
        super(cause);
    }

    /** Makes one with a message and a cause. */
    public AparapiBrokenBarrierException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Makes one that may leave out suppressed exceptions and the stack trace. */
    public AparapiBrokenBarrierException(
            String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        super(message, cause, enableSuppression, writableStackTrace);
    }
}
