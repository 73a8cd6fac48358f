package com.aparapi;

/** The part of {@link Kernel} that holds the functions whose results are fixed to the last bit. */
abstract class KernelArithmetic {
    /** The absolute value. */
    protected int abs(int x) {
        return Math.abs(x);
    }

    /** The absolute value. */
    protected long abs(long x) {
        return Math.abs(x);
    }

    /** The absolute value. */
    protected float abs(float x) {
        return Math.abs(x);
    }

    /** The absolute value. */
    protected double abs(double x) {
        return Math.abs(x);
    }

    /** The smaller value. */
    protected int min(int x, int y) {
        return Math.min(x, y);
    }

    /** The smaller value. */
    protected long min(long x, long y) {
        return Math.min(x, y);
    }

    /** The smaller value, or NaN if either is NaN. */
    protected float min(float x, float y) {
        return Math.min(x, y);
    }

    /** The smaller value, or NaN if either is NaN. */
    protected double min(double x, double y) {
        return Math.min(x, y);
    }

    /** The larger value. */
    protected int max(int x, int y) {
        return Math.max(x, y);
    }

    /** The larger value. */
    protected long max(long x, long y) {
        return Math.max(x, y);
    }

    /** The larger value, or NaN if either is NaN. */
    protected float max(float x, float y) {
        return Math.max(x, y);
    }

    /** The larger value, or NaN if either is NaN. */
    protected double max(double x, double y) {
        return Math.max(x, y);
    }

    /** The number of one bits. */
    protected int popcount(int x) {
        return Integer.bitCount(x);
    }

    /** The number of one bits. */
    protected long popcount(long x) {
        return Long.bitCount(x);
    }

    /** The number of zero bits above the highest one bit. */
    protected int clz(int x) {
        return Integer.numberOfLeadingZeros(x);
    }

    /** The number of zero bits above the highest one bit. */
    protected long clz(long x) {
        return Long.numberOfLeadingZeros(x);
    }

    /** Rounds towards negative infinity. */
    protected double floor(double x) {
        return Math.floor(x);
    }

    /** Rounds towards negative infinity. */
    protected float floor(float x) {
        return (float) Math.floor(x);
    }

    /** Rounds towards positive infinity. */
    protected double ceil(double x) {
        return Math.ceil(x);
    }

    /** Rounds towards positive infinity. */
    protected float ceil(float x) {
        return (float) Math.ceil(x);
    }

    /** Rounds to the nearest whole number, halves to even. */
    protected double rint(double x) {
        return Math.rint(x);
    }

    /** Rounds to the nearest whole number, halves to even. */
    protected float rint(float x) {
        return (float) Math.rint(x);
    }

    /** Rounds to the nearest whole number, halves up. */
    protected long round(double x) {
        return Math.round(x);
    }

    /** Rounds to the nearest whole number, halves up. */
    protected int round(float x) {
        return Math.round(x);
    }

    /** The correctly rounded square root. */
    protected double sqrt(double x) {
        return Math.sqrt(x);
    }

    /** The correctly rounded square root. */
    protected float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    /** {@code 1 / sqrt(x)}, rounded after each step. */
    protected double rsqrt(double x) {
        return 1 / Math.sqrt(x);
    }

    /** {@code 1 / sqrt(x)}, rounded after each step. */
    protected float rsqrt(float x) {
        return 1 / (float) Math.sqrt(x);
    }

    /** {@code a * b + c}, rounded after each step. */
    protected final double mad(double a, double b, double c) {
        return a * b + c;
    }

    /** {@code a * b + c}, rounded after each step. */
    protected final float mad(float a, float b, float c) {
        return a * b + c;
    }

    /** {@code a * b + c}, rounded once. */
    protected double fma(double a, double b, double c) {
        return Math.fma(a, b, c);
    }

    /** {@code a * b + c}, rounded once. */
    protected float fma(float a, float b, float c) {
        return Math.fma(a, b, c);
    }

    /** {@code x - n * y}, where n is the whole number nearest to {@code x / y}. */
    protected double IEEEremainder(double x, double y) {
        return Math.IEEEremainder(x, y);
    }

    /** {@code x - n * y}, where n is the whole number nearest to {@code x / y}. */
    protected float IEEEremainder(float x, float y) {
        return (float) Math.IEEEremainder(x, y);
    }

    /** The neighbour of {@code start} on the side of {@code direction}. */
    protected final double nextAfter(double start, double direction) {
        return Math.nextAfter(start, direction);
    }

    /** The neighbour of {@code start} on the side of {@code direction}. */
    protected final float nextAfter(float start, float direction) {
        return Math.nextAfter(start, direction);
    }

    /** Converts degrees to radians. */
    protected double toRadians(double x) {
        return Math.toRadians(x);
    }

    /** Converts degrees to radians. */
    protected float toRadians(float x) {
        return (float) Math.toRadians(x);
    }

    /** Converts radians to degrees. */
    protected double toDegrees(double x) {
        return Math.toDegrees(x);
    }

    /** Converts radians to degrees. */
    protected float toDegrees(float x) {
        return (float) Math.toDegrees(x);
    }
}
