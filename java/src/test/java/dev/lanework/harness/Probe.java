package dev.lanework.harness;

import com.aparapi.Kernel;

/** A kernel that computes one number for each work-item. */
public abstract class Probe extends Kernel {
    public final long[] out = new long[Differential.SIZE];

    protected abstract long at(int id);

    @Override
    public void run() {
        int id = getGlobalId();
        out[id] = at(id);
    }

    /** Folds two results into one that changes if either does. */
    public static long mix(long first, long second) {
        return first * 0x9E3779B97F4A7C15L + (first >>> 32) + second;
    }

    public static long mix(long first, long second, long third) {
        return mix(mix(first, second), third);
    }

    public static long mix(long first, long second, long third, long fourth) {
        return mix(mix(first, second, third), fourth);
    }

    public static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    public static int bit(boolean value) {
        return value ? 1 : 0;
    }
}
