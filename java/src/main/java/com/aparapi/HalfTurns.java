package com.aparapi;

/**
 * Trigonometry of {@code PI * x}. The argument is first reduced to [0, 1/4] by steps that are all exact, so multiplying
 * by PI costs no accuracy however large x is. Zeros and poles have the signs that IEEE 754 gives them.
 */
final class HalfTurns {
    private HalfTurns() {}

    static double sin(double x) {
        double turn = reduce(x);
        double size = Math.abs(turn);
        double value = sinOfQuadrant(size > 0.5 ? 1 - size : size);
        return Math.copySign(value, value == 0 ? x : turn);
    }

    static double cos(double x) {
        double size = Math.abs(reduce(x));
        return size > 0.5 ? -cosOfQuadrant(1 - size) : cosOfQuadrant(size);
    }

    static double tan(double x) {
        double turn = reduce(x);
        double size = Math.abs(turn);
        if (size == 0.25 || size == 0.75) {
            return Math.copySign(1, size == 0.25 ? turn : -turn);
        }
        return sin(x) / cos(x);
    }

    /** The value in [-1, 1] that differs from x by an even number; NaN if x is not finite. */
    private static double reduce(double x) {
        return x - 2 * Math.rint(x / 2);
    }

    private static double sinOfQuadrant(double x) {
        return x <= 0.25 ? Math.sin(Math.PI * x) : Math.cos(Math.PI * (0.5 - x));
    }

    private static double cosOfQuadrant(double x) {
        return x <= 0.25 ? Math.cos(Math.PI * x) : Math.sin(Math.PI * (0.5 - x));
    }
}
