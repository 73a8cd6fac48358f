package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** A kernel could not be compiled for a device. The message lists what stands in the way. */
public class CompileFailedException extends AparapiException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public CompileFailedException(String message) {
        super(message);
    }

    /** Makes one that wraps a cause. */
    public CompileFailedException(Throwable cause) {
        super(cause);
    }
}
