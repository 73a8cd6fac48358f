package com.aparapi.internal.kernel;

import com.aparapi.Kernel;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** What one manager knows about each kernel class. The class holds its record, so a class loader can still go. */
final class KernelRecords extends ClassValue<KernelRecords.Record> {
    private final KernelManager manager;
    private final Map<Class<?>, WeakReference<Record>> known = new WeakHashMap<>();

    KernelRecords(KernelManager manager) {
        this.manager = manager;
    }

    @Override
    protected synchronized Record computeValue(Class<?> type) {
        // Threads that race to compute a value must all find the one that is listed.
        Record record = known.containsKey(type) ? known.get(type).get() : null;
        if (record == null) {
            record = new Record(manager, type.asSubclass(Kernel.class));
            known.put(type, new WeakReference<>(record));
        }
        return record;
    }

    /** The classes that have run, by name. */
    synchronized List<Record> called() {
        List<Record> records = new ArrayList<>();
        for (WeakReference<Record> reference : known.values()) {
            Record record = reference.get();
            if (record != null && record.profile.getLastDeviceProfile() != null) {
                records.add(record);
            }
        }
        records.sort(Comparator.comparing(record -> record.type.getName()));
        return records;
    }

    static final class Record {
        final Class<? extends Kernel> type;
        final KernelPreferences preferences;
        final KernelProfile profile;
        private Kernel shared;

        Record(KernelManager manager, Class<? extends Kernel> type) {
            this.type = type;
            preferences = new KernelPreferences(manager, type);
            profile = new KernelProfile(type);
        }

        synchronized Kernel sharedInstance() {
            try {
                if (shared == null) {
                    Constructor<? extends Kernel> constructor = type.getDeclaredConstructor();
                    constructor.trySetAccessible();
                    shared = constructor.newInstance();
                }
                return shared;
            } catch (ReflectiveOperationException failed) {
                throw new IllegalArgumentException("Cannot make a " + type.getName() + " with no arguments", failed);
            }
        }
    }
}
