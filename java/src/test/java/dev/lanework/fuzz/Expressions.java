package dev.lanework.fuzz;

import dev.lanework.fuzz.Scope.Role;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Writes one kernel's expressions. Each level of operators spends one of a depth; at zero only leaves are left. */
final class Expressions {
    private static final String PLACE = "Place";
    /** Calls within deeper loops would multiply a kernel's running time. */
    private static final int MAX_LOOPS_ROUND_CALL = 1;

    private final Dice dice;
    private final boolean grouped;
    private final Map<Type, String> layouts = new EnumMap<>(Type.class);
    private int names;

    /** Only a `grouped` kernel has a given local size, and so may look at its group. */
    Expressions(Dice dice, boolean grouped) {
        this.dice = dice;
        this.grouped = grouped;
    }

    /** The least node of a sort, or null if it has none. */
    static Node simplest(String sort) {
        String text = switch (sort) {
            case Node.STATEMENT -> "";
            case "index", "quarter", "uniform" -> "0";
            default -> Type.ofSort(sort).map(Type::simplest).orElse(null);
        };
        return text == null ? null : Node.leaf(sort, text);
    }

    String newName(String prefix) {
        return prefix + names++;
    }

    Node fill(String sort, Scope scope, int depth) {
        if (sort.equals("number")) {
            return fill(dice.pick(Type.NUMBERS).sort(), scope, depth);
        }
        if (sort.equals("lambda")) {
            return lambda(scope, depth);
        }
        return Node.of(sort, template(sort, scope, depth), hole -> fill(hole, scope, depth - 1));
    }

    private String template(String sort, Scope scope, int depth) {
        if (sort.endsWith(PLACE)) {
            return place(Type.ofSort(sort.replace(PLACE, "")).orElseThrow(), scope);
        }
        return switch (sort) {
            case "uniform" -> depth > 0 && dice.percent(40) ? dice.pick(Grammar.UNIFORM)
                    : grouped && dice.percent(15) ? "getGroupId()" : dice.pick(Grammar.UNIFORM_LEAVES);
            case "quarter" -> depth < 0 || dice.percent(60) ? String.valueOf(dice.below(4))
                    : dice.percent(30) ? "($uniform & 3)" : "($int & 3)";
            case "index" -> index(scope, depth);
            default -> value(Type.ofSort(sort).orElseThrow(), scope, depth);
        };
    }

    private String index(Scope scope, int depth) {
        List<String> counters = scope.names(variable -> variable.role() == Role.COUNTER);
        if (!counters.isEmpty() && dice.percent(40)) {
            return dice.pick(counters) + dice.pick(List.of("", " + id()", " * items + id()", " + id() * 5"));
        }
        if (scope.mayThrow && dice.percent(10)) {
            return dice.pick(Grammar.FAILING_INDICES);
        }
        return depth < -1 ? "id()" : "(" + dice.pick(Grammar.INDICES) + ")";
    }

    private String value(Type type, Scope scope, int depth) {
        if (depth <= 0 || dice.percent(type == Type.BOOLEAN ? 5 : 20)) {
            return leaf(type, scope, depth);
        }
        List<Scope.Helper> helpers = scope.helpers.stream()
                .filter(helper -> helper.result() == type && (scope.mayThrow || !helper.mayThrow())).toList();
        if (!helpers.isEmpty() && scope.loops <= MAX_LOOPS_ROUND_CALL && dice.percent(20)) {
            return dice.pick(helpers).call();
        }
        return dice.pick(scope.mayThrow && dice.percent(6) ? Grammar.failures(type) : Grammar.operations(type));
    }

    private String leaf(Type type, Scope scope, int depth) {
        List<String> variables = scope.names(variable -> variable.type() == type);
        if (!variables.isEmpty() && dice.percent(65)) {
            return dice.pick(variables);
        }
        if (!type.isPrimitive()) {
            return depth < 0 ? type.simplest() : dice.pick(Grammar.operations(type));
        }
        if (type == Type.INT && dice.percent(25)) {
            return dice.pick(grouped && dice.percent(40) ? Grammar.GROUP_IDS : Grammar.IDS);
        }
        return switch (dice.below(9)) {
            case 0, 1 -> dice.literal(type);
            case 2 -> type + "Value";
            case 3 -> type + "Field";
            case 4 -> output(type);
            default -> type + "In[$index]";
        };
    }

    private String place(Type type, Scope scope) {
        List<String> variables = scope.names(variable -> variable.type() == type && variable.role() == Role.MUTABLE);
        if (!variables.isEmpty() && dice.percent(60)) {
            return dice.pick(variables);
        }
        return type.isPrimitive() && dice.percent(60) ? output(type) : dice.pick(Grammar.places(type));
    }

    /** One layout serves all accesses to a type's output, so that work-items never meet there. */
    private String output(Type type) {
        boolean aliased = (type == Type.INT || type == Type.FLOAT) && dice.percent(30);
        return type + (aliased ? "Alias[" : "Out[")
                + layouts.computeIfAbsent(type, any -> dice.pick(Grammar.LAYOUTS)) + "]";
    }

    /** It captures no function, or a loop could build a chain of any length. */
    private Node lambda(Scope scope, int depth) {
        String parameter = newName("x");
        Scope body = scope.inner();
        body.variables.removeIf(variable -> variable.role() != Role.FINAL || variable.type() == Type.FUNCTION);
        body.helpers.clear();
        body.with(parameter, Type.INT, Role.FINAL);
        return Node.of(Type.FUNCTION.sort(), "((IntUnaryOperator) " + parameter + " -> " + parameter + " + $int)",
                hole -> fill(hole, body, depth));
    }
}
