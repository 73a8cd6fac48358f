package com.aparapi.internal.exception;

/** The base of the checked exceptions. */
public class AparapiException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public AparapiException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public AparapiException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Makes one that wraps a cause. */
    public AparapiException(Throwable cause) {
        super(cause);
    }
}
