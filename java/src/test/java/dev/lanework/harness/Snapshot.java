package dev.lanework.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Every value that an object's fields reach, a line each, with the paths that lead to the same object. */
final class Snapshot {
    private final List<String> lines = new ArrayList<>();
    private final Map<Object, String> paths = new IdentityHashMap<>();
    private final Deque<Object> unvisited = new ArrayDeque<>();

    Snapshot(Object root) {
        add("kernel", root);
        while (!unvisited.isEmpty()) {
            visit(unvisited.remove());
        }
    }

    /** Printing tells -0 from 0 and makes all NaNs equal, which is the promise. */
    private void add(String path, Object value) {
        if (value == null || value instanceof Enum || (isFromJdk(value.getClass()) && hasValueText(value))) {
            lines.add(path + " = " + (value instanceof Character letter ? Integer.valueOf(letter) : value));
        } else if (paths.containsKey(value)) {
            lines.add(path + " is " + paths.get(value));
        } else {
            lines.add(path + " is a " + value.getClass().getName());
            paths.put(value, path);
            unvisited.add(value);
        }
    }

    private void visit(Object value) {
        String path = paths.get(value);
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                add(path + "[" + i + "]", Array.get(value, i));
            }
            return;
        }
        for (Class<?> type = value.getClass(); isFromTest(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    add(path + "." + field.getName(), read(field, value));
                }
            }
        }
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean hasValueText(Object value) {
        return value instanceof Number || value instanceof Boolean || value instanceof Character
                || value instanceof String;
    }

    private static boolean isFromJdk(Class<?> type) {
        return type.getModule().isNamed();
    }

    private static boolean isFromTest(Class<?> type) {
        return !isFromJdk(type) && type != Kernel.class;
    }

    boolean equalsSnapshot(Snapshot other) {
        return lines.equals(other.lines);
    }

    void assertSame(Snapshot actual) {
        for (int i = 0; i < Math.min(lines.size(), actual.lines.size()); i++) {
            assertEquals(lines.get(i), actual.lines.get(i));
        }
        assertEquals(lines.size(), actual.lines.size(), "values reached");
    }
}
