package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** Lanework never throws this. It is here for programs that name it. */
public class DeprecatedException extends AparapiException {
    private static final long serialVersionUID = 1L;

    /** Makes one with a message. */
    public DeprecatedException(String message) {
        super(message);
    }
}
