package dev.lanework.fuzz;

import dev.lanework.fuzz.Scope.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The source of one random kernel: a subclass of {@link Subject} that is also a test, with a main method. */
record Program(String name, Node root) {
    private static final String FRAME = """
            import dev.lanework.fuzz.*;
            import dev.lanework.fuzz.Values.*;
            import java.util.function.IntUnaryOperator;
            public class %1$s extends Subject {
            public %1$s(long dataSeed) {
            super(dataSeed, new int[] {%2$s}, new int[] {%3$s}, %4$d);
            }
            protected int id() {
            return %5$s;
            }
            $block
            public void run() {
            $block}
            public static void main(String[] arguments) {
            Comparison.require(%1$s.class);
            }
            }
            """;
    private static final List<String> IDS = List.of("getGlobalId()",
            "getGlobalId(1) * getGlobalSize(0) + getGlobalId(0)",
            "(getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize(0) + getGlobalId(0)");
    private static final List<Integer> WIDTHS = List.of(1, 2, 3, 7, 8, 13, 16, 17, 31, 32, 33, 48, 64, 67);

    static Program random(long seed) {
        Dice dice = new Dice(seed);
        boolean grouped = dice.percent(50);
        Expressions expressions = new Expressions(dice, grouped);
        Statements statements = new Statements(dice, expressions);
        Scope scope = new Scope();
        scope.mayThrow = dice.percent(30);

        List<Node> helpers = new ArrayList<>();
        for (int left = dice.below(4); left > 0; left--) {
            helpers.add(helper(dice, expressions, statements, scope));
        }
        scope.converged = grouped && dice.percent(70);
        scope.exits.add("return;");
        Node body = statements.body(scope, 3 + dice.below(dice.percent(20) ? 40 : 16));
        String name = "Fuzz" + Long.toUnsignedString(seed);
        return new Program(name, new Node("class", frame(name, dice, grouped), List.of(Node.block(helpers), body)));
    }

    private static String frame(String name, Dice dice, boolean grouped) {
        int dimensions = dice.pick(List.of(1, 1, 1, 2, 2, 3));
        StringJoiner global = new StringJoiner(", ");
        StringJoiner local = new StringJoiner(", ");
        for (int dimension = 0; dimension < dimensions; dimension++) {
            int size = dimension == 0 ? dice.pick(WIDTHS) : 1 + dice.below(dimension == 1 ? 3 : 1);
            global.add(String.valueOf(size * (1 + dice.below(dimensions == 1 ? 4 : 2))));
            local.add(String.valueOf(size));
        }
        int passes = dice.percent(75) ? 1 : 2 + dice.below(2);
        return FRAME.formatted(name, global, grouped ? local : "", passes, IDS.get(dimensions - 1));
    }

    /** Writes a method that may call earlier helpers, and adds it to `caller`'s. Recursion goes three deep. */
    private static Node helper(Dice dice, Expressions expressions, Statements statements, Scope caller) {
        Scope scope = caller.inner();
        scope.mayThrow |= dice.percent(15);
        scope.recursive = dice.percent(25);
        Type result = statements.anyType(scope);
        String name = expressions.newName("helper");
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner holes = new StringJoiner(", ");
        for (int left = 1 + dice.below(3); left > 0; left--) {
            Type type = statements.anyType(scope);
            String parameter = expressions.newName("p");
            parameters.add(type + " " + parameter);
            holes.add("$" + type.sort());
            scope.with(parameter, type, Role.MUTABLE);
        }
        scope.exits.add(result.specialise("return $T;"));

        String template = "T " + name + "(" + parameters + ") {\n$block\nreturn $T;\n}";
        String call = name + "(" + holes + ")";
        if (scope.recursive) {
            scope.helpers.clear();
            String descend = name + "(depth - 1, " + holes + ")";
            template = "T " + name + "(int depth, " + parameters + ") {\n$block\nif (depth > 0) {\n"
                    + "observe(" + descend + ");\n"
                    + (dice.percent(40) ? "if ($boolean) return " + descend + ";\n" : "") + "}\nreturn $T;\n}";
            call = name + (dice.percent(30) ? "(2, " : "($int & 3, ") + holes + ")";
        }
        Node method = Node.of(Node.STATEMENT, result.specialise(template),
                hole -> hole.equals(Node.BLOCK) ? statements.body(scope, 1 + dice.below(5))
                        : expressions.fill(hole, scope, 2));
        boolean recurses = scope.recursive
                || caller.helpers.stream().anyMatch(other -> other.recurses() && method.text().contains(other.name()));
        caller.helpers.add(new Scope.Helper(name, result, call, scope.mayThrow, recurses));
        return method;
    }

    Program with(Node otherRoot) {
        return new Program(name, otherRoot);
    }

    String source() {
        StringBuilder source = new StringBuilder();
        int depth = 0;
        for (String line : root.text().lines().filter(text -> !text.isEmpty()).toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            source.append(line.indent(4 * depth));
            depth += line.endsWith("{") ? 1 : 0;
        }
        return source.toString();
    }
}
