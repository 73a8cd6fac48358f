package dev.lanework.fuzz;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices, and values that favour the edges of each type. */
final class Dice {
    private static final List<Long> INTEGER_EDGES = List.of(0L, 1L, -1L, 31L, 32L, 33L, 63L, 64L, 127L, -128L, 255L,
            32767L, -32768L, 65535L, 16777217L, (long) Integer.MAX_VALUE, (long) Integer.MIN_VALUE, 0xFFFFFFFFL,
            1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE);
    private static final List<Double> REAL_EDGES = List.of(0.0, -0.0, 0.5, -0.5, 2.5, 0.49999999999999994,
            (double) Math.nextDown(0.5f), 0x1p23 + 1, 0x1p31, -0x1p31, 0x1p63, -0x1p63, (double) Float.MIN_VALUE,
            (double) Float.MIN_NORMAL, (double) Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN,
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Narrowing it gives the edges of the smaller types. */
    long integer() {
        return percent(20) ? pick(INTEGER_EDGES) : percent(25) ? random.nextLong() : below(41) - 12;
    }

    /** Mostly ordinary, or NaN would soon swamp every result. */
    double real() {
        return percent(12) ? pick(REAL_EDGES) : percent(30) ? integer() : random.nextDouble(-8, 8);
    }

    /** A boxed value of a primitive type. */
    Object valueOf(Class<?> type) {
        return switch (type.getName()) {
            case "boolean" -> percent(50);
            case "byte" -> (byte) integer();
            case "char" -> (char) integer();
            case "short" -> (short) integer();
            case "int" -> (int) integer();
            case "long" -> integer();
            case "float" -> (float) real();
            default -> real();
        };
    }

    int[] permutation(int size) {
        int[] order = new int[size];
        for (int next = 0; next < size; next++) {
            int place = below(next + 1);
            order[next] = order[place];
            order[place] = next;
        }
        return order;
    }

    String literal(Type type) {
        return switch (type) {
            case BOOLEAN -> String.valueOf(percent(50));
            case INT -> "(" + (int) integer() + ")";
            case LONG -> "(" + integer() + "L)";
            case FLOAT -> realLiteral((float) real(), "f");
            case DOUBLE -> realLiteral(real(), "d");
            default -> "((" + type + ") " + (int) integer() + ")";
        };
    }

    private static String realLiteral(Number value, String suffix) {
        double real = value.doubleValue();
        return "(" + (Double.isFinite(real) ? value : (int) Math.signum(real) + " / 0") + suffix + ")";
    }
}
