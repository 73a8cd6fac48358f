package dev.lanework.bridge;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The loops behind the engine's {@code heap/Graph.h}, which describes them. A step that takes JNI tens of nanoseconds
 * takes a few here. Populations and fields are named by their places in the lists.
 */
final class Graph {
    private static final int NULL_ROW = -2;

    private final List<Population> populations = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    // The engine fills and empties these, a batch at a time.
    private final Object[] tray;
    private final int[] rows;
    private final long[] values;
    private int trayUsed;

    Graph(int batch) {
        tray = new Object[batch];
        rows = new int[batch];
        values = new long[batch];
    }

    int open(Class<?> type) {
        int index = 0;
        while (index < populations.size() && populations.get(index).type != type) {
            index++;
        }
        if (index == populations.size()) {
            populations.add(new Population(type));
        }
        populations.get(index).size = 0;
        populations.get(index).isOpen = true;
        return index;
    }

    /** Lets go of the objects that this walk has not met. False if it holds a class that the walk had no use for. */
    boolean settle() {
        Arrays.fill(tray, 0, trayUsed, null);
        trayUsed = 0;
        boolean allUsed = true;
        for (int index = 0; index < populations.size(); index++) {
            allUsed &= populations.get(index).isOpen;
            populations.get(index).close();
        }
        return allUsed;
    }

    /** The field's number, or -1 if reflection may not use it. */
    int admit(Field field) {
        String module = field.getDeclaringClass().getModule().getName();
        // Before Java 16, opening a field of the JDK succeeds and prints a warning.
        if (module != null && (module.startsWith("java.") || module.startsWith("jdk.")) || !field.trySetAccessible()) {
            return -1;
        }
        fields.add(field);
        return fields.size() - 1;
    }

    Object[] members(int population) {
        return populations.get(population).members;
    }

    int add(int population, Object object) {
        return populations.get(population).add(object);
    }

    int find(int population, Object object) {
        return populations.get(population).find(object);
    }

    /** Returns the population's new size. */
    int claim(int population, int count) {
        trayUsed = Math.max(trayUsed, count);
        Population claimant = populations.get(population);
        for (int i = 0; i < count; i++) {
            rows[i] = tray[i] == null ? NULL_ROW : claimant.add(tray[i]);
        }
        return claimant.size;
    }

    void readLengths(int population, int first, int count) {
        Object[] arrays = members(population);
        for (int i = 0; i < count; i++) {
            values[i] = Array.getLength(arrays[first + i]);
        }
    }

    void loadElements(int population, int firstRow, int firstElement, int count) {
        Object[] arrays = members(population);
        for (int row = firstRow, from = firstElement, done = 0; done < count; row++, from = 0) {
            Object[] array = (Object[]) arrays[row];
            int length = Math.min(array.length - from, count - done);
            System.arraycopy(array, from, tray, done, length);
            done += length;
        }
    }

    void loadField(int population, int number, int first, int count) throws IllegalAccessException {
        Object[] holders = members(population);
        Field field = fields.get(number);
        for (int i = 0; i < count; i++) {
            tray[i] = field.get(holders[first + i]);
        }
    }

    void read(int population, int number, char type, int first, int count) throws IllegalAccessException {
        Object[] holders = members(population);
        Field field = fields.get(number);
        for (int i = 0; i < count; i++) {
            values[i] = bitsOf(field, type, holders[first + i]);
        }
    }

    void write(int population, int number, char type, int count) throws IllegalAccessException {
        Object[] holders = members(population);
        Field field = fields.get(number);
        for (int i = 0; i < count; i++) {
            store(field, type, holders[rows[i]], values[i]);
        }
    }

    private static long bitsOf(Field field, char type, Object holder) throws IllegalAccessException {
        switch (type) {
            case 'Z':
                return field.getBoolean(holder) ? 1 : 0;
            case 'F':
                return Float.floatToRawIntBits(field.getFloat(holder));
            case 'D':
                return Double.doubleToRawLongBits(field.getDouble(holder));
            case 'J':
                return field.getLong(holder);
            default:
                return field.getInt(holder);
        }
    }

    private static void store(Field field, char type, Object holder, long bits) throws IllegalAccessException {
        switch (type) {
            case 'Z':
                field.setBoolean(holder, (bits & 1) != 0);
                break;
            case 'B':
                field.setByte(holder, (byte) bits);
                break;
            case 'C':
                field.setChar(holder, (char) bits);
                break;
            case 'S':
                field.setShort(holder, (short) bits);
                break;
            case 'I':
                field.setInt(holder, (int) bits);
                break;
            case 'F':
                field.setFloat(holder, Float.intBitsToFloat((int) bits));
                break;
            case 'D':
                field.setDouble(holder, Double.longBitsToDouble(bits));
                break;
            default:
                field.setLong(holder, bits);
        }
    }
}
