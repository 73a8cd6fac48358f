package dev.lanework.harness;

import com.aparapi.Kernel;

/** A kernel that sees every pair of awkward values of each type, and keeps its results apart. */
public abstract class PairProbe extends Kernel {
    private static final int MAX_RESULTS = 48;
    private static final int[] INTS = {
        0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 63, 64, 65, -33, 127, 128, -129, 255, 32767, 32768, 65535, 65536, 50_000,
        (1 << 24) + 1, 1 << 30, 987_654_321, -555_555_555, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    private static final long[] LONGS = {
        0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 63, 64, 65, -65, 1000, 0x7FFFFFFFL, 0x80000000L, -0x80000000L, 0xFFFFFFFFL,
        1L << 32, (1L << 53) + 1, -(1L << 53) - 1, 0x1000001000000001L, 0x12345678FEDCBA98L, 0x9E3779B97F4A7C15L,
        1L << 62, 3_037_000_500L, Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE, Long.MIN_VALUE + 1};
    private static final float[] FLOATS = {
        0f, -0f, 1, -1, 0.5f, -0.5f, 1.5f, 2.5f, -2.5f, 0.49999997f, 0.1f, -3.3f, 7, 255.9f, 8388609f, 16777216f,
        2147483648f, -2147483904f, 9.223372e18f, -1e19f, 1e30f, 1e-30f, Float.MIN_VALUE, -3e-42f, Float.MIN_NORMAL,
        Float.MAX_VALUE, -Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.NaN, 65536.5f};
    private static final double[] DOUBLES = {
        0d, -0d, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999999999999994, 0.1, -3.3, 7, 4503599627370497d, 2147483647.5,
        -2147483648.5, 0x1p63, -0x1.0000000000001p63, 1e300, 1e-300, 3.5e38, 1e-45, Double.MIN_VALUE, -3e-320,
        Double.MIN_NORMAL, Double.MAX_VALUE, -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.NaN, 1.0000000596046448};
    private static final int COUNT = 31;

    protected int i, j;
    protected long l, m;
    protected float f, g;
    protected double d, e;

    /** Element {@code id * 48 + n} is the work-item's result number n. */
    private final long[] results = new long[Differential.SIZE * MAX_RESULTS];
    private int next;

    protected abstract void probe();

    @Override
    public void run() {
        int first = getGlobalId() % COUNT;
        int second = getGlobalId() / COUNT % COUNT;
        i = INTS[first];
        j = INTS[second];
        l = LONGS[first];
        m = LONGS[second];
        f = FLOATS[first];
        g = FLOATS[second];
        d = DOUBLES[first];
        e = DOUBLES[second];
        probe();
    }

    protected void keep(long value) {
        results[getGlobalId() * MAX_RESULTS + next++] = value;
    }

    protected void keep(float value) {
        keep((long) Float.floatToIntBits(value));
    }

    protected void keep(double value) {
        keep(Double.doubleToLongBits(value));
    }

    protected void keep(boolean value) {
        keep(value ? 1L : 0L);
    }
}
