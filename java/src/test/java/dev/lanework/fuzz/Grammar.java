package dev.lanework.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The templates of expressions, which use the members of {@link Subject}. Each has exactly its type, and has the same
 * bits on every JVM: there is no transcendental function, and nothing shows a NaN's sign or payload.
 */
final class Grammar {
    static final List<String> UNIFORM_LEAVES = list("""
            intValue ; getPassId() ; items ; intIn[3] ; byteValue ; 0 ; 1 ; 2 ; 5""");
    static final List<String> UNIFORM = list("""
            ($uniform + $uniform) ; ($uniform ^ $uniform) ; ($uniform >> 1) ; intIn[$uniform & 15]""");

    /** Within any input array. */
    static final List<String> INDICES = list("""
            id() ; id() ; id() ; id() + 1 ; id() + 7 ; id() * 2 ; id() * 2 + 1 ; id() * 3 + 2 ; id() * 4 + 3
            items - 1 - id() ; 2 * (items - id()) ; Math.max(id() - 2, 0) ; Math.min(id() + 3, items - 1)
            (id() + 1) % items ; id() / width ; id() % width ; id() / width * width + (id() + 1) % width
            id() >> 1 ; id() ^ 1 ; (byte) id() + 128 ; id() + Integer.MAX_VALUE + Integer.MAX_VALUE + 2
            permutation[id()] ; getGlobalId(0) ; getGlobalId(1) * getGlobalSize(0) ; $uniform & 15 ; $int & 15
            id() + ($uniform & 7) ; Math.floorMod($int, span) ; $boolean ? $index : $index""");
    static final List<String> FAILING_INDICES = list("""
            id() - 1 ; span - items + id() + 1 ; $int % span ; id() + $uniform ; id() * 7
            id() + Integer.MAX_VALUE - 2""");

    /** Each maps a work-item and a number below 4 to an element that no other work-item has. */
    static final List<String> LAYOUTS = list("""
            id() + items * $quarter ; id() + items * $quarter ; id() * 4 + $quarter
            items - 1 - id() + items * $quarter ; permutation[id()] * 4 + $quarter""");

    static final List<String> IDS = list("""
            id() ; id() ; getGlobalId() ; getGlobalId(1) ; getGlobalId(2) ; getGlobalSize(1)""");
    static final List<String> GROUP_IDS = list("""
            getLocalId() ; getLocalId(1) ; getLocalId(2) ; getGroupId() ; getGroupId(1) ; getLocalSize()
            getNumGroups()""");

    private static final String ANY = """
            ($boolean ? $T : $T) ; (switch ($int & 3) { case 0 -> $T; case 1, 3 -> $T; default -> $T; })""";
    private static final String NUMBER = """
            ((T) $number) ; ((T) $number) ; ($TPlace++) ; (--$TPlace) ; ($TPlace += $number)""";
    private static final String ARITHMETIC = """
            ($T + $T) ; ($T + $T) ; ($T - $T) ; ($T - $T) ; ($T * $T) ; ($T * $T) ; (- $T) ; ($TPlace = $T)
            Math.min($T, $T) ; max($T, $T) ; abs($T)""";
    private static final String INTEGER = """
            ($T & $T) ; ($T | $T) ; ($T ^ $T) ; (~$T) ; ($T << $int) ; ($T >> $int) ; ($T >>> $long)
            ($T / ($T | 1)) ; ($T % ($T | 1)) ; ($T / ($uniform | 1)) ; ($T % ($uniform | 1)) ; ($T / 7)
            ($T % -8) ; popcount($T) ; clz($T) ; Math.floorDiv($T, $T | 1) ; Math.floorMod($T, $T | 1)""";
    private static final String REAL = """
            ($T / $T) ; ($T % $T) ; ($T * $T + $T) ; sqrt(abs($T)) ; rsqrt($T) ; floor($T) ; ceil($T) ; rint($T)
            fma($T, $T, $T) ; mad($T, $T, $T) ; Math.signum($T) ; Math.ulp($T) ; Math.nextUp($T)
            IEEEremainder($T, $T) ; StrictMath.copySign($T, $T) ; Math.scalb($T, $byte)""";

    private Grammar() {}

