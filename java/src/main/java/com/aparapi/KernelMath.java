package com.aparapi;

/**
 * The part of {@link Kernel} that holds the transcendental functions. Compiled code has its own {@code float} routines,
 * within 2 ulp; everything else is compiled from the bodies here.
 */
abstract class KernelMath extends KernelArithmetic {
    private static final long SQRT_HALF_BITS = 0x3FE6A09E667F3BCDL;
    private static final double LN_2 = 0.6931471805599453;

    /** The sine of an angle in radians. */
    protected double sin(double x) {
        return Math.sin(x);
    }

    /** The sine of an angle in radians. */
    protected float sin(float x) {
        return (float) Math.sin(x);
    }

    /** The cosine of an angle in radians. */
    protected double cos(double x) {
        return Math.cos(x);
    }

    /** The cosine of an angle in radians. */
    protected float cos(float x) {
        return (float) Math.cos(x);
    }

    /** The tangent of an angle in radians. */
    protected double tan(double x) {
        return Math.tan(x);
    }

    /** The tangent of an angle in radians. */
    protected float tan(float x) {
        return (float) Math.tan(x);
    }

    /** The arc sine, in radians. */
    protected double asin(double x) {
        return Math.asin(x);
    }

    /** The arc sine, in radians. */
    protected float asin(float x) {
        return (float) Math.asin(x);
    }

    /** The arc cosine, in radians. */
    protected double acos(double x) {
        return Math.acos(x);
    }

    /** The arc cosine, in radians. */
    protected float acos(float x) {
        return (float) Math.acos(x);
    }

    /** The arc tangent, in radians. */
    protected double atan(double x) {
        return Math.atan(x);
    }

    /** The arc tangent, in radians. */
    protected float atan(float x) {
        return (float) Math.atan(x);
    }

    /** The angle of the point (x, y), in radians. */
    protected double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    /** The angle of the point (x, y), in radians. */
    protected float atan2(float y, float x) {
        return (float) Math.atan2(y, x);
    }

    /** The hyperbolic sine. */
    protected final double sinh(double x) {
        return Math.sinh(x);
    }

    /** The hyperbolic sine. */
    protected final float sinh(float x) {
        return (float) Math.sinh(x);
    }

    /** The hyperbolic cosine. */
    protected final double cosh(double x) {
        return Math.cosh(x);
    }

    /** The hyperbolic cosine. */
    protected final float cosh(float x) {
        return (float) Math.cosh(x);
    }

    /** The hyperbolic tangent. */
    protected final double tanh(double x) {
        return Math.tanh(x);
    }

    /** The hyperbolic tangent. */
    protected final float tanh(float x) {
        return (float) Math.tanh(x);
    }

    /** The sine of {@code PI * x}, exact at multiples of one half. */
    protected final double sinpi(double x) {
        return HalfTurns.sin(x);
    }

    /** The sine of {@code PI * x}, exact at multiples of one half. */
    protected final float sinpi(float x) {
        return (float) HalfTurns.sin(x);
    }

    /** The cosine of {@code PI * x}, exact at multiples of one half. */
    protected final double cospi(double x) {
        return HalfTurns.cos(x);
    }

    /** The cosine of {@code PI * x}, exact at multiples of one half. */
    protected final float cospi(float x) {
        return (float) HalfTurns.cos(x);
    }

    /** The tangent of {@code PI * x}, exact at multiples of one half. */
    protected final double tanpi(double x) {
        return HalfTurns.tan(x);
    }

    /** The tangent of {@code PI * x}, exact at multiples of one half. */
    protected final float tanpi(float x) {
        return (float) HalfTurns.tan(x);
    }

    /** {@code asin(x) / PI}. */
    protected final double asinpi(double x) {
        return Math.asin(x) / Math.PI;
    }

    /** {@code asin(x) / PI}. */
    protected final float asinpi(float x) {
        return (float) asinpi((double) x);
    }

    /** {@code acos(x) / PI}. */
    protected final double acospi(double x) {
        return Math.acos(x) / Math.PI;
    }

