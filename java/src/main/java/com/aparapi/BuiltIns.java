package com.aparapi;

/**
 * OpenCL's built-in functions that {@link Kernel} and {@link Math} lack under the same name. The compiler calls one of
 * these in place of a method that is mapped to it; {@code mul_hi} is {@code mulHi} here.
 */
final class BuiltIns {
    private BuiltIns() {}

    static float fabs(float x) {
        return Math.abs(x);
    }

    static double fabs(double x) {
        return Math.abs(x);
    }

    static float fmin(float x, float y) {
        return y < x || Float.isNaN(x) ? y : x;
    }

    static double fmin(double x, double y) {
        return y < x || Double.isNaN(x) ? y : x;
    }

    static float fmax(float x, float y) {
        return -fmin(-x, -y);
    }

    static double fmax(double x, double y) {
        return -fmin(-x, -y);
    }

    static float fmod(float x, float y) {
        return x % y;
    }

    static double fmod(double x, double y) {
        return x % y;
    }

    static float trunc(float x) {
        return (float) trunc((double) x);
    }

    static double trunc(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }

    static int clamp(int x, int least, int most) {
        return Math.min(Math.max(x, least), most);
    }

    static float clamp(float x, float least, float most) {
        return fmin(fmax(x, least), most);
    }

    static double clamp(double x, double least, double most) {
        return fmin(fmax(x, least), most);
    }

    static float mix(float x, float y, float weight) {
        return x + (y - x) * weight;
    }

    static double mix(double x, double y, double weight) {
        return x + (y - x) * weight;
    }

    static int mulHi(int x, int y) {
        return (int) ((long) x * y >> Integer.SIZE);
    }

    static long mulHi(long x, long y) {
        return Math.multiplyHigh(x, y);
    }

    static int mul24(int x, int y) {
        return x * y;
    }

    static int mad24(int x, int y, int z) {
        return x * y + z;
    }

    static int rotate(int x, int distance) {
        return Integer.rotateLeft(x, distance);
    }

    static long rotate(long x, long distance) {
        return Long.rotateLeft(x, (int) distance);
    }
}
