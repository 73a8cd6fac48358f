package dev.lanework.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The types that a kernel's variables may have. An expression's sort is its type's name in source. */
enum Type {
    BOOLEAN("boolean", "false"),
    BYTE("byte", "(byte) 1"),
    CHAR("char", "(char) 1"),
    SHORT("short", "(short) 1"),
    INT("int", "1"),
    LONG("long", "1L"),
    FLOAT("float", "1f"),
    DOUBLE("double", "1d"),
    PAIR("Pair", "new Pair(1, 1f)"),
    BOX("Box", "new Box(1)"),
    SHAPE("Shape", "((Shape) Unit.ONE)"),
    INTS("int[]", "(new int[4])"),
    FUNCTION("IntUnaryOperator", "mixer");

    /** With the common ones repeated, to draw from. */
    static final List<Type> NUMBERS =
            List.of(BYTE, CHAR, SHORT, INT, INT, INT, INT, LONG, LONG, FLOAT, FLOAT, DOUBLE, DOUBLE);

    private final String source;
    private final String simplest;

    Type(String source, String simplest) {
        this.source = source;
        this.simplest = simplest;
    }

    static Optional<Type> ofSort(String sort) {
        return Arrays.stream(values()).filter(type -> type.sort().equals(sort)).findFirst();
    }

    String sort() {
        return source.replace("[]", "s");
    }

    String simplest() {
        return simplest;
    }

    boolean isPrimitive() {
        return compareTo(DOUBLE) <= 0;
    }

    /** Fills in a template that serves several types: {@code $T} is a hole, and a lone {@code T} the type's name. */
    String specialise(String template) {
        return template.replace("$T", "$" + sort()).replaceAll("\\bT(?=\\b|In|Out|Value|Field)", source);
    }

    @Override
    public String toString() {
        return source;
    }
}
