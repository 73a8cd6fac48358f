package dev.lanework.bridge;

/** The range is malformed, or its local size is too large for the device. Nothing ran. The message has the numbers. */
public final class BadRangeException extends Exception {
    private static final long serialVersionUID = 1;

    BadRangeException(String message) {
        super(message);
    }
}
