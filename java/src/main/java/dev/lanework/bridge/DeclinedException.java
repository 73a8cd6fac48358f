package dev.lanework.bridge;

/**
 * The device cannot run the kernel, and nothing was written, so it may run elsewhere. The message gives the reason,
 * and may have several lines.
 */
public final class DeclinedException extends Exception {
    private static final long serialVersionUID = 1;

    DeclinedException(String reason) {
        super(reason);
    }
}
