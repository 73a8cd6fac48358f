package com.aparapi;

import com.aparapi.device.Device;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all instances of one kernel class share. Only the class holds it, so it does not keep a class loader alive. */
final class KernelClass {
    static final String DEFAULT_ENTRY = "run";

    private static final ClassValue<KernelClass> ALL = new ClassValue<>() {
        @Override
        protected KernelClass computeValue(Class<?> type) {
            return new KernelClass(type);
        }
    };

    private final Class<?> type;
    private final Warnings warnings = new Warnings();
    private final Map<String, Method> entries = new ConcurrentHashMap<>();
    private final Map<Device, TotalTime> times = new ConcurrentHashMap<>();
    private volatile KernelFields fields;
    private volatile Boolean overridesCreateRange;

    private KernelClass(Class<?> type) {
        this.type = type;
    }

    static KernelClass of(Kernel kernel) {
        return ALL.get(kernel.getClass());
    }

    Warnings warnings() {
        return warnings;
    }

    KernelFields fields() {
        if (fields == null) {
            fields = new KernelFields(type);
        }
        return fields;
    }

    TotalTime timeOn(Device device) {
        if (!times.containsKey(device)) {
            times.putIfAbsent(device, new TotalTime());
        }
        return times.get(device);
    }

    /** The method of a named entry point; null for {@code run}, which needs no reflection. */
    Method entry(String name) {
        if (DEFAULT_ENTRY.equals(name)) {
            return null;
        }
        Method method = name == null ? null : entries.get(name);
        if (method == null) {
            method = name == null ? null : declared(name);
            if (method == null || Modifier.isStatic(method.getModifiers()) || method.getReturnType() != void.class) {
                throw new IllegalArgumentException(type.getName() + " has no entry point '" + name
                        + "': it must be an instance method that takes nothing and returns void");
            }
            entries.put(name, method);
        }
        return method;
    }

    boolean overridesCreateRange() {
        if (overridesCreateRange == null) {
            try {
                overridesCreateRange = declared("createRange", int.class) != null;
            } catch (LinkageError absentClassInSomeSignature) {
                overridesCreateRange = true;
            }
        }
        return overridesCreateRange;
    }

    private Method declared(String name, Class<?>... parameters) {
        for (Class<?> owner = type; owner != Kernel.class; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), parameters)) {
                    return method;
                }
            }
        }
        return null;
    }

    /** The nanoseconds spent in calls on one device. */
    static final class TotalTime {
        private final AtomicLong allThreads = new AtomicLong();
        private final ThreadLocal<long[]> oneThread = new ThreadLocal<>() {
            @Override
            protected long[] initialValue() {
                return new long[1];
            }
        };

        void add(long nanoseconds) {
            allThreads.addAndGet(nanoseconds);
            oneThread.get()[0] += nanoseconds;
        }

        long allThreads() {
            return allThreads.get();
        }

        long currentThread() {
            return oneThread.get()[0];
        }
    }
}
