package dev.lanework.bridge;

/**
 * The device failed after something was written, or while it held the only copy of some results. The call must not be
 * run again elsewhere.
 */
public final class DeviceFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DeviceFailedException(String message) {
        super(message);
    }
}