    /** {@code acos(x) / PI}. */
    protected final float acospi(float x) {
        return (float) acospi((double) x);
    }

    /** {@code atan(x) / PI}. */
    protected final double atanpi(double x) {
        return Math.atan(x) / Math.PI;
    }

    /** {@code atan(x) / PI}. */
    protected final float atanpi(float x) {
        return (float) atanpi((double) x);
    }

    /** {@code atan2(y, x) / PI}. */
    protected final double atan2pi(double y, double x) {
        return Math.atan2(y, x) / Math.PI;
    }

    /** {@code atan2(y, x) / PI}. */
    protected final float atan2pi(float y, double x) {
        return (float) atan2pi((double) y, x);
    }

    /** e to the power x. */
    protected double exp(double x) {
        return Math.exp(x);
    }

    /** e to the power x. */
    protected float exp(float x) {
        return (float) Math.exp(x);
    }

    /** {@code exp(x) - 1}, accurate near zero. */
    protected final double expm1(double x) {
        return Math.expm1(x);
    }

    /** {@code exp(x) - 1}, accurate near zero. */
    protected final float expm1(float x) {
        return (float) Math.expm1(x);
    }

    /** 2 to the power x, exact where x is a whole number. */
    protected final double exp2(double x) {
        return Math.pow(2, x);
    }

    /** 2 to the power x, exact where x is a whole number. */
    protected final float exp2(float x) {
        return (float) Math.pow(2, x);
    }

    /** 10 to the power x, exact where the result is a whole number that the type can hold. */
    protected final double exp10(double x) {
        return Math.pow(10, x);
    }

    /** 10 to the power x, exact where the result is a whole number that the type can hold. */
    protected final float exp10(float x) {
        return (float) Math.pow(10, x);
    }

    /** The natural logarithm. */
    protected double log(double x) {
        return Math.log(x);
    }

    /** The natural logarithm. */
    protected float log(float x) {
        return (float) Math.log(x);
    }

    /** {@code log(1 + x)}, accurate near zero. */
    protected final double log1p(double x) {
        return Math.log1p(x);
    }

    /** {@code log(1 + x)}, accurate near zero. */
    protected final float log1p(float x) {
        return (float) Math.log1p(x);
    }

    /** The logarithm to base 10. */
    protected final double log10(double x) {
        return Math.log10(x);
    }

    /** The logarithm to base 10. */
    protected final float log10(float x) {
        return (float) Math.log10(x);
    }

    /** The logarithm to base 2, exact at powers of two. */
    protected final double log2(double x) {
        if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
            return Math.log(x);
        }
        int shift = x < Double.MIN_NORMAL ? 54 : 0;
        long bits = Double.doubleToRawLongBits(shift == 0 ? x : x * 0x1p54);
        // Split around 1, into a mantissa in [sqrt(1/2), sqrt(2)), so that the sum below cannot cancel.
        long exponent = (bits - SQRT_HALF_BITS) >> 52;
        double mantissa = Double.longBitsToDouble(bits - (exponent << 52));
        return (exponent - shift) + Math.log(mantissa) / LN_2;
    }

    /** The logarithm to base 2, exact at powers of two. */
    protected final float log2(float x) {
        return (float) log2((double) x);
    }

    /** x to the power y. */
    protected double pow(double x, double y) {
        return Math.pow(x, y);
    }

    /** x to the power y. */
    protected float pow(float x, float y) {
        return (float) Math.pow(x, y);
    }

    /** The cube root. */
    protected final double cbrt(double x) {
        return Math.cbrt(x);
    }

    /** The cube root. */
    protected final float cbrt(float x) {
        return (float) Math.cbrt(x);
    }

    /** {@code sqrt(x * x + y * y)}, with no overflow on the way. */
    protected double hypot(double x, double y) {
        return Math.hypot(x, y);
    }

    /** {@code sqrt(x * x + y * y)}, with no overflow on the way. */
    protected float hypot(float x, float y) {
        return (float) Math.hypot(x, y);
    }
}
