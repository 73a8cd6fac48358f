package dev.lanework.bridge;

import dev.lanework.FastMath;
import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The code compiled from one entry method of one kernel class. Only that class holds it, so they go together. */
final class Program {
    static final Cleaner CLEANER = Cleaner.create();

    private static final ClassValue<Map<String, Program>> PROGRAMS = new ClassValue<>() {
        @Override
        protected Map<String, Program> computeValue(Class<?> kernelClass) {
            return new ConcurrentHashMap<>();
        }
    };

    final Class<?> kernelClass;
    final String entry;
    final long handle;

    private Program(Class<?> kernelClass, String entry, boolean showsOpenCL) {
        this.kernelClass = kernelClass;
        this.entry = entry;
        boolean audit = Boolean.parseBoolean(System.getProperty("lanework.audit", "").strip());
        String dump = System.getProperty("lanework.dump", "");
        if (showsOpenCL) {
            dump = dump.concat(",opencl");
        }
        handle = create(entry, dump, audit, kernelClass.isAnnotationPresent(FastMath.class));
        CLEANER.register(this, new Release(handle));
    }

    static Program of(Class<?> kernelClass, String entry, boolean showsOpenCL) {
        Map<String, Program> programs = PROGRAMS.get(kernelClass);
        Program program = programs.get(entry);
        if (program == null) {
            programs.putIfAbsent(entry, new Program(kernelClass, entry, showsOpenCL));
            program = programs.get(entry);
        }
        return program;
    }

    /** A class and not a lambda, because a JVM's first lambda takes tens of milliseconds. */
    private static final class Release implements Runnable {
        private final long handle;

        Release(long handle) {
            this.handle = handle;
        }

        @Override
        public void run() {
            destroy(handle);
        }
    }

    private static native long create(String entry, String dump, boolean audit, boolean relaxed);

    private static native void destroy(long handle);
}
