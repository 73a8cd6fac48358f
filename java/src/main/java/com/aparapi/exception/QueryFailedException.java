package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** A question about a compiled kernel has no answer, because the kernel does not compile for that device. */
public class QueryFailedException extends AparapiException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public QueryFailedException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public QueryFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Makes one that wraps a cause. */
    public QueryFailedException(Throwable cause) {
        super(cause);
    }
}
