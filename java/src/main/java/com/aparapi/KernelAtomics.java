package com.aparapi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/** The part of {@link Kernel} that holds the atomic operations. They work in global and in local memory. */
abstract class KernelAtomics extends KernelMath {
    /** Adds to an array element atomically and returns its old value. */
    protected int atomicAdd(int[] array, int index, int delta) {
        int seen = array[index]; // Fails with the messages of a plain access.
        while (!Elements.INT.compareAndSet(array, index, seen, seen + delta)) {
            seen = (int) Elements.INT.getVolatile(array, index);
        }
        return seen;
    }

    /** Reads the cell. */
    protected final int atomicGet(AtomicInteger cell) {
        return cell.get();
    }

    /** Writes the cell. */
    protected final void atomicSet(AtomicInteger cell, int value) {
        cell.set(value);
    }

    /** Adds and returns the old value. */
    protected final int atomicAdd(AtomicInteger cell, int delta) {
        return cell.getAndAdd(delta);
    }

    /** Subtracts and returns the old value. */
    protected final int atomicSub(AtomicInteger cell, int delta) {
        return cell.getAndAdd(-delta);
    }

    /** Adds one and returns the old value. */
    protected final int atomicInc(AtomicInteger cell) {
        return cell.getAndAdd(1);
    }

    /** Subtracts one and returns the old value. */
    protected final int atomicDec(AtomicInteger cell) {
        return cell.getAndAdd(-1);
    }

    /** Writes the cell and returns the old value. */
    protected final int atomicXchg(AtomicInteger cell, int value) {
        return cell.getAndSet(value);
    }

    /** Writes the cell if it holds {@code expected}, and returns the old value either way. */
    protected final int atomicCmpXchg(AtomicInteger cell, int expected, int value) {
        return cell.compareAndExchange(expected, value);
    }

    /** Keeps the smaller value and returns the old value. */
    protected final int atomicMin(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, Math.min(old, value)));
        return old;
    }

    /** Keeps the larger value and returns the old value. */
    protected final int atomicMax(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, Math.max(old, value)));
        return old;
    }

    /** Applies bitwise and and returns the old value. */
    protected final int atomicAnd(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old & value));
        return old;
    }

    /** Applies bitwise or and returns the old value. */
    protected final int atomicOr(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old | value));
        return old;
    }

    /** Applies bitwise exclusive or and returns the old value. */
    protected final int atomicXor(AtomicInteger cell, int value) {
        int old;
        do {
            old = cell.get();
        } while (!cell.compareAndSet(old, old ^ value));
        return old;
    }

    /** Apart, so that only kernels that need the handle pay for making it. */
    private static final class Elements {
        static final VarHandle INT = MethodHandles.arrayElementVarHandle(int[].class);
    }
}