    /** Templates that never throw by themselves. */
    static List<String> operations(Type type) {
        return specialise(type, ANY, switch (type) {
            case BOOLEAN -> """
                    ($int < $int) ; ($int >= $int) ; ($int == $int) ; ($long > $long) ; ($long != $long)
                    ($float < $float) ; ($float >= $float) ; ($double <= $double) ; ($double != $double)
                    ($number > $number) ; (!$T) ; ($T && $T) ; ($T || $T) ; ($T ^ $T) ; ($T & $T)
                    (($int & 1) == 0) ; ($uniform < $uniform) ; (id() < $uniform) ; (id() % 3 == 1)
                    Float.isNaN($float) ; ($Pair == null) ; ($Box == $Box) ; ($Shape instanceof Line)
                    ($ints == $ints)""";
            case BYTE, CHAR, SHORT -> NUMBER;
            case INT -> String.join("\n", NUMBER, ARITHMETIC, INTEGER, """
                    ($byte + $char) ; ($short * $short) ; round($float) ; Float.floatToIntBits($float)
                    Float.compare($float, $float) ; Long.compare($long, $long)
                    Integer.compareUnsigned($int, $int) ; Integer.rotateLeft($int, $int) ; Integer.reverse($int)
                    Integer.reverseBytes($int) ; Integer.numberOfTrailingZeros($int) ; Integer.highestOneBit($int)
                    Integer.divideUnsigned($int, $int | 1) ; some($Pair).count() ; some($Box).add($int)
                    $Shape.measure($int) ; $Shape.twice($int) ; $ints.length ; $IntUnaryOperator.applyAsInt($int)
                    rows[$int & 7][$int & 1] ; rows[$int & 7].length ; $ints[$quarter] ; chain.sumTo($int & 7)""");
            case LONG -> String.join("\n", NUMBER, ARITHMETIC, INTEGER, """
                    ((long) $int * $int) ; round($double) ; Double.doubleToLongBits($double)
                    Math.multiplyHigh($long, $long) ; Long.rotateRight($long, $int) ; Long.reverseBytes($long)
                    Integer.toUnsignedLong($int)""");
            case FLOAT -> String.join("\n", NUMBER, ARITHMETIC, REAL, """
                    Float.intBitsToFloat($int) ; some($Pair).weight()""");
            case DOUBLE -> String.join("\n", NUMBER, ARITHMETIC, REAL, """
                    Double.longBitsToDouble($long) ; some($Box).sum""");
            case PAIR -> """
                    new Pair($int, $float) ; new Pair($int, $float) ; some($T).plus($T) ; ((Pair) null)
                    pairs[$index] ; held ; results[id()]""";
            case BOX -> "new Box($int) ; new Box($int) ; some($T).copy() ; ((Box) null) ; boxes[id()]";
            case SHAPE -> """
                    ((Shape) new Line($int, $int)) ; ((Shape) new Scaled($float)) ; shapes[$index] ; shapes[$index]
                    ((Shape) ($boolean ? Unit.ONE : Unit.TWO))""";
            case INTS -> "(new int[] {$int, $int, $int, $int}) ; (new int[4 + ($int & 3)]) ; scratch ; ownRows[id()]";
            case FUNCTION -> "$lambda ; $lambda ; ((T) Integer::bitCount) ; ((T) some($Pair)::shift)";
        });
    }

    /** Templates that throw for some values. */
    static List<String> failures(Type type) {
        return specialise(type, switch (type) {
            case INT -> """
                    ($T / $T) ; ($T % $T) ; ($T / $uniform) ; $Pair.count() ; $Box.count ; $ints[$int & 7]
                    Math.addExact($T, $T) ; Math.toIntExact($long) ; rows[$int & 7][$int & 3]
                    ((Line) $Shape).slope() ; (new int[$int % 4 + 2]).length""";
            case LONG -> "($T / $T) ; ($T % $T) ; Math.multiplyExact($T, $T)";
            case FLOAT -> "$Pair.weight()";
            case PAIR -> "$T.plus($T)";
            default -> ANY;
        });
    }

    /** What a work-item may assign to, besides its variables and its elements of the output arrays. */
    static List<String> places(Type type) {
        return specialise(type, switch (type) {
            case INT -> """
                    TField ; $ints[$quarter] ; scratch[$int & 7] ; some($Box).count ; boxes[id()].count
                    ownRows[id()][$quarter]""";
            case DOUBLE -> "TField ; some($Box).sum";
            case PAIR -> "held ; results[id()]";
            default -> "TField";
        });
    }

    private static List<String> specialise(Type type, String... tables) {
        return Stream.of(tables).flatMap(table -> list(table).stream()).map(type::specialise).toList();
    }

    /** Splits at line ends and at semicolons that have a space on each side. */
    static List<String> list(String table) {
        return Arrays.asList(table.split(" ; |\n"));
    }
}
